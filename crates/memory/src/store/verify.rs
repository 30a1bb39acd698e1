//! Reads a whole store, looking for damage.

use std::collections::BTreeSet;

use super::{Bank, Connection, Store, banks, incidents};
use crate::Result;
use crate::entry::Kind;

impl Store {
    /// What is wrong, in words. Empty for a sound store.
    pub fn verify(&self) -> Result<Vec<String>> {
        // No bank has this name. The statement fails only where nothing may be written.
        self.write(|db| db.execute("DELETE FROM banks WHERE name = ''", &[]))?;
        self.read(|db| {
            let mut problems = db.damage()?;
            for bank in banks::all(db)? {
                let problem =
                    verify_bank(db, &bank).unwrap_or_else(|error| Some(error.to_string()));
                problems
                    .extend(problem.map(|problem| format!("the bank {}: {problem}", bank.name)));
            }
            Ok(problems)
        })
    }
}

/// Every record and entry can be read, and every incident has exactly its entry.
fn verify_bank(db: &dyn Connection, bank: &Bank) -> Result<Option<String>> {
    db.scan_entries(bank.shelf(Kind::Memories), &mut |_| Ok(()))?;
    let mut indexed = BTreeSet::new();
    db.scan_entries(bank.shelf(Kind::Incidents), &mut |entry| {
        indexed.insert(entry.key);
        Ok(())
    })?;
    let mut unindexed = 0;
    incidents::each(db, bank, |stored| -> Result<()> {
        unindexed += usize::from(!indexed.remove(&stored.key));
        Ok(())
    })?;
    let astray = unindexed + indexed.len();
    Ok((astray > 0).then(|| format!("records and index disagree on {astray}; run `reindex`")))
}
