//! Which of the actions that the gate allows to try first.

use std::collections::HashMap;

use jiff::Timestamp;

use crate::gate::{Counts, Evidence};
use crate::{Case, Cleared, Outcome, Verdict};

/// The weight of "it may not work", so that one faint success is no certainty.
const DOUBT: f32 = 0.5;
/// An attempt this old weighs half as much as today's.
const HALF_WEIGHT_DAYS: f32 = 30.0;
/// Age decides among look-alikes. It must not put a loose match before a close one.
const LEAST_FRESHNESS: f32 = 0.2;
const SECOND_HAND: f32 = 0.5;
const WORTH_OF_HELPING: f32 = 0.25;
const SECONDS_A_DAY: f32 = 86_400.0;

/// How promising an action is. The greater is tried first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Prospect {
    tier: Tier,
    /// The chance of a fix less the chance of harm, in millionths.
    gain: i32,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// An override permits an action. It does not make a failure worth recommending.
    Overridden,
    Uncertain,
    Proven,
}

pub(crate) struct Prospects<'a> {
    /// How much each incident that can hold evidence has to say about today's.
    relevance: HashMap<&'a str, f32>,
    now: Timestamp,
}

impl<'a> Prospects<'a> {
    pub fn new(case: &Case<'a>) -> Self {
        // Look-alikes share one likelihood, so their order counts too.
        let past = case.recollection.matches.iter().zip(1..).map(|(precedent, place)| {
            (precedent.incident.id.as_str(), precedent.likelihood / place as f32)
        });
        let open = case.incident.map(|incident| (incident.id.as_str(), 1.0));
        Self { relevance: past.chain(open).collect(), now: case.now }
    }

    /// `track_record` is how the action has ended under any symptoms.
    pub fn of(&self, action: &Cleared, track_record: Counts) -> Prospect {
        let tier = match action.verdict() {
            _ if action.is_overridden() => Tier::Overridden,
            Verdict::Use => Tier::Proven,
            _ => Tier::Uncertain,
        };
        let harm = track_record.worsened as f32 / (track_record.total() + 1) as f32;
        Prospect { tier, gain: ((self.chance_of_fix(action) - harm) * 1e6) as i32 }
    }

    fn chance_of_fix(&self, action: &Cleared) -> f32 {
        let (mut good, mut all) = (0.0, DOUBT);
        for item in action.evidence() {
            let weight = self.weight(item);
            all += weight;
            good += match item.outcome {
                Outcome::Worked => weight,
                Outcome::Helped => weight * WORTH_OF_HELPING,
                Outcome::Failed | Outcome::Worsened | Outcome::Unknown => 0.0,
            };
        }
        good / all
    }

    fn weight(&self, item: &Evidence) -> f32 {
        let relevance = self.relevance.get(item.incident.as_str()).copied().unwrap_or_default();
        let days = |at| self.now.duration_since(at).as_secs_f32().max(0.0) / SECONDS_A_DAY;
        let freshness = item.at.map_or(0.0, |at| 1.0 / (1.0 + days(at) / HALF_WEIGHT_DAYS));
        let trust = if item.confirmed && !item.borrowed { 1.0 } else { SECOND_HAND };
        relevance * freshness.max(LEAST_FRESHNESS) * trust
    }
}

#[cfg(test)]
mod tests {
    use jiff::{SignedDuration, Timestamp};

    use crate::Outcome::{self, Helped, Worked};
    use crate::action::Vocabulary;
    use crate::{Attempt, Case, Incident, Precedent, Recollection, Situation};

    const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);
    const FLUSH: &str = "flush the cache";
    const ROLL_BACK: &str = "roll back the release";

    /// Each precedent is its likelihood, its age in days and its one attempt. All need inspecting.
    fn next(precedents: &[(f32, i64, &str, Outcome)]) -> String {
        let precedent = |&(likelihood, days, action, outcome): &(f32, i64, &str, Outcome)| {
            let incident = Incident {
                id: format!("d{days}"),
                started_at: Some(NOW - SignedDuration::from_hours(24 * days)),
                environment: [("redis".into(), "6".into())].into(),
                attempts: vec![Attempt::new(action, outcome)],
                ..Incident::default()
            };
            Precedent { incident, score: likelihood, likelihood }
        };
        let matches = precedents.iter().map(precedent).collect();
        let case = Case {
            situation: &Situation::new("logins fail"),
            incident: None,
            recollection: &Recollection { matches, ..Recollection::default() },
            vocabulary: &Vocabulary::built_in(),
            closeness: &|_, _| 0.0,
            now: NOW,
        };
        case.brief().next.unwrap().action().to_owned()
    }

    #[test]
    fn a_fix_goes_before_what_only_helped() {
        assert_eq!(next(&[(0.8, 9, FLUSH, Helped), (0.8, 10, ROLL_BACK, Worked)]), ROLL_BACK);
    }

    #[test]
    fn the_recent_fix_wins_among_look_alikes_but_not_from_a_loose_match() {
        assert_eq!(next(&[(0.8, 900, FLUSH, Worked), (0.8, 2, ROLL_BACK, Worked)]), ROLL_BACK);
        assert_eq!(next(&[(0.8, 900, FLUSH, Worked), (0.2, 2, ROLL_BACK, Worked)]), FLUSH);
    }
}
