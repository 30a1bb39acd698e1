//! The embedded backend: one SQLite file, which several processes can share.
//!
//! Searches run on an [`Index`] in memory, which catches up with the file before each one.

mod entries;
mod transaction;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockWriteGuard};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rusqlite::ErrorCode;
use rusqlite::config::DbConfig;
use transaction::Transaction;

use super::index::{Index, Source};
use super::{Backend, Connection};
use crate::entry::Shelf;
use crate::search::{Candidates, Probe, Searches};
use crate::{Error, Result};

/// How long a writer waits for the others.
const PATIENCE: Duration = Duration::from_secs(60);
const CACHE_KILOBYTES: i64 = 1024;

pub(super) struct Sqlite {
    path: PathBuf,
    idle: Mutex<Vec<rusqlite::Connection>>,
    /// This process's writers queue here, which is fairer and faster than polling the file's lock.
    writing: Mutex<()>,
    indexes: Mutex<HashMap<Shelf, Arc<RwLock<Mirror>>>>,
}

/// A shelf as it was at one revision.
#[derive(Default)]
struct Mirror {
    revision: i64,
    index: Index,
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |cause| Error::Open { location: path.display().to_string(), cause };
        create_private(path).map_err(|error| failed(error.into()))?;
        let first = connect(path).map_err(|error| failed(error.into()))?;
        use_write_ahead_log(&first).map_err(|error| failed(error.into()))?;
        Ok(Self {
            path: path.to_owned(),
            idle: Mutex::new(vec![first]),
            writing: Mutex::default(),
            indexes: Mutex::default(),
        })
    }

    fn check_out(&self) -> Result<rusqlite::Connection> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Ok(idle.map_or_else(|| connect(&self.path), Ok)?)
    }

    fn check_in(&self, connection: rusqlite::Connection) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(connection);
    }

    /// A view begins only once the mirror is locked, so that neither is ever ahead of the other.
    fn with_index<T>(
        &self,
        shelf: Shelf,
        work: impl FnOnce(&Index, Source<'_>) -> Result<T>,
    ) -> Result<T> {
        let shared = Arc::clone(
            self.indexes.lock().unwrap_or_else(PoisonError::into_inner).entry(shelf).or_default(),
        );
        let mut mirror = shared.read().unwrap_or_else(PoisonError::into_inner);
        let mut view = Transaction::read(self)?;
        if view.latest_revision(shelf)? != mirror.revision {
            drop((view, mirror));
            let mut behind = shared.write().unwrap_or_else(PoisonError::into_inner);
            view = Transaction::read(self)?;
            behind.catch_up(&view, shelf)?;
            mirror = RwLockWriteGuard::downgrade(behind);
        }
        work(&mirror.index, &|key| view.entry(shelf, key))
    }
}

impl Mirror {
    fn catch_up(&mut self, view: &Transaction<'_>, shelf: Shelf) -> Result<()> {
        let latest = view.latest_revision(shelf)?;
        let is_deleted = latest < self.revision;
        if is_deleted || self.index.is_mostly_vacant() {
            *self = Self::default();
        }
        view.replay(shelf, self.revision, &mut self.index)?;
        self.revision = latest;
        Ok(())
    }
}

impl Backend for Sqlite {
    fn location(&self) -> String {
        self.path.display().to_string()
    }

    fn begin_read(&self) -> Result<Box<dyn Connection + '_>> {
        Ok(Box::new(Transaction::read(self)?))
    }

    fn begin_write(&self) -> Result<Box<dyn Connection + '_>> {
        Ok(Box::new(Transaction::write(self)?))
    }

    fn candidates(&self, shelf: Shelf, probe: &Probe<'_>) -> Result<Candidates> {
        self.with_index(shelf, |index, source| index.search(probe, source))
    }

    fn warm(&self, shelf: Shelf, expected: Searches) -> Result<()> {
        self.with_index(shelf, |index, source| index.warm(expected, source))
    }

    /// Deleted rows are already zeroed, but their old pages are still in the write-ahead log, and
    /// a deleted bank's index is still in memory.
    fn scrub(&self) -> Result<()> {
        self.indexes.lock().unwrap_or_else(PoisonError::into_inner).clear();
        let connection = self.check_out()?;
        let busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        self.check_in(connection);
        if busy {
            return Err(Error::Database("a long read kept deleted data in the log".into()));
        }
        Ok(())
    }
}

/// Incident records are sensitive, so a new file is for its owner alone.
fn create_private(path: &Path) -> std::io::Result<()> {
    // Closing a second handle on an open database would drop this process's locks on it.
    if path.exists() {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

fn connect(path: &Path) -> rusqlite::Result<rusqlite::Connection> {
    let connection = rusqlite::Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(64);
    // Otherwise a statement with `LIMIT ?` is compiled again each time that it runs.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // Each request in progress has a connection, and the system keeps the file's pages for them all.
    connection.pragma_update(None, "cache_size", -CACHE_KILOBYTES)?;
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
    )?;
    Ok(connection)
}

/// SQLite does not wait for a lock when it changes journal mode, as a new file's openers all do.
fn use_write_ahead_log(connection: &rusqlite::Connection) -> rusqlite::Result<()> {
    let start = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && start.elapsed() < PATIENCE =>
            {
                thread::sleep(Duration::from_millis(5));
            }
            result => return result,
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error.into())
    }
}
