//! Backups. A backup is a SQLite database, so it can be opened as it is, by any later release.

use std::io;
use std::path::Path;

use precedent_memory::Store;
pub use precedent_memory::store::Existing;
use tempfile::NamedTempFile;

use crate::{Agent, Error, Result};

impl Agent {
    /// Writes one moment of the whole store to a new file, which appears whole or not at all.
    /// Returns the number of rows.
    pub fn back_up(&self, file: &Path) -> Result<usize> {
        let failed = |error: io::Error| refusal(file, error);
        if file.exists() {
            return Err(refusal(file, "it exists, and a backup overwrites nothing"));
        }
        if self.memory.store().is_empty()? {
            let location = self.memory.store().location();
            return Err(Error::invalid("database", format!("{location} holds nothing to back up")));
        }
        let folder = file.parent().unwrap_or(file);
        let partial = NamedTempFile::new_in(folder).map_err(failed)?.into_temp_path();
        let copy = open(&partial)?;
        let rows = self.memory.store().copy_to(&copy, Existing::Refuse)?;
        // Only the file is renamed, so nothing may be left in the log beside it.
        copy.scrub()?;
        drop(copy);
        partial.persist_noclobber(file).map_err(|refused| failed(refused.error))?;
        Ok(rows)
    }

    /// Fills the store from a backup, or from any SQLite store, in one transaction.
    pub fn restore(&self, file: &Path, existing: Existing) -> Result<usize> {
        if file.metadata().map_err(|error| refusal(file, error))?.len() == 0 {
            return Err(refusal(file, "it is empty"));
        }
        let backup = open(file)?;
        if backup.is_empty()? {
            return Err(refusal(file, "it holds nothing"));
        }
        Ok(backup.copy_to(self.memory.store(), existing)?)
    }
}

fn open(file: &Path) -> Result<Store> {
    let path = file.to_str().ok_or_else(|| refusal(file, "its name is not UTF-8"))?;
    Ok(Store::open(path)?)
}

fn refusal(file: &Path, problem: impl std::fmt::Display) -> Error {
    Error::invalid("file", format!("{}: {problem}", file.display()))
}
