//! Ways of choosing what to do, and all that they are shown of the world.

mod gated;
mod notebook;
mod ungated;

use std::collections::HashMap;

use jiff::Timestamp;
use precedent_agent::Result;
use precedent_agent::act::Service;
use precedent_core::gate::Evidence;
use precedent_core::{Incident, Situation};

pub use gated::Gated;
pub use notebook::Notebook;
pub use ungated::{Habit, Remembering, Reuse, Unaided};

/// How many actions a policy may run before a person takes over.
pub const MAX_ACTIONS: usize = 3;

#[derive(Debug, Clone)]
pub struct Page {
    pub id: String,
    pub at: Timestamp,
    pub situation: Situation,
}

/// A broken service that also lets an action past the gate, as no real one does.
pub trait Outage: Service {
    fn force(&self, name: &str);
}

/// What a policy knew while it responded.
#[derive(Debug, Default)]
pub struct Account {
    /// The attempts that it had retrieved, by the name of the action that it took them for.
    pub evidence: HashMap<String, Vec<Evidence>>,
    /// The actions that its gate ruled out at the start.
    pub vetoed: Vec<String>,
    /// Choices that a language model was asked for, and did not give.
    pub model_failures: usize,
}

pub trait Policy {
    fn study(&mut self, _history: &[Incident]) -> Result<()> {
        Ok(())
    }

    fn respond(&mut self, page: &Page, outage: &dyn Outage) -> Result<Account>;

    /// Ends the incident. `fix` is what a person did, if the policy had to hand over.
    fn close(&mut self, _fix: Option<&str>) -> Result<()> {
        Ok(())
    }
}
