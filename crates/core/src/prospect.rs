//! Which of the actions that the gate allows to try first.
//!
//! Each precedent votes for what ended it, with the odds that it is today's failure.

use std::collections::HashMap;

use crate::gate::{Drift, Evidence};
use crate::{Case, Cleared, Incident, Outcome, Precedent, Verdict};

/// Strengths above this are of today's very words, and differ only by noise.
const MAX_STRENGTH: f32 = 8.0;
/// An incident this old weighs half as much as today's.
const HALF_WEIGHT_DAYS: f32 = 180.0;
/// Age decides among look-alikes. It must not put a loose match before a close one.
const LEAST_FRESHNESS: f32 = 0.2;
/// What is left of an incident's weight for each part of its environment that has changed.
const AFTER_A_CHANGE: f32 = 0.5;
/// More changes than this say no more.
const MAX_CHANGES: usize = 3;
const SECOND_HAND: f32 = 0.5;
const WORTH_OF_HELPING: f32 = 0.1;
/// Making things worse costs this many times what a fix gains.
const COST_OF_HARM: f32 = 5.0;
const SECONDS_A_DAY: f32 = 86_400.0;

/// How promising an action is. The greater is tried first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prospect {
    tier: Tier,
    /// The chance of a fix less the cost of harm, in billionths.
    gain: i64,
}

impl Prospect {
    /// It is expected to do more harm than good.
    pub fn is_risky(self) -> bool {
        self.gain < 0
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// An override permits an action. It does not make a failure worth recommending.
    Overridden,
    #[default]
    Uncertain,
    Proven,
}

pub struct Prospects<'a> {
    /// The chance that each incident is today's failure, and that its fix still holds.
    chances: HashMap<&'a str, f32>,
}

impl<'a> Prospects<'a> {
    pub fn new(case: &Case<'a>, voters: &[&'a Precedent]) -> Self {
        /// Those of "this has not happened before", by the definition of a strength.
        const ODDS_OF_NOVELTY: f32 = 1.0;
        let odds = |past: &&Precedent| {
            past.strength.min(MAX_STRENGTH).exp() * currency(&past.incident, case)
        };
        let total = ODDS_OF_NOVELTY + voters.iter().map(odds).sum::<f32>();
        let past = voters.iter().map(|past| (past.incident.id.as_str(), odds(past) / total));
        let open = case.incident.map(|incident| (incident.id.as_str(), 1.0));
        Self { chances: past.chain(open).collect() }
    }

    /// `attempts` are the action's among the voters. `roughness` is the chance that it makes things
    /// worse where it is not the fix.
    pub fn of<'e>(
        &self,
        action: &Cleared,
        attempts: impl IntoIterator<Item = &'e Evidence>,
        roughness: f32,
    ) -> Prospect {
        let tier = match action.verdict() {
            _ if action.is_overridden() => Tier::Overridden,
            Verdict::Use => Tier::Proven,
            _ => Tier::Uncertain,
        };
        let fix = attempts.into_iter().map(|attempt| self.vote(attempt)).sum::<f32>().min(1.0);
        let harm = (1.0 - fix) * roughness;
        Prospect { tier, gain: ((fix - COST_OF_HARM * harm) * 1e9) as i64 }
    }

    fn vote(&self, attempt: &Evidence) -> f32 {
        let worth = match attempt.outcome {
            Outcome::Worked => 1.0,
            Outcome::Helped => WORTH_OF_HELPING,
            Outcome::Failed | Outcome::Worsened | Outcome::Unknown => 0.0,
        };
        let trust = if attempt.confirmed && !attempt.borrowed { 1.0 } else { SECOND_HAND };
        self.chances.get(attempt.incident.as_str()).map_or(0.0, |chance| chance * worth * trust)
    }
}

/// How much of what an incident teaches still holds, from 0 to 1.
fn currency(incident: &Incident, case: &Case<'_>) -> f32 {
    let days = |at| case.now.duration_since(at).as_secs_f32().max(0.0) / SECONDS_A_DAY;
    let freshness = incident.started_at.map_or(0.0, |at| 1.0 / (1.0 + days(at) / HALF_WEIGHT_DAYS));
    let changes = match &incident.environment {
        unrecorded if unrecorded.is_empty() => 1,
        then => Drift::between(then, &case.situation.environment).len().min(MAX_CHANGES),
    };
    freshness.max(LEAST_FRESHNESS) * AFTER_A_CHANGE.powi(changes as i32)
}

#[cfg(test)]
mod tests {
    use jiff::{SignedDuration, Timestamp};

    use crate::Outcome::{self, Helped, Worked};
    use crate::action::{Scene, Vocabulary};
    use crate::{Attempt, Case, Incident, Precedent, Recollection, Situation};

    const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);
    const FLUSH: &str = "flush the cache";
    const ROLL_BACK: &str = "roll back the release";

    /// Each precedent is its strength, its age in days and its one attempt. All need inspecting.
    fn next(precedents: &[(f32, i64, &str, Outcome)]) -> String {
        let precedent = |&(strength, days, action, outcome): &(f32, i64, &str, Outcome)| {
            let incident = Incident {
                id: format!("d{days}"),
                started_at: Some(NOW - SignedDuration::from_hours(24 * days)),
                environment: [("redis".into(), "6".into())].into(),
                attempts: vec![Attempt::new(action, outcome)],
                ..Incident::default()
            };
            Precedent { incident, strength, likelihood: 0.8 }
        };
        let matches = precedents.iter().map(precedent).collect();
        let case = Case {
            situation: &Situation::new("logins fail"),
            incident: None,
            recollection: &Recollection { matches, ..Recollection::default() },
            vocabulary: &Vocabulary::built_in(),
            scene: Scene::new("logins fail", None, &|_, _| 0.0),
            now: NOW,
        };
        case.brief().next.unwrap().action().to_owned()
    }

    #[test]
    fn a_fix_goes_before_what_only_helped() {
        assert_eq!(next(&[(5.0, 9, FLUSH, Helped), (5.0, 10, ROLL_BACK, Worked)]), ROLL_BACK);
    }

    #[test]
    fn the_recent_fix_wins_among_look_alikes_but_not_from_a_loose_match() {
        assert_eq!(next(&[(5.0, 900, FLUSH, Worked), (5.0, 2, ROLL_BACK, Worked)]), ROLL_BACK);
        assert_eq!(next(&[(5.0, 900, FLUSH, Worked), (3.0, 2, ROLL_BACK, Worked)]), FLUSH);
    }

    #[test]
    fn what_ended_most_look_alikes_goes_first() {
        let usual = [(5.0, 20, FLUSH, Worked), (5.0, 30, FLUSH, Worked)];
        assert_eq!(next(&[(5.0, 10, ROLL_BACK, Worked), usual[0], usual[1]]), FLUSH);
    }
}
