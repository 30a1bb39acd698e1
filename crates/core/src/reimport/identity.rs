//! The digests by which an incident is known again. An id alone will not do: teams reuse them.

use std::collections::HashMap;

use super::words;
use crate::Incident;
use crate::digest::digest;

const DERIVED_ID_CHARS: usize = 6;

/// They reveal nothing of the incident, so they can outlive it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    /// The same digest is the same incident.
    pub content: String,
    /// Pairs of its day, title and source, one of which keeps it forgotten after an edit.
    pub traces: [Option<String>; 3],
    /// The path of its document, if it is one. That is the first of its clues.
    pub file: Option<String>,
    /// The same digest may be the same incident; [`Incident::is_revision_of`] decides.
    pub clues: Vec<String>,
}

impl Identity {
    pub fn digests(&self) -> impl Iterator<Item = &str> {
        let traces = self.traces.iter().flatten();
        [&self.content].into_iter().chain(traces).chain(&self.clues).map(String::as_str)
    }

    /// Ids that start with the `wanted` one, if any, and end in ever more of the content's digest.
    pub fn derived_ids(&self, wanted: &str) -> impl Iterator<Item = String> {
        let stem = if wanted.is_empty() { "inc" } else { wanted };
        let lengths = DERIVED_ID_CHARS..=self.content.len();
        lengths.map(move |length| format!("{stem}-{}", &self.content[..length]))
    }
}

/// Two rows of one file are not edits of each other. Those that have no id, and share a start and
/// a title, get the ids that they would be stored under, so that neither is taken for the other.
pub fn tell_apart(rows: &mut [Incident]) {
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    for row in rows.iter_mut().filter(|row| row.id.is_empty() && row.started_at.is_some()) {
        namesakes.entry((row.started_at, row.headline())).or_default().push(row);
    }
    for row in namesakes.into_values().filter(|rows| rows.len() > 1).flatten() {
        let mut as_stored = row.clone();
        as_stored.sanitize();
        row.id = as_stored.identity().derived_ids("").next().unwrap_or_default();
    }
}

impl Incident {
    pub fn identity(&self) -> Identity {
        let day = self.day().unwrap_or_default();
        let file = self.document().and(self.source.as_ref()).map(|path| digest(&["source", path]));
        let mut clues = Vec::from_iter(file.clone());
        if !self.id.is_empty() {
            clues.push(digest(&["id", &self.id, &day]));
        } else if let Some(start) = self.started_at {
            clues.push(digest(&["start", &start.to_string(), &self.headline()]));
        }
        // A document's id changes with its file's name.
        let own_id = if self.document().is_some() { "" } else { &self.id };
        let name = digest(&["name", own_id, &day, &self.headline()]);
        clues.extend(file.is_some().then(|| name.clone()));
        let is_dated = !self.id.is_empty() && !day.is_empty();
        let dated_source = self.source.as_ref().filter(|_| is_dated);
        let traces = [
            file.as_ref().map(|file| digest(&[file, &self.headline()])),
            is_dated.then_some(name),
            dated_source.map(|source| digest(&["place", source, &self.id, &day])),
        ];
        Identity { content: self.content_digest(), traces, file, clues }
    }

    fn content_digest(&self) -> String {
        if let Some(text) = self.document() {
            return digest(&words(text).collect::<Vec<_>>());
        }
        let start = self.started_at.map(|start| start.to_string());
        let stated = [&start, &self.service, &self.title, &self.symptoms];
        let mut parts = vec![self.id.as_str()];
        parts.extend(stated.map(|field| field.as_deref().unwrap_or_default()));
        if self.id.is_empty() {
            parts.extend(self.root_cause.as_deref());
            parts.extend(self.environment.values().map(String::as_str));
            parts.extend(self.attempts.iter().flat_map(|a| [&a.action, a.outcome.as_str()]));
        }
        digest(&parts)
    }

    /// The text of an incident whose id is only the name of its file or folder, which a move can
    /// change. A ticket's address ends in its id too, but that id is its own.
    pub(super) fn document(&self) -> Option<&str> {
        let path = self.source.as_deref().filter(|source| !source.contains("://"))?;
        let is_id = |name: &str| {
            name.strip_prefix(&self.id).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let is_named_by_path = !self.id.is_empty() && path.rsplit(['/', '\\']).take(2).any(is_id);
        self.text.as_deref().filter(|_| is_named_by_path)
    }

    pub(super) fn day(&self) -> Option<String> {
        self.started_at.map(|start| start.strftime("%F").to_string())
    }
}
