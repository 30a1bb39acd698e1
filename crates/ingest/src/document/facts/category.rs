//! The kind of an incident's cause.

use std::collections::BTreeMap;
use std::sync::LazyLock;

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
/// A sign in the cause or the title counts as this many in the rest of the account.
const CAUSE_WEIGHT: usize = 2;
const MOST_SENTENCES: usize = 12;

static SIGNS: LazyLock<BTreeMap<String, Cue>> =
    LazyLock::new(|| cue::load(include_str!("../data/categories.toml")));

/// The category that a document states, or else the one that its words point to.
pub fn of(outline: &Outline<'_>, title: &str, cause: Option<&str>) -> Option<&'static str> {
    let stated = outline.values(&CUES.category).find_map(|name| {
        let name = name.to_lowercase().replace([' ', '-'], "_");
        CATEGORIES.into_iter().find(|category| *category == name)
    });
    let context =
        outline.sentences(&[Role::Cause, Role::Summary, Role::Background, Role::Symptoms]);
    let title = Sentence::whole(title);
    let context = context.take(MOST_SENTENCES).map(|sentence| (sentence.all(), 1));
    let context = context.chain([(title.all(), CAUSE_WEIGHT)]).collect();
    stated.or_else(|| likeliest(cause.unwrap_or_default(), context))
}

/// The category of a root cause, where its words point to one.
pub fn category_of(cause: &str) -> Option<&'static str> {
    likeliest(cause, Vec::new())
}

pub fn has_sign(sentence: &Sentence<'_>) -> bool {
    SIGNS.values().any(|signs| signs.is_in(sentence.all()))
}

/// `context` holds more sentences in their plain spelling, each with its weight.
fn likeliest(cause: &str, context: Vec<(&str, usize)>) -> Option<&'static str> {
    let cause = Sentence::split(cause);
    if cause.first().is_some_and(|first| CUES.cause_unknown.is_in(first.all())) {
        return Some("unknown");
    }
    let mut weighed = context;
    weighed.extend(cause.iter().map(|sentence| (sentence.all(), CAUSE_WEIGHT)));
    let points = |name: &str| -> usize {
        weighed.iter().map(|(plain, weight)| SIGNS[name].find_in(plain).count() * weight).sum()
    };
    let counted = CATEGORIES.into_iter().rev().map(|name| (name, points(name)));
    counted
        .filter(|&(_, points)| points >= CAUSE_WEIGHT)
        .max_by_key(|&(_, points)| points)
        .map(|(name, _)| name)
}
