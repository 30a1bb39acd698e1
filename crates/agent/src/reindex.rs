//! Rebuilds a bank's index, which is also how it changes embedder.

use precedent_core::BankName;
use precedent_memory::reindex::Reindexed;
pub use precedent_memory::reindex::Target;
use serde::Serialize;

use crate::{Agent, Author, Error, Result};

#[derive(Debug, Serialize)]
pub struct ReindexReport {
    pub from: String,
    pub to: String,
    pub incidents: usize,
    pub memories: usize,
}

impl Agent {
    /// `progress` is told how many records are done, and how many there are.
    pub fn reindex(
        &self,
        bank: &BankName,
        author: &Author,
        target: Target,
        progress: impl FnMut(usize, usize),
    ) -> Result<ReindexReport> {
        let bank =
            self.memory.bank(bank)?.ok_or_else(|| Error::NotFound(format!("bank {bank}")))?;
        let describe = |done: &Reindexed| self.log_line(author, "reindex", None, &done.embedder);
        let Reindexed { embedder, incidents, memories } =
            self.memory.reindex(&bank, target, progress, describe)?;
        Ok(ReindexReport { from: bank.embedder, to: embedder, incidents, memories })
    }
}
