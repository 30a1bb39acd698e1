//! The kind of an incident's cause.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use precedent_core::Attempt;

use super::CUES;
use crate::document::cue::{self, Cue};
use crate::document::outline::Outline;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;

/// Among equals the earlier category wins: its words are the more telling.
const CATEGORIES: [&str; 11] = [
    "expiry",
    "operator_error",
    "resource_exhaustion",
    "hardware",
    "overload",
    "dependency_failure",
    "bad_deploy",
    "config_change",
    "data",
    "network",
    "latent_bug",
];
/// What a sign counts for in the cause or the title, in a summary or a fix, and anywhere else.
const TELLING: usize = 4;
const SUGGESTIVE: usize = 2;
const PASSING: usize = 1;
/// A word that one passage repeats says no more after this many times.
const MOST_SIGNS: usize = 3;
const SUMMARY_SENTENCES: usize = 12;
const OTHER_SENTENCES: usize = 100;

static SIGNS: LazyLock<BTreeMap<String, Cue>> =
    LazyLock::new(|| cue::load(include_str!("../data/categories.toml")));

/// The category that a document states, or else the one that its words point to.
pub fn of(
    outline: &Outline<'_>,
    title: &str,
    cause: Option<&str>,
    attempts: &[Attempt],
) -> Option<&'static str> {
    let stated = outline.values(&CUES.category).find_map(|name| {
        let name = name.to_lowercase().replace([' ', '-'], "_");
        CATEGORIES.into_iter().find(|category| *category == name)
    });
    let title = Sentence::whole(title);
    let fixes = attempts.iter().filter(|attempt| attempt.outcome.is_good());
    let fixes: Vec<_> = fixes.map(|fix| Sentence::whole(&fix.action)).collect();
    let summary = outline.sentences(&[Role::Cause, Role::Summary]).take(SUMMARY_SENTENCES);
    let rest = outline.sentences(&[
        Role::Background,
        Role::Symptoms,
        Role::Response,
        Role::Tries,
        Role::Other,
        Role::Timeline,
    ]);
    let context = vec![
        (vec![&title], TELLING),
        (fixes.iter().collect(), SUGGESTIVE),
        (summary.collect(), SUGGESTIVE),
        (rest.take(OTHER_SENTENCES).collect(), PASSING),
    ];
    stated.or_else(|| likeliest(cause.unwrap_or_default(), context))
}

/// The category of a root cause, where its words point to one.
pub fn category_of(cause: &str) -> Option<&'static str> {
    likeliest(cause, Vec::new())
}

pub fn has_sign(sentence: &Sentence<'_>) -> bool {
    SIGNS.values().any(|signs| signs.is_in(sentence.all()))
}

/// `context` holds more passages, each with its weight.
fn likeliest(cause: &str, context: Vec<(Vec<&Sentence<'_>>, usize)>) -> Option<&'static str> {
    let cause = Sentence::split(cause);
    if cause.first().is_some_and(|first| CUES.cause_unknown.is_in(first.all())) {
        return Some("unknown");
    }
    let mut passages = context;
    passages.push((cause.iter().collect(), TELLING));
    let points = |name: &str| -> usize {
        let signs = |sentences: &[&Sentence<'_>]| {
            sentences
                .iter()
                .flat_map(|sentence| SIGNS[name].find_in(sentence.all()))
                .take(MOST_SIGNS)
                .count()
        };
        passages.iter().map(|(sentences, weight)| signs(sentences) * weight).sum()
    };
    let counted = CATEGORIES.into_iter().rev().map(|name| (name, points(name)));
    counted
        .filter(|&(_, points)| points >= TELLING)
        .max_by_key(|&(_, points)| points)
        .map(|(name, _)| name)
}
