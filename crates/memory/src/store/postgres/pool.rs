//! A bounded set of connections that are opened on demand.
//!
//! It runs no thread of its own and never retries, so a one-shot command pays for one connection,
//! and a wrong password or a stopped server is reported at once.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use postgres::Client;

use super::address::Address;
use crate::{Error, Result};

/// Five replicas fit within PostgreSQL's default limit of 100.
const MOST_CONNECTIONS: usize = 16;
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Pool {
    address: Address,
    idle: Mutex<Vec<Client>>,
    seats_taken: Mutex<usize>,
    seat_freed: Condvar,
}

/// The right to hold one connection.
pub(super) struct Seat<'a>(&'a Pool);

impl Pool {
    pub fn new(address: Address) -> Self {
        Self {
            address,
            idle: Mutex::default(),
            seats_taken: Mutex::new(0),
            seat_freed: Condvar::new(),
        }
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    pub fn seat(&self) -> Result<Seat<'_>> {
        let taken = self.seats_taken.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut taken, wait) = self
            .seat_freed
            .wait_timeout_while(taken, PATIENCE, |taken| *taken >= MOST_CONNECTIONS)
            .unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            return Err(Error::Database("every connection stayed busy".into()));
        }
        *taken += 1;
        Ok(Seat(self))
    }

    /// A connection on which `opening` has run. One that died while it was idle is replaced, so
    /// a restart of the database costs no request that comes after it.
    pub fn check_out(&self, opening: &str) -> Result<Client> {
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

    pub fn check_in(&self, client: Client) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(client);
    }

    fn take_idle(&self) -> Option<Client> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        *self.0.seats_taken.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        self.0.seat_freed.notify_one();
    }
}

/// Anything but a refusal by a server that is still listening.
fn is_disconnection(error: &postgres::Error) -> bool {
    error.as_db_error().is_none_or(|refusal| refusal.severity() == "FATAL")
}
