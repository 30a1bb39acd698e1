//! Incidents that ship in the binary: public outages to start warm with, and the demo's examples.

use jiff::{SignedDuration, Timestamp};
use precedent_core::{BankName, Incident};

use crate::files::{Haul, Options};
use crate::history::Selection;
use crate::{Agent, Result};

/// The bank that holds the demo's examples.
pub const DEMO_BANK: &str = "demo";

/// What the demo asks of its examples.
pub const DEMO_SYMPTOMS: &str = "Database connection timeout under heavy load";

impl Haul {
    /// Other organisations' outages, all marked borrowed.
    pub fn starter_pack() -> Self {
        let records = include_bytes!("../data/starter.jsonl");
        Self::from_bytes("starter.jsonl", records, &Options::default())
    }

    /// Made-up incidents, moved in time so that the last began the day before `now`.
    fn examples(now: Timestamp) -> Self {
        let records = include_bytes!("../data/examples.jsonl");
        let mut haul = Self::from_bytes("examples.jsonl", records, &Options::default());
        let last = haul.incidents.iter().filter_map(|example| example.started_at).max();
        let days = now.duration_since(last.unwrap_or(now)).as_hours() / 24 - 1;
        for example in &mut haul.incidents {
            shift(example, SignedDuration::from_hours(days * 24));
        }
        haul
    }
}

impl Agent {
    /// What the demo still has to import. Examples go only into a bank that holds nothing, since
    /// with other dates they would count as new incidents.
    pub fn demo_haul(&self, bank: &BankName) -> Result<Haul> {
        Ok(match self.list(bank, &Selection::default(), 0, 0)?.total {
            0 => Haul::examples(self.now()).join(Haul::starter_pack()),
            _ => Haul::starter_pack(),
        })
    }
}

fn shift(incident: &mut Incident, by: SignedDuration) {
    let attempts = incident.attempts.iter_mut().map(|attempt| &mut attempt.at);
    for time in attempts.chain([&mut incident.started_at, &mut incident.resolved_at]).flatten() {
        *time += by;
    }
}
