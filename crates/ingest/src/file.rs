//! Reads one file of any supported format.

use precedent_core::Incident;

use crate::date::DateOrder;
use crate::{document, records};

/// How to read what a file leaves open.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// How to read 03/04/2026 when the file's other dates do not tell.
    pub date_order: Option<DateOrder>,
}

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
pub fn read(source: &str, bytes: &[u8], options: &Options) -> Reading {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if source.ends_with(".jsonl") {
        return records::read_json_lines(source, &text, options);
    }
    match document::read(source, &text) {
        Ok(incident) => Reading { incidents: vec![incident], ..Reading::default() },
        Err(reason) => Reading { skipped: Some(reason.to_string()), ..Reading::default() },
    }
}
