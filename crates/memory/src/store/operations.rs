//! Asynchronous retains: jobs of one kind, with the items that wait for them.

use precedent_core::memories::{Customer, Reach};

use super::condition::{Condition, owner};
use super::facts::Page;
use super::jobs::{self, JOB, Job, State};
use super::{Bank, Connection};
use crate::entry::Key;
use crate::{Result, values};

pub const KIND: &str = "retain";

pub fn add_item(
    db: &dyn Connection,
    job: &Job,
    customer: Option<&Customer>,
    item: String,
) -> Result<()> {
    let sql = "INSERT INTO queued_items (job, owner, item) VALUES (?1, ?2, ?3)";
    db.execute(sql, values![job.key, owner(customer), item])?;
    Ok(())
}

/// In the order that they were given.
pub fn waiting_items(db: &dyn Connection, job: &Job) -> Result<Vec<(Key, String)>> {
    let sql = "SELECT key, item FROM queued_items WHERE job = ?1 AND item IS NOT NULL ORDER BY key";
    db.rows(sql, values![job.key], |row| Ok((row.take()?, row.take()?)))
}

/// Drops the text of the job's items, and returns the keys of those that were still waiting.
pub fn release_items(db: &dyn Connection, job: &Job) -> Result<Vec<Key>> {
    let sql =
        "UPDATE queued_items SET item = NULL WHERE job = ?1 AND item IS NOT NULL RETURNING key";
    db.rows(sql, values![job.key], super::Row::take)
}

pub fn count_items(db: &dyn Connection, job: &Job) -> Result<usize> {
    let sql = "SELECT COUNT(*) FROM queued_items WHERE job = ?1";
    Ok(db.value(sql, values![job.key])?.unwrap_or_default())
}

/// Removes the customer's own jobs of any kind, and their items from other jobs.
pub fn erase(db: &dyn Connection, bank: &Bank, customer: &Customer) -> Result<()> {
    for sql in [
        "DELETE FROM jobs WHERE bank = ?1 AND owner = ?2",
        "DELETE FROM queued_items WHERE owner = ?2 AND job IN (SELECT key FROM jobs WHERE bank = ?1)",
    ] {
        db.execute(sql, values![bank.key, customer.as_str()])?;
    }
    Ok(())
}

/// Newest first.
pub fn list(
    db: &dyn Connection,
    bank: &Bank,
    reach: &Reach,
    state: Option<State>,
    page: Page,
) -> Result<Vec<Job>> {
    let mut condition = condition(bank, reach, state);
    let page = condition.page(page);
    let sql = format!("{JOB} WHERE {} ORDER BY jobs.key DESC {page}", condition.sql);
    db.rows(&sql, &condition.parameters, jobs::read)
}

pub fn count(
    db: &dyn Connection,
    bank: &Bank,
    reach: &Reach,
    state: Option<State>,
) -> Result<usize> {
    let Condition { sql, parameters } = condition(bank, reach, state);
    Ok(db
        .value(&format!("SELECT COUNT(*) FROM jobs WHERE {sql}"), &parameters)?
        .unwrap_or_default())
}

fn condition(bank: &Bank, reach: &Reach, state: Option<State>) -> Condition {
    let sql = "bank = ?1 AND kind = ?2".to_owned();
    let mut condition = Condition { sql, parameters: vec![bank.key.into(), KIND.into()] };
    condition.compare("owner =", reach.customer().map(Customer::as_str));
    condition.compare("state =", state.map(State::as_str));
    condition
}
