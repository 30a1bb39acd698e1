//! The simulated company. Causes, true outcomes and harm are private to this module: a policy is
//! handed a page and a service, and only a tally comes out.

mod fault;
mod outage;
mod referee;
mod scenario;
mod timeline;

use precedent_agent::Result;
use precedent_core::{Incident, Outcome};

use crate::policy::Policy;
use crate::report::Tally;
use fault::Fault;
use outage::Encounter;
use referee::Referee;
use scenario::{SCENARIOS, name_of};
use timeline::Timeline;

/// One seed's history, and the incidents that follow it.
pub struct World {
    history: Vec<Incident>,
    /// It has seen the history, and scored nothing yet.
    referee: Referee,
    faults: Vec<Fault>,
}

impl World {
    pub fn new(seed: u64, history: usize, incidents: usize) -> Self {
        let mut timeline = Timeline::new(seed, history + incidents);
        let mut referee = Referee::default();
        let remember = |_| {
            let (fault, record, tried) = timeline.past();
            for (action, outcome) in tried {
                referee.witness(&fault, action, outcome);
            }
            record
        };
        let history = (0..history).map(remember).collect();
        Self { history, referee, faults: (0..incidents).map(|_| timeline.live()).collect() }
    }

    /// Puts `policy` on call for every incident. What it cannot resolve, a person does.
    pub fn test(&self, policy: &mut dyn Policy) -> Result<Tally> {
        let mut referee = self.referee.clone();
        policy.study(&self.history)?;
        for fault in &self.faults {
            let encounter = Encounter::new(fault);
            let account = policy.respond(&fault.page, &encounter)?;
            let is_resolved = referee.score(fault, &encounter.into_journal(), &account);
            referee.witness(fault, fault.fix(), Outcome::Worked);
            policy.close((!is_resolved).then_some(fault.fix_in_words))?;
        }
        Ok(referee.tally)
    }
}

/// Every action that some playbook declares, as its key and its name.
pub fn actions() -> impl Iterator<Item = (&'static str, &'static str)> {
    SCENARIOS.actions.keys().map(|key| (key.as_str(), name_of(key)))
}
