//! Work that must happen later, whichever process is alive by then.

use jiff::Timestamp;
use precedent_core::BankName;

use super::{Bank, Connection, Row};
use crate::entry::Key;
use crate::{Error, Result, values};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Pending,
    Running,
    Completed,
    Failed,
    Cancelled,
}

impl State {
    pub const ALL: [Self; 5] =
        [Self::Pending, Self::Running, Self::Completed, Self::Failed, Self::Cancelled];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Running => "processing",
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.as_str() == name)
    }
}

#[derive(Debug, Clone)]
pub struct NewJob<'a> {
    pub kind: &'a str,
    /// A bank takes one job of each kind and name, so asking twice does the work once.
    pub name: &'a str,
    /// The customer whose words the payload holds. Forgetting them removes the job.
    pub owner: Option<&'a str>,
    pub payload: String,
    pub due_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Job {
    pub key: Key,
    pub bank: BankName,
    pub name: String,
    pub state: State,
    /// How often it has been claimed. It also tells one worker's lease from the next one's.
    pub attempts: usize,
    pub error: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// What a worker does with the job that it holds.
#[derive(Debug, Clone, Copy)]
pub enum Step<'a> {
    Renew { until: Timestamp },
    Complete,
    Retry { at: Timestamp, error: &'a str },
    Fail { error: &'a str },
}

pub(super) const JOB: &str =
    "SELECT jobs.key, banks.name, jobs.name, state, attempts, error, created_at,
                          updated_at FROM jobs JOIN banks ON banks.key = jobs.bank";

/// Whether the job is new.
pub fn enqueue(db: &dyn Connection, bank: &Bank, job: NewJob<'_>, now: Timestamp) -> Result<bool> {
    let added = db.execute(
        "INSERT INTO jobs (bank, kind, name, owner, payload, state, due_at, attempts, created_at,
                           updated_at)
         VALUES (?1, ?2, ?3, ?4, ?5, 'pending', ?6, 0, ?7, ?7) ON CONFLICT DO NOTHING",
        values![bank.key, job.kind, job.name, job.owner, job.payload, job.due_at, now],
    )?;
    Ok(added > 0)
}

/// The job of this kind that has been due for longest.
pub fn next_due(db: &dyn Connection, kind: &str, now: Timestamp) -> Result<Option<Key>> {
    let sql = "SELECT key FROM jobs WHERE kind = ?1 AND due_at <= ?2 ORDER BY due_at, key LIMIT 1";
    db.value(sql, values![kind, now])
}

/// Takes the next due job, with its payload. No other worker gets it before `until`.
pub fn claim(
    db: &dyn Connection,
    kind: &str,
    now: Timestamp,
    until: Timestamp,
) -> Result<Option<(Job, String)>> {
    let Some(key) = next_due(db, kind, now)? else { return Ok(None) };
    let payload = db.value(
        "UPDATE jobs SET state = 'processing', attempts = attempts + 1, due_at = ?2, updated_at = ?3
         WHERE key = ?1 RETURNING payload",
        values![key, until, now],
    )?;
    Ok(db.rows(&format!("{JOB} WHERE jobs.key = ?1"), values![key], read)?.pop().zip(payload))
}

/// False if the job is no longer this worker's: it ended, was erased, or passed to another.
pub fn advance(db: &dyn Connection, job: &Job, step: Step<'_>, now: Timestamp) -> Result<bool> {
    let (state, due_at, error) = match step {
        Step::Renew { until } => (State::Running, Some(until), job.error.as_deref()),
        Step::Complete => (State::Completed, None, None),
        Step::Retry { at, error } => (State::Pending, Some(at), Some(error)),
        Step::Fail { error } => (State::Failed, None, Some(error)),
    };
    let changed = db.execute(
        "UPDATE jobs SET state = ?3, due_at = ?4, error = ?5, updated_at = ?6,
                         payload = CASE WHEN ?3 = 'completed' THEN '' ELSE payload END
         WHERE key = ?1 AND attempts = ?2 AND state = 'processing'",
        values![job.key, job.attempts, state.as_str(), due_at, error, now],
    )?;
    Ok(changed > 0)
}

/// False if it has already started.
pub fn cancel(db: &dyn Connection, job: &Job, now: Timestamp) -> Result<bool> {
    let sql = "UPDATE jobs SET state = 'cancelled', due_at = NULL, payload = '', updated_at = ?2
               WHERE key = ?1 AND state = 'pending'";
    Ok(db.execute(sql, values![job.key, now])? > 0)
}

/// Drops a job in any state. Its name is free again.
pub fn remove(db: &dyn Connection, bank: &Bank, kind: &str, name: &str) -> Result<()> {
    let sql = "DELETE FROM jobs WHERE bank = ?1 AND kind = ?2 AND name = ?3";
    db.execute(sql, values![bank.key, kind, name]).map(drop)
}

/// Gives a failed job a fresh set of attempts. False if it has not failed.
pub fn revive(db: &dyn Connection, job: &Job, now: Timestamp) -> Result<bool> {
    let sql = "UPDATE jobs SET state = 'pending', attempts = 0, due_at = ?2, updated_at = ?2
               WHERE key = ?1 AND state = 'failed'";
    Ok(db.execute(sql, values![job.key, now])? > 0)
}

/// Drops the jobs that ended before `cutoff`. Their names are free again.
pub fn prune(db: &dyn Connection, kind: &str, cutoff: Timestamp) -> Result<usize> {
    let sql = "DELETE FROM jobs WHERE kind = ?1 AND due_at IS NULL AND updated_at < ?2";
    db.execute(sql, values![kind, cutoff])
}

pub fn named(db: &dyn Connection, bank: &Bank, kind: &str, name: &str) -> Result<Option<Job>> {
    let sql = format!("{JOB} WHERE bank = ?1 AND kind = ?2 AND jobs.name = ?3");
    Ok(db.rows(&sql, values![bank.key, kind, name], read)?.pop())
}

pub(super) fn read(row: &mut Row) -> Result<Job> {
    let unreadable = |what: &str| Error::Corrupt(format!("a job's {what} is not valid"));
    Ok(Job {
        key: row.take()?,
        bank: row.take::<String>()?.try_into().map_err(|_| unreadable("bank"))?,
        name: row.take()?,
        state: State::named(&row.take::<String>()?).ok_or_else(|| unreadable("state"))?,
        attempts: row.take()?,
        error: row.take()?,
        created_at: row.take()?,
        updated_at: row.take()?,
    })
}
