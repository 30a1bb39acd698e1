//! Whether memory is ready, and how much it holds.

use precedent_core::{BankName, Status};
use precedent_memory::entry::Kind;
use precedent_memory::search::Searches;
use precedent_memory::store::{FORMAT_VERSION, banks, incidents};
use serde::Serialize;
use utoipa::ToSchema;

use crate::history::Selection;
use crate::{Agent, Result};

#[derive(Debug, Serialize, ToSchema)]
pub struct Readiness {
    pub database: String,
    pub format: i64,
    pub bank: String,
    #[serde(flatten)]
    pub holdings: Holdings,
    /// What made this bank's vectors.
    pub embedder: String,
    /// What new banks get, and what `reindex` would move this one to.
    pub preferred_embedder: String,
    /// False until the built-in model has been downloaded.
    pub embedder_ready: bool,
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Holdings {
    pub incidents: usize,
    pub open: usize,
    /// Incidents with an attempt that nobody has confirmed.
    pub unreviewed: usize,
}

impl Agent {
    pub fn readiness(&self, bank: &BankName) -> Result<Readiness> {
        let holdings = self.read(bank, |db, bank| {
            let count = |selection| incidents::count(db, bank, &selection);
            Ok(Holdings {
                incidents: count(Selection::default())?,
                open: count(Selection { status: Some(Status::Open), ..Selection::default() })?,
                unreviewed: count(Selection { unreviewed: true, ..Selection::default() })?,
            })
        })?;
        let preferred = self.memory.preferred_embedder().name();
        Ok(Readiness {
            database: self.memory.store().location(),
            format: FORMAT_VERSION,
            bank: bank.to_string(),
            holdings,
            embedder: match self.memory.bank(bank)? {
                Some(bank) => bank.embedder,
                None => preferred.to_owned(),
            },
            preferred_embedder: preferred.to_owned(),
            embedder_ready: self.memory.embedder().is_ready(),
        })
    }

    /// Loads the model and the bank's whole index, so that no request to a server need wait.
    pub fn warm(&self, bank: &BankName) -> Result<()> {
        self.search(bank, "warming up", 1)?;
        Kind::ALL.into_iter().try_for_each(|kind| self.preload(bank, kind, Searches::Many))
    }

    /// Loads what a search needs besides the model. It can run while the model loads.
    pub fn preload(&self, bank: &BankName, kind: Kind, expected: Searches) -> Result<()> {
        if let Some(bank) = self.memory.bank(bank)? {
            self.memory.store().warm(bank.shelf(kind), expected)?;
        }
        if kind == Kind::Incidents {
            self.vocabulary();
        }
        Ok(())
    }

    pub fn has_bank(&self, bank: &BankName) -> Result<bool> {
        Ok(self.memory.bank(bank)?.is_some())
    }

    pub fn banks(&self) -> Result<Vec<BankName>> {
        Ok(self.memory.store().read(banks::all)?.into_iter().map(|bank| bank.name).collect())
    }
}
