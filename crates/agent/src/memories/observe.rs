//! Consolidates facts into observations, out of what one view shows.

use std::collections::BTreeSet;

use precedent_core::memories::{Fact, FactKey, Observation, Topic};
use precedent_memory::memories::{Label, View};
use precedent_memory::store::{Connection, facts};
use precedent_memory::{Bank, Result};

use super::Recalled;

/// An observation rests on this many of its topic's latest facts.
const MAX_EVIDENCE: usize = 200;

pub(super) fn observation(
    db: &dyn Connection,
    bank: &Bank,
    view: &View,
    topic: &Topic,
) -> Result<Option<Observation>> {
    let evidence = facts::labelled(db, bank, view, Label::Topic(&topic.0), MAX_EVIDENCE)?;
    Ok(Observation::consolidate(topic, &evidence))
}

/// The observations that some facts take part in.
#[derive(Default)]
pub(super) struct Observations(pub Vec<Observation>);

impl Observations {
    pub fn around<'a>(
        db: &dyn Connection,
        bank: &Bank,
        view: &View,
        facts: impl Iterator<Item = &'a Fact>,
    ) -> Result<Self> {
        let topics: BTreeSet<_> = facts.flat_map(Topic::all_of).collect();
        let found =
            topics.iter().filter_map(|topic| observation(db, bank, view, topic).transpose());
        found.collect::<Result<_>>().map(Self)
    }

    /// The fact that overturns the one with this key.
    pub fn successor(&self, key: FactKey) -> Option<&Fact> {
        self.0.iter().find_map(|observation| {
            let later = observation.superseded.get(&key)?;
            observation.evidence.iter().find(|fact| fact.key == *later)
        })
    }

    /// The fact, marked if it no longer holds.
    pub fn present(&self, fact: Fact) -> Recalled {
        let successor = self.successor(fact.key).map(|later| later.key);
        Recalled::from(fact).superseded(successor)
    }
}
