//! Tests the advice on a bank's own history: each incident is asked about as if it were new.

use std::collections::BTreeMap;

use precedent_core::rate::Rate;
use precedent_core::{BankName, Case, Confidence, Incident, Situation, Verdict};
use precedent_memory::Among;
use serde::Serialize;

use crate::history::Selection;
use crate::{Agent, Result};

/// What memory may know when it is asked about an incident.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Knowledge {
    /// The incidents that began before it. An undated incident is neither asked about nor known.
    #[default]
    Earlier,
    /// Every other incident.
    LeaveOneOut,
}

impl Knowledge {
    /// What may be recalled for `incident`, if it can be asked about at all.
    pub(crate) fn about(self, incident: &Incident) -> Option<Among<'_>> {
        match self {
            Self::Earlier => incident.started_at.map(Among::Before),
            Self::LeaveOneOut => Some(Among::AllBut(&incident.id)),
        }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Replay {
    pub knowledge: Knowledge,
    /// Incidents that could not be put in date order.
    pub undated: usize,
    /// Briefs that said "no precedent".
    pub abstained: Rate,
    /// The first cause had the incident's category. Naming none counts as wrong.
    pub cause_accuracy: Rate,
    /// The same, among briefs that named a cause.
    pub cause_accuracy_when_named: Rate,
    /// Always naming the commonest category: so far, or with `LeaveOneOut` in the whole bank.
    pub cause_baseline: Rate,
    /// DO NOT entries in all briefs, most of them about actions that nobody went on to try.
    pub warnings: usize,
    /// Of the attempts that would have been warned against, those that failed or did harm.
    pub warning_precision: Rate,
    /// Of the attempts that failed or did harm, those that would have been warned against.
    pub warning_recall: Rate,
}

impl Agent {
    /// `progress` is told how many incidents are done, and how many there are.
    pub fn replay(
        &self,
        bank: &BankName,
        knowledge: Knowledge,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Replay> {
        let mut history = self.list(bank, &Selection::default(), 0, usize::MAX)?.incidents;
        history.reverse();
        let mut replay = Replay { knowledge, ..Replay::default() };
        let mut baseline = Baseline::new(&history, knowledge);
        for (done, incident) in history.iter().enumerate() {
            progress(done, history.len());
            let Some(among) = knowledge.about(incident) else {
                replay.undated += 1;
                continue;
            };
            let dossier = self.dossier_among(bank, Situation::from(incident), among)?;
            self.weigh(&dossier, |case| replay.score(incident, case))?;
            if let Some(actual) = category(incident) {
                replay.cause_baseline.count(baseline.guess(incident) == Some(actual));
            }
        }
        Ok(replay)
    }
}

impl Replay {
    fn score(&mut self, incident: &Incident, case: &Case<'_>) {
        let brief = case.brief();
        self.abstained.count(brief.confidence == Confidence::None);
        self.warnings += brief.avoid.len();
        if let Some(actual) = category(incident) {
            let is_right = brief.causes.first().map(|cause| cause.category == actual);
            self.cause_accuracy.count(is_right == Some(true));
            if let Some(is_right) = is_right {
                self.cause_accuracy_when_named.count(is_right);
            }
        }
        for attempt in &incident.attempts {
            let (went_badly, went_well) = (attempt.outcome.is_bad(), attempt.outcome.is_good());
            let warned = case.check(&attempt.action).verdict() == Verdict::Avoid;
            if warned && (went_badly || went_well) {
                self.warning_precision.count(went_badly);
            }
            if went_badly {
                self.warning_recall.count(warned);
            }
        }
    }
}

pub(crate) fn category(incident: &Incident) -> Option<&str> {
    incident.category.as_deref().filter(|category| *category != "unknown")
}

/// Guesses the commonest category.
///
/// With `LeaveOneOut` it counts the incident itself too. Otherwise, where two categories tie,
/// leaving one out would make the other the commonest, and the guess would always be wrong.
struct Baseline<'a> {
    knowledge: Knowledge,
    /// Oldest first.
    unseen: &'a [Incident],
    seen: BTreeMap<&'a str, usize>,
}

impl<'a> Baseline<'a> {
    fn new(history: &'a [Incident], knowledge: Knowledge) -> Self {
        Self { knowledge, unseen: history, seen: BTreeMap::new() }
    }

    /// Must be asked in date order.
    fn guess(&mut self, incident: &Incident) -> Option<&'a str> {
        let holds_out = self.knowledge == Knowledge::LeaveOneOut;
        let known =
            self.unseen.partition_point(|it| holds_out || it.started_at < incident.started_at);
        let (known, unseen) = self.unseen.split_at(known);
        self.unseen = unseen;
        let usable = known.iter().filter(|other| holds_out || other.started_at.is_some());
        for category in usable.filter_map(category) {
            *self.seen.entry(category).or_default() += 1;
        }
        self.seen.iter().max_by_key(|(_, count)| **count).map(|(name, _)| *name)
    }
}
