//! Reads a postmortem, with no language model.

use std::path::Path;

use precedent_core::Incident;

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
