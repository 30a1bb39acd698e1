//! How actions have ended on a service, whatever the symptoms were.
//!
//! This is no evidence for the gate, and forbids nothing. It tells a gentle action from a rough one.

use std::collections::BTreeMap;

use crate::action::Action;
use crate::gate::Counts;
use crate::{Case, Incident, Outcome};

pub struct TrackRecord<'a> {
    case: &'a Case<'a>,
    wordings: Vec<(Action, Vec<Outcome>)>,
}

impl<'a> TrackRecord<'a> {
    pub fn new(case: &'a Case<'a>, incidents: &[Incident]) -> Self {
        let mut outcomes = BTreeMap::<&str, Vec<Outcome>>::new();
        let own = incidents.iter().filter(|incident| !incident.borrowed);
        for attempt in own.flat_map(|incident| &incident.attempts) {
            outcomes.entry(&attempt.action).or_default().push(attempt.outcome);
        }
        let parse = |(text, outcomes)| (case.vocabulary.parse(text), outcomes);
        Self { case, wordings: outcomes.into_iter().map(parse).collect() }
    }

    pub fn of(&self, action: &str, alias: Option<&str>) -> Counts {
        let forms = self.case.forms(action, alias);
        let same = self.wordings.iter().filter(|(earlier, _)| self.case.repeats(&forms, earlier));
        same.flat_map(|(_, outcomes)| outcomes).copied().collect()
    }
}
