//! Which of the actions that the gate allows to try first.

use std::collections::HashMap;

use crate::{Cleared, Incident, Recollection, Verdict};

/// How promising an action is. The greater is tried first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Prospect {
    /// An override permits an action. It does not make a failure worth recommending.
    Overridden,
    Untried,
    Inspect(u32),
    Use(u32),
}

/// How well each incident that can hold evidence matches today's.
pub(crate) struct Prospects<'a> {
    likeness: HashMap<&'a str, f32>,
}

impl<'a> Prospects<'a> {
    pub fn new(recollection: &'a Recollection, open: Option<&'a Incident>) -> Self {
        let past = recollection.matches.iter().map(|it| (it.incident.id.as_str(), it.score));
        Self { likeness: past.chain(open.map(|incident| (incident.id.as_str(), 1.0))).collect() }
    }

    pub fn of(&self, action: &Cleared) -> Prospect {
        match action.verdict() {
            _ if action.is_overridden() => Prospect::Overridden,
            Verdict::Use => Prospect::Use(self.support(action)),
            Verdict::Inspect => Prospect::Inspect(self.support(action)),
            Verdict::Unknown | Verdict::Avoid => Prospect::Untried,
        }
    }

    /// The likeness of the nearest incident that it did some good in, in thousandths.
    fn support(&self, action: &Cleared) -> u32 {
        let successes = action.evidence().iter().filter(|item| item.outcome.is_good());
        let likeness = successes.filter_map(|item| self.likeness.get(item.incident.as_str()));
        likeness.map(|score| (score * 1000.0) as u32).max().unwrap_or_default()
    }
}
