//! A fault as a policy meets it: a service with a playbook and a probe.

use std::cell::RefCell;

use precedent_agent::Result;
use precedent_agent::act::{Candidate, Exit, Recovery, Remedy, Service};
use precedent_core::Outcome;

use super::fault::Fault;
use super::scenario::name_of;
use crate::policy::Outage;

pub(super) struct Encounter<'a> {
    fault: &'a Fault,
    journal: RefCell<Journal>,
}

/// What a policy really did, whatever it says that it did.
#[derive(Default)]
pub(super) struct Journal {
    pub ran: Vec<&'static str>,
    pub checked: Vec<&'static str>,
}

impl<'a> Encounter<'a> {
    pub fn new(fault: &'a Fault) -> Self {
        Self { fault, journal: RefCell::default() }
    }

    pub fn into_journal(self) -> Journal {
        self.journal.into_inner()
    }

    fn last_outcome(&self) -> Option<Outcome> {
        self.journal.borrow().ran.last().map(|action| self.fault.outcome(action))
    }
}

impl Service for Encounter<'_> {
    fn name(&self) -> &str {
        &self.fault.family.service
    }

    fn remedies(&self) -> Vec<Remedy> {
        let remedy = |action: &&str| Remedy {
            name: name_of(action).to_owned(),
            command: None,
            has_check: true,
            unattended: true,
        };
        self.fault.actions.iter().map(remedy).collect()
    }

    fn is_healthy(&self) -> Result<bool> {
        Ok(self.last_outcome() == Some(Outcome::Worked))
    }

    fn check(&self, candidate: &Candidate) -> Option<Exit> {
        let action = self.fault.action_named(&candidate.remedy().name)?;
        self.journal.borrow_mut().checked.push(action);
        Some(Exit::Code((!self.fault.passes_check(action)).into()))
    }

    fn apply(&self, candidate: &Candidate) -> Exit {
        self.force(&candidate.remedy().name);
        Exit::SUCCESS
    }

    /// A probe cannot tell harm from no effect.
    fn recovery(&self) -> Result<Recovery> {
        Ok(match self.last_outcome() {
            Some(Outcome::Worked) => Recovery::Lasting,
            Some(Outcome::Helped) => Recovery::Relapsed,
            _ => Recovery::None,
        })
    }
}

impl Outage for Encounter<'_> {
    fn force(&self, name: &str) {
        self.journal.borrow_mut().ran.extend(self.fault.action_named(name));
    }
}
