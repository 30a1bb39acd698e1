//! The shared backend: PostgreSQL with pgvector. It keeps nothing in the process but connections.

mod address;
mod search;
mod shelving;
mod transaction;

use std::sync::{Mutex, PoisonError};

use address::Address;
use postgres::Client;
use transaction::Transaction;

use super::{Backend, Connection, Row};
use crate::entry::Shelf;
use crate::search::{Candidates, Probe};
use crate::{Error, Result};

/// Connections beyond these are closed once a burst is over, leaving room for other replicas.
const MOST_IDLE: usize = 8;

pub(super) struct Postgres {
    address: Address,
    idle: Mutex<Vec<Client>>,
    /// This process's writers queue here, so that only one holds a connection while it waits.
    writing: Mutex<()>,
}

impl Postgres {
    pub fn open(url: &str) -> Result<Self> {
        let address = Address::parse(url)?;
        let first = address.connect()?;
        Ok(Self { address, idle: Mutex::new(vec![first]), writing: Mutex::default() })
    }

    /// A connection on which `opening` has run. One that died while it was idle is replaced, so
    /// a restart of the database costs no request that comes after it.
    fn check_out(&self, opening: &str) -> Result<Client> {
        while let Some(mut client) = self.take_idle() {
            match client.batch_execute(opening) {
                Ok(()) => return Ok(client),
                Err(error) if is_disconnection(&error) => {}
                Err(error) => return Err(error.into()),
            }
        }
        let mut client = self.address.connect()?;
        client.batch_execute(opening)?;
        Ok(client)
    }

    fn take_idle(&self) -> Option<Client> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    fn check_in(&self, client: Client) {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.len() < MOST_IDLE {
            idle.push(client);
        }
    }
}

impl Backend for Postgres {
    fn location(&self) -> String {
        self.address.to_string()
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

    fn warm(&self, _shelf: Shelf) -> Result<()> {
        Ok(())
    }

    /// Drops dead rows from the tables and indexes. The server's log and backups are its own.
    fn scrub(&self) -> Result<()> {
        let sql = "SELECT quote_ident(tablename) FROM pg_tables
                   WHERE schemaname = current_schema() AND tableowner = current_user";
        let tables: Vec<String> = self.begin_read()?.rows(sql, &[], Row::take)?;
        self.check_in(self.check_out(&format!("VACUUM (INDEX_CLEANUP ON) {}", tables.join(", ")))?);
        Ok(())
    }
}

/// Anything but a refusal by a server that is still listening.
fn is_disconnection(error: &postgres::Error) -> bool {
    error.as_db_error().is_none_or(|refusal| refusal.severity() == "FATAL")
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
