//! Stores what was read from files.

use precedent_core::BankName;
use precedent_memory::Absorbed;
use serde::Serialize;
use utoipa::ToSchema;

use crate::files::{Haul, Notice};
use crate::{Agent, Author, Result};

/// Enough to keep every core embedding, and few enough that other writers barely wait.
const BATCH: usize = 64;

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct ImportReport {
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// Left out because a person had them forgotten.
    pub forgotten: usize,
    /// The attempts in everything that was read.
    pub attempts: usize,
    pub skipped: Vec<Notice>,
    pub problems: Vec<Notice>,
}

impl Agent {
    /// Each incident is stored whole or not at all. `progress` is told how many are done.
    pub fn import(
        &self,
        bank: &BankName,
        author: &Author,
        haul: Haul,
        mut progress: impl FnMut(usize),
    ) -> Result<ImportReport> {
        let Haul { incidents, skipped, problems } = haul;
        let attempts = incidents.iter().map(|incident| incident.attempts.len()).sum();
        let mut report = ImportReport { attempts, skipped, problems, ..ImportReport::default() };
        if incidents.is_empty() {
            return Ok(report);
        }
        let bank = self.memory.bank_or_create(bank)?;
        let describe = |absorbed: &Absorbed| match absorbed {
            Absorbed::Added(id) => Some(self.log_line(author, "import", Some(id), "added")),
            Absorbed::Updated(id) => Some(self.log_line(author, "import", Some(id), "updated")),
            Absorbed::Unchanged(_) | Absorbed::Forgotten => None,
        };
        let mut done = 0;
        for batch in incidents.chunks(BATCH) {
            for absorbed in self.memory.absorb(&bank, batch, describe)? {
                match absorbed {
                    Absorbed::Added(_) => report.added += 1,
                    Absorbed::Updated(_) => report.updated += 1,
                    Absorbed::Unchanged(_) => report.unchanged += 1,
                    Absorbed::Forgotten => report.forgotten += 1,
                }
            }
            done += batch.len();
            progress(done);
        }
        Ok(report)
    }
}
