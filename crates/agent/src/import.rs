//! Stores what was read from files.

use precedent_core::phrase::counted;
use precedent_core::{BankName, Incident};
use precedent_memory::Absorbed;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::files::{Haul, Notice};
use crate::write_up::{Draft, may_be_a_draft};
use crate::{Agent, Author, Error, Result};

/// Enough to keep every core embedding, and few enough that other writers barely wait.
const BATCH: usize = 64;
/// A document has many passages, so with as many of them progress would seem to stand still.
const DOCUMENT_BATCH: usize = 8;

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct ImportReport {
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// Left out because a person had them forgotten.
    pub forgotten: usize,
    /// The attempts in everything that was read.
    pub attempts: usize,
    /// The ids of incidents that keep the cause that a person entered, though a draft names another.
    pub kept_causes: Vec<String>,
    pub skipped: Vec<Notice>,
    /// Documents that were stored without their date, since it is ambiguous.
    #[serde(default)]
    pub undated: Vec<Notice>,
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
        let Haul { incidents, skipped, undated, problems } = haul;
        let attempts = incidents.iter().map(|incident| incident.attempts.len()).sum();
        let mut report =
            ImportReport { attempts, skipped, undated, problems, ..ImportReport::default() };
        if incidents.is_empty() {
            return Ok(report);
        }
        let bank = self.memory.bank_or_create(bank)?;
        let describe = |absorbed: &Absorbed| match absorbed {
            Absorbed::Added(id) => Some(self.log_line(author, "import", Some(id), "added")),
            Absorbed::Updated(id) => Some(self.log_line(author, "import", Some(id), "updated")),
            Absorbed::Unchanged(_) | Absorbed::Forgotten => None,
        };
        // Drafts come last, since the incidents that they retell may be in this very haul.
        let (drafts, incidents): (Vec<_>, Vec<_>) = incidents.into_iter().partition(may_be_a_draft);
        let has_documents = incidents.iter().any(|incident| incident.text.is_some());
        for batch in incidents.chunks(if has_documents { DOCUMENT_BATCH } else { BATCH }) {
            self.memory.absorb(&bank, batch, describe)?.iter().for_each(|one| report.count(one));
            progress(report.done());
        }
        for draft in drafts {
            let absorbed = match self.take_back_draft(&bank, author, &draft)? {
                Some(Draft::TakenBack(absorbed)) => vec![absorbed],
                Some(Draft::Overruled(id)) => {
                    report.kept_causes.push(id.clone());
                    vec![Absorbed::Unchanged(id)]
                }
                None => self.memory.absorb(&bank, &[draft], describe)?,
            };
            absorbed.iter().for_each(|one| report.count(one));
            progress(report.done());
        }
        Ok(report)
    }

    /// The incidents in `report.kept_causes`, less any that have been forgotten since.
    pub fn with_kept_causes(
        &self,
        bank: &BankName,
        report: &ImportReport,
    ) -> Result<Vec<Incident>> {
        let found = report.kept_causes.iter().map(|id| self.incident(bank, id));
        found.filter(|found| !matches!(found, Err(Error::NotFound(_)))).collect()
    }
}

impl ImportReport {
    /// What became of the incidents, in a sentence or two.
    pub fn in_words(&self) -> String {
        let others = [
            (self.updated, "updated"),
            (self.unchanged, "already known"),
            (self.forgotten, "left out as forgotten"),
            (self.skipped.len(), "skipped"),
            (self.problems.len(), "unreadable"),
        ];
        let mut parts = vec![format!("Added {}", counted(self.added, "incident"))];
        parts.extend(others.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")));
        format!("{}. Read {}.", parts.join(", "), counted(self.attempts, "attempt"))
    }

    fn count(&mut self, absorbed: &Absorbed) {
        match absorbed {
            Absorbed::Added(_) => self.added += 1,
            Absorbed::Updated(_) => self.updated += 1,
            Absorbed::Unchanged(_) => self.unchanged += 1,
            Absorbed::Forgotten => self.forgotten += 1,
        }
    }

    fn done(&self) -> usize {
        self.added + self.updated + self.unchanged + self.forgotten
    }
}
