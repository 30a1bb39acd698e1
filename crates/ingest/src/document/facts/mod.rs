//! Reads an incident's plain facts: its name, its time, what was seen and why.

pub mod category;
pub mod cause;
pub mod names;
pub mod period;
pub mod screen;
pub mod symptoms;
pub mod title;
pub mod versions;

use std::sync::LazyLock;

use serde::Deserialize;

use super::cue::{self, Cue};
use super::outline::Outline;
use super::sentence::Sentence;

static CUES: LazyLock<Cues> = LazyLock::new(|| cue::load(include_str!("../data/facts.toml")));

#[derive(Deserialize)]
struct Cues {
    id: Cue,
    title: Cue,
    title_opening: Cue,
    title_ending: Cue,
    service: Cue,
    severity: Cue,
    start: Cue,
    date: Cue,
    byline: Cue,
    end: Cue,
    description: Cue,
    root_cause: Cue,
    category: Cue,
    observer: Cue,
    error_message: Cue,
    failing: Cue,
    response: Cue,
    names_cause: Cue,
    finding: Cue,
    explains: Cue,
    cause_unknown: Cue,
    hindsight: Cue,
    consequence: Cue,
    aside: Cue,
    software: Cue,
    unit: Cue,
    licence: Cue,
    blank: Cue,
    template: Cue,
    about_incidents: Cue,
}

impl<'a> Outline<'a> {
    /// The values of the fields with such a label.
    fn values(&self, label: &Cue) -> impl Iterator<Item = &'a str> {
        self.fields.iter().filter(|field| label.is_in(&field.label)).map(|field| field.value)
    }
}

/// The first of these sentences as one paragraph, stopping once it has `enough` words.
fn paragraph<'a>(
    sentences: impl IntoIterator<Item = &'a Sentence<'a>>,
    enough: usize,
) -> Option<String> {
    let mut parts: Vec<String> = Vec::new();
    let mut words = 0;
    for sentence in sentences {
        let words_shown = sentence.text().split(' ').filter(|word| !is_link(word));
        let text = words_shown.collect::<Vec<_>>().join(" ");
        let text = text.trim_end_matches([',', ';']);
        let stop = if text.ends_with(['.', '!', '?', ':']) { "" } else { "." };
        let part = format!("{text}{stop}");
        if !parts.contains(&part) {
            parts.push(part);
        }
        words += sentence.len();
        if words >= enough {
            break;
        }
    }
    let text = parts.join(" ");
    (!parts.is_empty())
        .then(|| text.strip_suffix(':').map_or(text.clone(), |cut| format!("{cut}.")))
}

/// An address of a page about the incident. A short one may name what was down.
fn is_link(word: &str) -> bool {
    word.starts_with("http") && word.matches('/').count() > 3
}

/// A whole statement about the incident, and no label, question or apology.
fn is_statement(sentence: &Sentence<'_>) -> bool {
    sentence.len() >= 3 && !sentence.is_question() && !CUES.aside.is_in(sentence.all())
}
