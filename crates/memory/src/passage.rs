//! Cuts an incident into the passages by which it is found.

use precedent_core::Incident;
use precedent_core::phrase::single_spaced;
use unicode_segmentation::UnicodeSegmentation;

use crate::embed::without_noise;
use crate::entry::Entry;
use crate::terms::{Terms, is_small_talk, spell_out};
use crate::vector::Vector;

/// About 80 words: symptoms are best kept in one piece.
const SYMPTOMS_BYTES: usize = 600;
/// About 60 words.
const PASSAGE_BYTES: usize = 400;
/// A shorter sentence says too little to stand alone.
const SHORTEST_SIGN_BYTES: usize = 30;
const MAX_SIGNS: usize = 4;
/// The middle of a long text is found by its keywords alone. It is mostly timeline, and embedding
/// it slows an import without improving the ranking.
const EMBEDDED_AT_START: usize = 8;
const EMBEDDED_AT_END: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The service, the title and the symptoms together.
    Symptoms = 0,
    /// The title or one sentence of the symptoms: a new report often shows only one of the signs.
    Sign = 1,
    Cause = 2,
    Body = 3,
}

impl Role {
    /// Those of an entry's passages in this role.
    pub fn vectors(self, entry: &Entry) -> impl Iterator<Item = &Vector> {
        let passages = entry.passages.iter().filter(move |passage| passage.role == self as u8);
        passages.filter_map(|passage| passage.vector.as_ref())
    }
}

/// A passage that is still text.
pub struct Excerpt {
    pub role: Role,
    /// What is embedded, unless the passage is found by its keywords alone.
    pub embedded: Option<String>,
    /// Where its keywords come from.
    pub text: String,
}

impl Excerpt {
    pub fn terms(&self) -> Terms {
        Terms::of_incident(&self.text)
    }
}

/// Attempts are left out, so that recording one needs no embedding.
pub fn excerpts(incident: &Incident) -> Vec<Excerpt> {
    let complaint = incident.complaint();
    let title = incident.title.as_deref().filter(|title| *title != complaint);
    let seen = [incident.service.as_deref(), title, Some(complaint)];
    let seen = seen.into_iter().flatten().collect::<Vec<_>>().join(": ");

    let mut excerpts = cut(Role::Symptoms, &seen, SYMPTOMS_BYTES);
    if let Some(title) = title {
        excerpts.extend(cut(Role::Sign, title, PASSAGE_BYTES));
    }
    // Longer symptoms are a report, whose first sentences are as often a form's headings.
    if complaint.len() <= SYMPTOMS_BYTES {
        excerpts.extend(signs(complaint));
    }
    for (role, text) in [(Role::Cause, &incident.root_cause), (Role::Body, &incident.text)] {
        excerpts.extend(cut(role, text.as_deref().unwrap_or_default(), PASSAGE_BYTES));
    }
    excerpts
}

/// They have no keywords, since those of the whole symptoms are counted already.
fn signs(symptoms: &str) -> impl Iterator<Item = Excerpt> {
    let sentences = pack(&single_spaced(symptoms), SHORTEST_SIGN_BYTES, PASSAGE_BYTES);
    let telling = sentences.into_iter().filter(|sentence| !is_small_talk(sentence));
    telling.take(MAX_SIGNS).map(|sentence| Excerpt {
        role: Role::Sign,
        embedded: Some(for_embedding(&sentence)),
        text: String::new(),
    })
}

fn cut(role: Role, text: &str, size: usize) -> Vec<Excerpt> {
    let passages = pack(&single_spaced(text), size, size);
    let middle = EMBEDDED_AT_START..passages.len().saturating_sub(EMBEDDED_AT_END);
    let excerpt = |(place, text): (usize, String)| Excerpt {
        role,
        embedded: (!middle.contains(&place)).then(|| for_embedding(&text)),
        text,
    };
    passages.into_iter().enumerate().map(excerpt).collect()
}

/// Small talk is left out with the noise, since it makes unrelated reports alike.
pub(crate) fn for_embedding(text: &str) -> String {
    let phrases = text
        .split_sentence_bounds()
        .flat_map(|it| it.split_inclusive(": ").flat_map(|it| it.split_inclusive("] ")));
    let telling: String = phrases.filter(|phrase| !is_small_talk(phrase)).collect();
    spell_out(&without_noise(if telling.is_empty() { text } else { &telling }))
}

/// Joins sentences until they fill `enough` bytes, or the next would take them past `most`.
fn pack(text: &str, enough: usize, most: usize) -> Vec<String> {
    let mut passages: Vec<String> = Vec::new();
    for piece in text.split_sentence_bounds().flat_map(|sentence| pieces(sentence, most)) {
        match passages.last_mut() {
            Some(last) if last.len() < enough && last.len() + piece.len() <= most => {
                last.push_str(piece);
            }
            _ => passages.push(piece.to_owned()),
        }
    }
    passages.iter().map(|passage| passage.trim().to_owned()).collect()
}

/// Pieces of at most `most` bytes, broken at a space wherever there is one.
fn pieces(mut text: &str, most: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = text.floor_char_boundary(most);
        if end < text.len() {
            end = text[..end].rfind(' ').map_or(end, |space| space + 1);
        }
        let (piece, rest) = text.split_at(end);
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use precedent_core::Incident;

    use super::{EMBEDDED_AT_END, EMBEDDED_AT_START, PASSAGE_BYTES, Role, excerpts, for_embedding};

    #[test]
    fn symptoms_are_embedded_whole_and_sign_by_sign() {
        let incident = Incident {
            service: Some("ledger".into()),
            title: Some("WriteStall".into()),
            symptoms: Some("Commits took over a minute\neach. Odd. Readers saw no trouble.".into()),
            ..Incident::default()
        };
        let embedded: Vec<_> = excerpts(&incident).into_iter().flat_map(|e| e.embedded).collect();
        assert_eq!(
            embedded,
            [
                "ledger: Write Stall: Commits took over a minute each. Odd. Readers saw no trouble.",
                "Write Stall",
                "Commits took over a minute each.",
                "Odd. Readers saw no trouble.",
            ]
        );
    }

    #[test]
    fn small_talk_is_not_embedded_unless_it_is_a_denial_or_all_there_is() {
        let page =
            "[FIRING:2] Hey, anyone else seeing this? Uploads stall. It began 5 minutes ago.";
        assert_eq!(for_embedding(page), "Uploads stall.");
        assert_eq!(
            for_embedding("Uploads stall. Nobody gets in."),
            "Uploads stall. Nobody gets in."
        );
        assert_eq!(for_embedding("Anyone else?"), "Anyone else?");
    }

    #[test]
    fn a_huge_document_is_embedded_at_both_ends_and_kept_whole_for_keywords() {
        for unit in ["A line of the log. ", "unpunctuated ", "连接池耗尽"] {
            let text = unit.repeat(10_000);
            let incident = Incident { text: Some(text.clone()), ..Incident::default() };
            let body = excerpts(&incident);
            assert!(body.iter().all(|e| e.role == Role::Body && e.text.len() <= PASSAGE_BYTES));
            let embedded = body.iter().filter(|excerpt| excerpt.embedded.is_some());
            assert_eq!(embedded.count(), EMBEDDED_AT_START + EMBEDDED_AT_END);
            assert!(body.last().unwrap().embedded.is_some());
            let kept: String = body.iter().map(|excerpt| excerpt.text.as_str()).collect();
            assert_eq!(kept.replace(' ', ""), text.replace(' ', ""));
        }
    }
}
