//! The shared backend: PostgreSQL with pgvector. It keeps nothing in the process but connections.

mod address;
mod pool;
mod search;
mod shelving;
mod transaction;

use std::sync::Mutex;

use address::Address;
use pool::Pool;
use transaction::Transaction;

use super::{Backend, Connection, Row};
use crate::entry::Shelf;
use crate::search::{Candidates, Probe, Searches};
use crate::{Error, Result};

pub(super) struct Postgres {
    pool: Pool,
    /// This process's writers queue here, so that only one holds a connection while it waits.
    writing: Mutex<()>,
}

impl Postgres {
    pub fn open(url: &str) -> Result<Self> {
        Ok(Self { pool: Pool::new(Address::parse(url)?), writing: Mutex::default() })
    }
}

impl Backend for Postgres {
    fn location(&self) -> String {
        self.pool.address().to_string()
    }

    fn begin_read(&self) -> Result<Box<dyn Connection + '_>> {
        Ok(Box::new(Transaction::read(self)?))
    }

    fn begin_write(&self) -> Result<Box<dyn Connection + '_>> {
        Ok(Box::new(Transaction::write(self)?))
    }

    fn candidates(&self, shelf: Shelf, probe: &Probe<'_>) -> Result<Candidates> {
        search::candidates(&Transaction::read(self)?, shelf, probe)
    }

    fn warm(&self, _shelf: Shelf, _expected: Searches) -> Result<()> {
        Ok(())
    }

    /// Drops dead rows from the tables and indexes. The server's log and backups are its own.
    fn scrub(&self) -> Result<()> {
        let sql = "SELECT quote_ident(tablename) FROM pg_tables
                   WHERE schemaname = current_schema() AND tableowner = current_user";
        let tables: Vec<String> = self.begin_read()?.rows(sql, &[], Row::take)?;
        self.pool.check_in(
            self.pool.check_out(&format!("VACUUM (INDEX_CLEANUP ON) {}", tables.join(", ")))?,
        );
        Ok(())
    }
}

/// The driver's own message is only a heading, such as "db error". The causes have the detail.
fn explain(error: &postgres::Error) -> String {
    if let Some(refusal) = error.as_db_error() {
        return refusal.message().to_owned();
    }
    let chain =
        std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

impl From<postgres::Error> for Error {
    fn from(error: postgres::Error) -> Self {
        Self::Database(explain(&error).into())
    }
}
