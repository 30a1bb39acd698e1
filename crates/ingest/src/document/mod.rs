//! Reads a postmortem, with no language model.

use std::path::Path;

use jiff::Timestamp;
use precedent_core::{Attempt, Incident};

/// Why a document is no incident.
#[derive(Debug, thiserror::Error)]
pub enum NoIncident {
    #[error("it is empty")]
    Empty,
}

/// Reads the Markdown or plain text of the file called `source`.
pub fn read(source: &str, text: &str) -> Result<Incident, NoIncident> {
    let title = text.lines().find(|line| !line.trim().is_empty()).ok_or(NoIncident::Empty)?;
    Ok(Incident {
        id: Path::new(source).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        title: Some(title.to_owned()),
        source: Some(source.to_owned()),
        text: Some(text.to_owned()),
        ..Incident::default()
    })
}

/// One note on an incident: a status update, a comment, a description.
#[derive(Debug, Clone, Copy)]
pub struct Update<'a> {
    pub at: Option<Timestamp>,
    pub text: &'a str,
}

/// What some prose says about why an incident happened and what was done about it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Findings {
    pub root_cause: Option<String>,
    pub category: Option<String>,
    /// In time order.
    pub attempts: Vec<Attempt>,
}

/// Reads free text, such as a ticket's description or its resolution notes.
pub fn read_notes(text: &str) -> Findings {
    read_updates(&[Update { at: None, text }])
}

/// Reads the updates of one incident, oldest first.
pub fn read_updates(_updates: &[Update<'_>]) -> Findings {
    Findings::default()
}

/// The category of a root cause, where its words point to one.
pub fn category_of(_cause: &str) -> Option<&'static str> {
    None
}
