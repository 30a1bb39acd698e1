//! What a team's own history shows. Borrowed incidents are left out.

mod actions;
mod recurring;
mod resolution;

use precedent_core::BankName;
use serde::Serialize;
use utoipa::ToSchema;

pub use actions::ActionRecord;
pub use recurring::{FOLLOWED, Occurrence, Recurrence};
pub use resolution::{Band, Resolution};

use crate::history::Selection;
use crate::{Agent, Result};

/// So many of the latest incidents are looked at, which keeps the cost the same in any bank.
const WINDOW: usize = 1000;

/// How many entries each list has at most.
const LISTED: usize = 10;

#[derive(Debug, Serialize, ToSchema)]
pub struct Insights {
    /// How many incidents this is drawn from.
    pub incidents: usize,
    /// Failures that keep coming back, the most frequent first.
    pub recurring: Vec<Recurrence>,
    /// The actions that are tried most.
    pub actions: Vec<ActionRecord>,
    /// The actions that have made things worse, the most often first.
    pub traps: Vec<ActionRecord>,
    /// Absent when no incident has both a start and an end.
    pub time_to_resolve: Option<Resolution>,
}

impl Agent {
    pub fn insights(&self, bank: &BankName) -> Result<Insights> {
        let mut incidents = self.list(bank, &Selection::default(), 0, WINDOW)?.incidents;
        incidents.retain(|incident| !incident.borrowed);
        let mut actions = actions::records(&incidents, self.vocabulary());
        let traps = actions::traps(&actions);
        actions.truncate(LISTED);
        Ok(Insights {
            incidents: incidents.len(),
            recurring: self.recurring(bank, &incidents)?,
            actions,
            traps,
            time_to_resolve: Resolution::of(&incidents),
        })
    }
}
