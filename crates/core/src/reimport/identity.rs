//! Tells whether two records are one incident. An id alone does not: teams reuse them.

use super::{overlap, words};
use crate::Incident;
use crate::digest::digest;

/// How much of a text must survive an edit for it to be the same account.
const REVISION_OVERLAP: f32 = 0.6;

/// Digests by which a record is known again. They reveal nothing of it, so they can outlive it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    /// The same digest is the same incident.
    pub content: String,
    /// Its day and title, and any id of its own: enough to keep a forgotten incident out after an edit to its file.
    pub name: Option<String>,
    /// The same digest may be the same incident; [`Incident::is_revision_of`] decides.
    pub clues: Vec<String>,
}

impl Identity {
    pub fn digests(&self) -> impl Iterator<Item = &str> {
        [&self.content].into_iter().chain(&self.name).chain(&self.clues).map(String::as_str)
    }
}

impl Incident {
    pub fn identity(&self) -> Identity {
        let day = self.day().unwrap_or_default();
        let mut clues = Vec::new();
        if !self.id.is_empty() {
            clues.push(digest(&["id", &self.id, &day]));
        } else if let Some(start) = self.started_at {
            clues.push(digest(&["start", &start.to_string(), &self.headline()]));
        }
        // A document's id changes with its file's name.
        let own_id = if self.document().is_some() { "" } else { &self.id };
        let name = digest(&["name", own_id, &day, &self.headline()]);
        if let (Some(_), Some(source)) = (self.document(), &self.source) {
            clues.extend([digest(&["source", source]), name.clone()]);
        }
        let name = (!self.id.is_empty() && !day.is_empty()).then_some(name);
        Identity { content: self.content_digest(), name, clues }
    }

    /// Whether this is an edit of `stored`, given that the two share a clue.
    pub fn is_revision_of(&self, stored: &Self) -> bool {
        let same_title = self.title.is_some() && self.title == stored.title;
        if let (Some(ours), Some(theirs)) = (self.document(), &stored.text) {
            let same_day = self.day().is_some() && self.day() == stored.day();
            let dates_agree = same_day || self.day().is_none() || stored.day().is_none();
            let kept = overlap(ours, theirs);
            // Two accounts on one template overlap too, so more than the text must agree.
            return kept >= REVISION_OVERLAP && same_title && dates_agree
                || kept >= f32::midpoint(REVISION_OVERLAP, 1.0) && (same_title || same_day);
        }
        let services_agree =
            self.service.as_ref().zip(stored.service.as_ref()).is_none_or(|(a, b)| a == b);
        services_agree
            && (same_title || overlap(self.complaint(), stored.complaint()) >= REVISION_OVERLAP)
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

    /// The text of an incident whose id is only its file's name, which a move can change.
    fn document(&self) -> Option<&str> {
        let file = self.source.as_deref()?.rsplit(['/', '\\']).next()?;
        self.text.as_deref().filter(|_| !self.id.is_empty() && file.starts_with(&self.id))
    }

    fn day(&self) -> Option<String> {
        self.started_at.map(|start| start.strftime("%F").to_string())
    }
}
