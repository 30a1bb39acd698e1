//! Reading back what a bank holds.

use precedent_core::{BankName, Incident};
pub use precedent_memory::store::incidents::Selection;
pub use precedent_memory::store::log::LogLine;
use precedent_memory::store::{incidents, log};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Agent, Error, Result};

/// Part of a list of incidents, newest first. They come without their documents' text.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Page {
    pub incidents: Vec<Incident>,
    /// How many the whole list has.
    pub total: usize,
}

impl Agent {
    pub fn list(
        &self,
        bank: &BankName,
        selection: &Selection,
        offset: usize,
        limit: usize,
    ) -> Result<Page> {
        self.read(bank, |db, bank| {
            Ok(Page {
                incidents: incidents::list(db, bank, selection, offset, limit)?,
                total: incidents::count(db, bank, selection)?,
            })
        })
    }

    /// Hands over every incident, whole, as the bank stood at one moment.
    pub fn export<E: From<Error> + From<precedent_memory::Error>>(
        &self,
        bank: &BankName,
        mut take: impl FnMut(Incident) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(bank) = self.memory.bank(bank)? else { return Ok(()) };
        self.memory.store().read(|db| incidents::each(db, &bank, |stored| take(stored.incident)))
    }

    /// The latest changes to the incident `id`, or else to the whole bank, newest first.
    pub fn log(&self, bank: &BankName, id: Option<&str>, limit: usize) -> Result<Vec<LogLine>> {
        self.read(bank, |db, bank| log::latest(db, bank, id, limit))
    }
}
