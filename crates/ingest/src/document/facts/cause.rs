//! Why an incident happened, and the category of that cause.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::super::cue::{self, Cue};
use super::super::outline::Outline;
use super::super::sections::Role;
use super::super::sentence::Sentence;
use super::{CUES, is_statement, paragraph};

const ENOUGH_WORDS: usize = 40;
const EXPLAINING: [Role; 7] = [
    Role::Cause,
    Role::Summary,
    Role::Lessons,
    Role::Other,
    Role::Background,
    Role::Response,
    Role::Timeline,
];
/// Among equals the earlier category wins: its words are the more telling.
const CATEGORIES: [&str; 11] = [
    "expiry",
    "operator_error",
    "resource_exhaustion",
    "hardware",
    "overload",
    "dependency_failure",
    "config_change",
    "bad_deploy",
    "data",
    "network",
    "latent_bug",
];

static SIGNS: LazyLock<BTreeMap<String, Cue>> =
    LazyLock::new(|| cue::load(include_str!("../data/categories.toml")));

pub fn of(outline: &Outline<'_>) -> Option<String> {
    let statements = |roles| outline.sentences(roles).filter(|sentence| is_statement(sentence));
    let first_with = |cue: &Cue, roles| {
        paragraph(statements(roles).find(|sentence| cue.is_in(sentence.all())), ENOUGH_WORDS)
    };
    let from_section = || {
        let named = statements(&[Role::Cause]).position(|s| CUES.names_cause.is_in(s.all()));
        paragraph(statements(&[Role::Cause]).skip(named.unwrap_or(0)), ENOUGH_WORDS)
    };
    from_section()
        .or_else(|| outline.values(&CUES.root_cause).next().map(str::to_owned))
        .or_else(|| first_with(&CUES.names_cause, &EXPLAINING))
        .or_else(|| first_with(&CUES.explains, &EXPLAINING))
}

/// The cause among sentences that have no sections, such as a status page's updates.
pub fn among(sentences: &[&Sentence<'_>]) -> Option<String> {
    let with =
        |cue: &Cue| sentences.iter().copied().rfind(|s| cue.is_in(s.all()) && is_statement(s));
    paragraph(with(&CUES.names_cause).or_else(|| with(&CUES.explains)), ENOUGH_WORDS)
}

/// The category that the document states, else that of its cause, else that of its summary.
pub fn category(outline: &Outline<'_>, cause: Option<&str>) -> Option<&'static str> {
    let stated = outline.values(&CUES.category).find_map(|name| {
        let name = name.to_lowercase().replace([' ', '-'], "_");
        CATEGORIES.into_iter().find(|category| *category == name)
    });
    stated.or_else(|| category_of(cause?)).or_else(|| {
        cause?;
        likeliest(&outline.sentences(&[Role::Cause, Role::Summary]).collect::<Vec<_>>())
    })
}

/// The category of a root cause, where its words point to one.
pub fn category_of(cause: &str) -> Option<&'static str> {
    let sentences = Sentence::split(cause);
    if sentences.first().is_some_and(|first| CUES.cause_unknown.is_in(first.all())) {
        return Some("unknown");
    }
    likeliest(&sentences.iter().collect::<Vec<_>>())
}

fn likeliest(sentences: &[&Sentence<'_>]) -> Option<&'static str> {
    let signs =
        |name: &str| sentences.iter().map(|s| SIGNS[name].find_in(s.all()).count()).sum::<usize>();
    let counted = CATEGORIES.into_iter().rev().map(|name| (name, signs(name)));
    counted.filter(|&(_, signs)| signs > 0).max_by_key(|&(_, signs)| signs).map(|(name, _)| name)
}
