//! Each action's record across incidents, however it was worded.

use std::cmp::Reverse;
use std::collections::HashMap;

use precedent_core::action::{Action, Scene, Vocabulary};
use precedent_core::gate::Counts;
use precedent_core::{Incident, Outcome};
use serde::Serialize;
use utoipa::ToSchema;

use super::LISTED;

/// Every wording is compared with so many of the leading actions, and not with every other.
const COMPARED: usize = 60;
/// The likeness, in log-odds, from which two wordings share a record.
const PLAINLY: f32 = 1.0;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ActionRecord {
    /// Its commonest wording.
    pub action: String,
    pub counts: Counts,
    /// An incident in which it made things worse.
    pub worsened_in: Option<String>,
}

struct Tried<'a> {
    wording: &'a str,
    /// Each attempt's incident and outcome.
    attempts: Vec<(&'a str, Outcome)>,
}

/// The most tried first.
pub(super) fn records(incidents: &[Incident], vocabulary: &Vocabulary) -> Vec<ActionRecord> {
    // With no one incident to give words their sense, only what parses alike is the same.
    let scene = Scene::new("", None, &|_, _| 0.0);
    let mut groups: Vec<(Action, Tried<'_>)> = Vec::new();
    for tried in wordings(incidents) {
        let action = vocabulary.parse(tried.wording);
        let same = groups.iter_mut().take(COMPARED).find(|(leading, _)| {
            action.repeats_by(PLAINLY, leading, &scene)
                && leading.repeats_by(PLAINLY, &action, &scene)
        });
        match same {
            Some((_, group)) => group.attempts.extend(tried.attempts),
            None => groups.push((action, tried)),
        }
    }
    let mut records: Vec<_> = groups.iter().map(|(_, tried)| tried.record()).collect();
    records.sort_by_key(|record| Reverse(record.counts.total()));
    records
}

pub(super) fn traps(records: &[ActionRecord]) -> Vec<ActionRecord> {
    let mut traps: Vec<_> = records.iter().filter(|record| record.counts.worsened > 0).collect();
    traps.sort_by_key(|record| Reverse(record.counts.worsened));
    traps.into_iter().take(LISTED).cloned().collect()
}

/// The commonest first, and among equals the traps, then the shortest.
fn wordings(incidents: &[Incident]) -> Vec<Tried<'_>> {
    let mut by_wording = HashMap::<_, Vec<_>>::new();
    for incident in incidents {
        for attempt in incident.attempts.iter().filter(|tried| tried.outcome != Outcome::Unknown) {
            let attempts = by_wording.entry(attempt.action.as_str()).or_default();
            attempts.push((incident.id.as_str(), attempt.outcome));
        }
    }
    let mut all: Vec<_> =
        by_wording.into_iter().map(|(wording, attempts)| Tried { wording, attempts }).collect();
    all.sort_by_key(|tried| {
        let weight = (tried.attempts.len(), tried.worsened_in().is_some());
        (Reverse(weight), tried.wording.len(), tried.wording)
    });
    all
}

impl Tried<'_> {
    fn worsened_in(&self) -> Option<&str> {
        let mut attempts = self.attempts.iter();
        attempts.find_map(|(id, outcome)| (*outcome == Outcome::Worsened).then_some(*id))
    }

    fn record(&self) -> ActionRecord {
        ActionRecord {
            action: self.wording.to_owned(),
            counts: self.attempts.iter().map(|(_, outcome)| *outcome).collect(),
            worsened_in: self.worsened_in().map(str::to_owned),
        }
    }
}
