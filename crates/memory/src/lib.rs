//! Where incidents and memories are kept, and how the right ones are found again.
//!
//! A [`Store`] only persists and returns candidates. Fusion and thresholds sit above it, in
//! [`Memory`], and are the same on every database.

pub mod embed;
pub mod entry;
mod error;
mod incidents;
pub mod memories;
mod passage;
mod precedents;
pub mod reindex;
pub mod search;
pub mod store;
pub mod terms;
pub mod vector;

use std::sync::Arc;

use precedent_core::BankName;

use crate::embed::{Calibrated, Calibration};
use crate::entry::Kind;
use crate::search::{Candidates, Probe};

pub use embed::{Embedder, Topic};
pub use error::{Error, Result};
pub use incidents::{Absorbed, Prepared};
pub use precedents::{Among, Retrospect};
pub use store::{Bank, Store};

/// The built-in model without its adapter. A bank that was made with it keeps it until reindexed.
const UNTUNED: &str = "all-MiniLM-L6-v2-int8";

/// A store, with the embedder that makes it searchable.
pub struct Memory {
    store: Store,
    /// The built-in embedder, on whose scale every threshold is set.
    embedder: Arc<dyn Embedder>,
    preferred: Option<Arc<dyn Embedder>>,
}

impl Memory {
    pub fn new(store: Store, embedder: Arc<dyn Embedder>) -> Self {
        Self { store, embedder, preferred: None }
    }

    /// Adds a second embedder, for new banks and for those that are reindexed.
    pub fn preferring(self, embedder: Arc<dyn Embedder>) -> Self {
        Self { preferred: Some(embedder), ..self }
    }

    /// The embedder that a new bank gets.
    pub fn preferred_embedder(&self) -> &dyn Embedder {
        self.preferred.as_ref().unwrap_or(&self.embedder).as_ref()
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn embedder(&self) -> &Arc<dyn Embedder> {
        &self.embedder
    }

    /// The bank, if anything was ever written to it. Reading creates nothing.
    pub fn bank(&self, name: &BankName) -> Result<Option<Bank>> {
        self.store.read(|db| store::banks::find(db, name))
    }

    pub fn bank_or_create(&self, name: &BankName) -> Result<Bank> {
        if let Some(bank) = self.bank(name)? {
            return Ok(bank);
        }
        let calibration = self.preferred.as_deref().map(Calibration::measure).transpose()?;
        let embedder = self.preferred_embedder().name();
        self.store.write(|db| store::banks::create(db, name, embedder, calibration))
    }

    /// Fails unless the bank's own embedder is configured and answers.
    pub fn try_embedder(&self, bank: &Bank) -> Result<()> {
        self.embedder_for(bank, Kind::Incidents)?.embed("a check that the model runs").map(drop)
    }

    /// The only way to vectors for a bank, so that those of two embedders are never compared.
    fn embedder_for(&self, bank: &Bank, kind: Kind) -> Result<Calibrated<'_>> {
        let calibration = bank.calibration;
        let embedder =
            if calibration.is_some() { self.preferred.as_deref() } else { Some(&*self.embedder) };
        let is_untuned = bank.embedder == UNTUNED;
        let is_tuned_for = kind == Kind::Incidents && !is_untuned;
        let topic = if is_tuned_for { Topic::Incident } else { Topic::General };
        match embedder.filter(|embedder| embedder.name() == bank.embedder || is_untuned) {
            Some(embedder) => Ok(Calibrated { embedder, calibration, topic }),
            None => Err(Error::OtherEmbedder {
                bank: bank.name.clone(),
                stored: bank.embedder.clone(),
                configured: self.preferred_embedder().name().to_owned(),
            }),
        }
    }

    /// A search that a reindexing overtook would find nothing, and pass for "no precedent".
    fn candidates_in(&self, bank: &Bank, kind: Kind, probe: &Probe<'_>) -> Result<Candidates> {
        let found = self.store.candidates(bank.shelf(kind), probe)?;
        self.store.read(|db| bank.confirm(db))?;
        Ok(found)
    }
}
