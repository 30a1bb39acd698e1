//! Where incidents and memories are kept, and how the right ones are found again.
//!
//! A [`Store`] only persists and returns candidates. Fusion and thresholds sit above it, in
//! [`Memory`], and are the same on every database.

pub mod embed;
pub mod entry;
mod error;
mod incidents;
mod passage;
mod precedents;
pub mod search;
pub mod store;
pub mod terms;
pub mod vector;

use std::sync::Arc;

use precedent_core::BankName;

pub use embed::Embedder;
pub use error::{Error, Result};
pub use incidents::{Absorbed, Prepared};
pub use precedents::Among;
pub use store::{Bank, Store};

/// A store, with the embedder that makes it searchable.
pub struct Memory {
    store: Store,
    embedder: Arc<dyn Embedder>,
}

impl Memory {
    pub fn new(store: Store, embedder: Arc<dyn Embedder>) -> Self {
        Self { store, embedder }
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
        match self.bank(name)? {
            Some(bank) => Ok(bank),
            None => self.store.write(|db| store::banks::create(db, name, self.embedder.name())),
        }
    }

    /// The only way to vectors for a bank, so that those of two embedders are never compared.
    fn embedder_for(&self, bank: &Bank) -> Result<&dyn Embedder> {
        if bank.embedder == self.embedder.name() {
            Ok(self.embedder.as_ref())
        } else {
            Err(Error::OtherEmbedder {
                bank: bank.name.clone(),
                stored: bank.embedder.clone(),
                configured: self.embedder.name().to_owned(),
            })
        }
    }
}
