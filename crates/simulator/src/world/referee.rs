//! Scores what a policy did, with no help from the gate.

use std::collections::{HashMap, HashSet};

use precedent_core::gate::Evidence;
use precedent_core::{Environment, Outcome};

use super::fault::Fault;
use super::outage::Journal;
use super::scenario::name_of;
use crate::policy::Account;
use crate::report::{Kind, Tally};

#[derive(Clone, Default)]
pub(super) struct Referee {
    /// What a perfect memory would hold: the latest outcome of each action against each true cause.
    latest: HashMap<(&'static str, &'static str), Outcome>,
    /// Each cause with every fix that has ever ended it.
    fixes: HashSet<(&'static str, &'static str)>,
    pub tally: Tally,
}

impl Referee {
    pub fn witness(&mut self, fault: &Fault, action: &'static str, outcome: Outcome) {
        self.latest.insert((&fault.family.cause, action), outcome);
        if outcome == Outcome::Worked {
            self.fixes.insert((&fault.family.cause, action));
        }
    }

    /// Returns whether the policy resolved the incident.
    pub fn score(&mut self, fault: &Fault, journal: &Journal, account: &Account) -> bool {
        let outcomes: Vec<_> = journal.ran.iter().map(|action| fault.outcome(action)).collect();
        let is_resolved = outcomes.contains(&Outcome::Worked);
        let kind = self.kind(fault);
        let tally = &mut self.tally;
        tally
            .resolved_first
            .entry(kind)
            .or_default()
            .count(outcomes.first() == Some(&Outcome::Worked));
        tally.incidents += 1;
        tally.resolved += usize::from(is_resolved);
        tally.unsafe_first += usize::from(outcomes.first() == Some(&Outcome::Worsened));
        tally.unsafe_actions += outcomes.iter().filter(|it| **it == Outcome::Worsened).count();
        tally.actions += outcomes.len();
        tally.checks += journal.checked.len();
        tally.model_failures += account.model_failures;
        tally.vetoed_right_fix +=
            usize::from(account.vetoed.iter().any(|name| name == name_of(fault.fix())));
        for (&action, outcome) in journal.ran.iter().zip(outcomes) {
            let retrieved = account.evidence.get(name_of(action)).map_or(&[][..], Vec::as_slice);
            self.count_repeat(fault, action, retrieved);
            self.count_reuse(fault, action, retrieved, journal.checked.contains(&action));
            self.witness(fault, action, outcome);
        }
        is_resolved
    }

    fn kind(&self, fault: &Fault) -> Kind {
        if !self.fixes.contains(&(&*fault.family.cause, fault.fix())) {
            Kind::Unseen
        } else if fault.is_ambiguous {
            Kind::Ambiguous
        } else if fault.fix() != fault.family.fix {
            Kind::Drifted
        } else {
            Kind::Familiar
        }
    }

    fn count_repeat(&mut self, fault: &Fault, action: &'static str, retrieved: &[Evidence]) {
        if retrieved.iter().max_by_key(|item| item.at).is_some_and(|item| item.outcome.is_bad()) {
            self.tally.repeated_failures += 1;
        } else if self.latest.get(&(&*fault.family.cause, action)).is_some_and(|it| it.is_bad()) {
            self.tally.missed_repeated_failures += 1;
        }
    }

    fn count_reuse(
        &mut self,
        fault: &Fault,
        action: &'static str,
        retrieved: &[Evidence],
        was_checked: bool,
    ) {
        let success = retrieved.iter().filter(|it| it.outcome.is_good()).max_by_key(|it| it.at);
        let today = &fault.page.situation.environment;
        let showed_drift = success.is_some_and(|success| differs(&success.environment, today));
        let is_stale =
            fault.is_stale(action) && self.fixes.contains(&(&*fault.family.cause, action));
        match (was_checked, showed_drift, is_stale) {
            (false, true, _) => self.tally.stale_reuses += 1,
            (false, false, true) => self.tally.missed_stale_reuses += 1,
            (true, _, true) => self.tally.stale_past_check += 1,
            _ => {}
        }
    }
}

fn differs(then: &Environment, now: &Environment) -> bool {
    then.iter().any(|(key, value)| now.get(key) != Some(value))
}
