//! Reads one file of any supported format.

use precedent_core::Incident;

use crate::document;

/// How to read what a file leaves open.
#[derive(Debug, Clone, Default)]
pub struct Options {}

/// Everything that one file gave.
#[derive(Debug, Default)]
pub struct Reading {
    pub incidents: Vec<Incident>,
    /// What could not be read. The rest of the file still was.
    pub problems: Vec<Problem>,
    /// Why the file is no incident. That is not an error.
    pub skipped: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: Option<usize>,
    pub cause: String,
}

/// Whether a file of this name, found in a folder, is worth opening.
pub fn is_readable(name: &str) -> bool {
    !name.ends_with(".png")
}

/// Reads the file called `source`, which becomes the source of incidents that name none.
pub fn read(source: &str, bytes: &[u8], _options: &Options) -> Reading {
    let text = String::from_utf8_lossy(bytes);
    let mut reading = Reading::default();
    if source.ends_with(".jsonl") {
        for (index, line) in text.lines().enumerate() {
            match serde_json::from_str(line) {
                Ok(incident) => reading.incidents.push(incident),
                Err(error) => reading
                    .problems
                    .push(Problem { line: Some(index + 1), cause: error.to_string() }),
            }
        }
    } else {
        match document::read(source, &text) {
            Ok(incident) => reading.incidents.push(incident),
            Err(reason) => reading.skipped = Some(reason.to_string()),
        }
    }
    reading
}
