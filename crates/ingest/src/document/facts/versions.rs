//! The versions of software that a document mentions.

use std::collections::BTreeMap;

use precedent_core::Environment;

use super::CUES;
use crate::document::outline::Outline;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;

/// Follow-ups and lessons name the versions to move to, not those that were running.
const TELLING: [Role; 8] = [
    Role::Summary,
    Role::Symptoms,
    Role::Background,
    Role::Cause,
    Role::Timeline,
    Role::Response,
    Role::Tries,
    Role::Other,
];

/// Software with two versions in one document is left out: which one ran is not known.
pub fn of(outline: &Outline<'_>) -> Environment {
    let mut versions: BTreeMap<&str, Option<&str>> = BTreeMap::new();
    for sentence in outline.sentences(&TELLING) {
        for (name, version) in (1..sentence.len()).filter_map(|at| version_at(sentence, at)) {
            versions.entry(name).or_insert(Some(version)).take_if(|known| *known != version);
        }
    }
    let known = versions.into_iter().filter_map(|(name, version)| Some((name, version?)));
    known.map(|(name, version)| (name.to_owned(), version.to_owned())).collect()
}

fn version_at<'s>(sentence: &'s Sentence<'_>, at: usize) -> Option<(&'s str, &'s str)> {
    let version = sentence.word(at).trim_start_matches('v');
    let major = version.split('.').next()?;
    let is_version = (1..=2).contains(&major.len())
        && version.starts_with(|mark: char| mark.is_ascii_digit())
        && version.chars().all(|mark| mark.is_ascii_digit() || mark == '.');
    if !is_version || sentence.word_is(at + 1, &CUES.unit) || sentence.word(at + 1) == "to" {
        return None;
    }
    let name = (0..at).rfind(|&before| !matches!(sentence.word(before), "version" | ":"))?;
    sentence.word_is(name, &CUES.software).then(|| (usual_name(sentence.word(name)), version))
}

fn usual_name(name: &str) -> &str {
    match name {
        "postgresql" => "postgres",
        "k8s" => "kubernetes",
        "node.js" => "nodejs",
        other => other,
    }
}
