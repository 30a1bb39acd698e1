//! Cuts an incident into the passages by which it is found.

use precedent_core::Incident;

const PASSAGE_WORDS: usize = 100;
/// Past this many, a huge document's passages are found by their keywords alone.
const MAX_EMBEDDED: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Symptoms = 0,
    Cause = 1,
    Body = 2,
}

/// A passage that is still text.
pub struct Excerpt {
    pub role: Role,
    pub text: String,
    pub is_embedded: bool,
}

/// Attempts are left out, so that recording one needs no embedding.
pub fn excerpts(incident: &Incident) -> Vec<Excerpt> {
    let title = incident.title.as_deref().filter(|title| *title != incident.complaint());
    let seen = format!("{} {}", title.unwrap_or_default(), incident.complaint());
    let parts = [
        (Role::Symptoms, seen.as_str()),
        (Role::Cause, incident.root_cause.as_deref().unwrap_or_default()),
        (Role::Body, incident.text.as_deref().unwrap_or_default()),
    ];
    parts
        .into_iter()
        .flat_map(|(role, text)| windows(text).into_iter().map(move |text| (role, text)))
        .enumerate()
        .map(|(place, (role, text))| Excerpt { role, text, is_embedded: place < MAX_EMBEDDED })
        .collect()
}

fn windows(text: &str) -> Vec<String> {
    let words: Vec<_> = text.split_whitespace().collect();
    words.chunks(PASSAGE_WORDS).map(|window| window.join(" ")).collect()
}
