//! Looking through a bank: a search and filters together, a page at a time.

use precedent_core::BankName;
use precedent_memory::store::incidents;
pub use precedent_memory::store::incidents::Choices;

use crate::history::{Page, Selection};
use crate::{Agent, Result};

/// A search has no threshold, so its results have to end somewhere.
const NEAREST: usize = 200;

impl Agent {
    /// The selected incidents: nearest to `text` first, or else newest first. An id finds its own.
    pub fn browse(
        &self,
        bank: &BankName,
        text: Option<&str>,
        selection: &Selection,
        offset: usize,
        limit: usize,
    ) -> Result<Page> {
        let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else {
            return self.list(bank, selection, offset, limit);
        };
        let hits = self.search(bank, text, NEAREST)?;
        let typed = precedent_core::sanitize::clean(text);
        let ranked: Vec<_> = [&typed]
            .into_iter()
            .chain(hits.iter().map(|hit| &hit.id))
            .map(String::as_str)
            .collect();
        let mut found =
            self.read(bank, |db, bank| incidents::among(db, bank, selection, &ranked))?;
        found.sort_by_cached_key(|incident| ranked.iter().position(|id| *id == incident.id));
        let total = found.len();
        Ok(Page { incidents: found.into_iter().skip(offset).take(limit).collect(), total })
    }

    pub fn choices(&self, bank: &BankName) -> Result<Choices> {
        self.read(bank, incidents::choices)
    }
}
