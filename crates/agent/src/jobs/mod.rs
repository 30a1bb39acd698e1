//! The durable queue. A job runs at least once, in whichever process on the database is free.

#[cfg(test)]
mod tests;
mod workers;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use jiff::SignedDuration;
use precedent_core::BankName;
use precedent_memory::store::jobs::{self, Step};
pub use precedent_memory::store::jobs::{Job, NewJob, State};
pub(crate) use workers::Bell;
pub use workers::Workers;

use crate::{Agent, Error, Result};

/// How long a dead worker's job waits. A live worker keeps renewing its lease.
const LEASE: SignedDuration = SignedDuration::from_secs(15);
/// With pauses that double from two seconds, the last comes about an hour after the first.
const MAX_ATTEMPTS: usize = 12;
const KEPT_AFTER_ENDING: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Does the jobs of one kind.
pub trait Handler: Send + Sync {
    fn kind(&self) -> &'static str;

    /// It runs again if the process dies before the job is marked as completed.
    fn run(&self, agent: &Agent, job: &Job, payload: &str) -> Result<(), Setback>;
}

/// Why a job did not complete.
#[derive(Debug)]
pub enum Setback {
    /// Another attempt may do better.
    Passing(String),
    Final(String),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        match error {
            Error::Memory(cause) => Self::Passing(cause.to_string()),
            refusal => Self::Final(refusal.to_string()),
        }
    }
}

impl Agent {
    /// The job is on disk when this returns. False if the bank already had it.
    pub fn enqueue(&self, bank: &BankName, job: NewJob<'_>) -> Result<bool> {
        let bank = self.memory.bank_or_create(bank)?;
        let is_new = self.memory.store().write(|db| jobs::enqueue(db, &bank, job, self.now()))?;
        self.bell.ring();
        Ok(is_new)
    }

    /// Runs one due job of the handler's kind. False if there was none.
    pub fn run_due_job(&self, handler: &dyn Handler) -> Result<bool> {
        let Some((job, payload)) = self.claim(handler.kind())? else { return Ok(false) };
        let outcome = if job.attempts > MAX_ATTEMPTS {
            Err(Setback::Final("its worker stopped every time".to_owned()))
        } else {
            self.holding_lease(&job, || handler.run(self, &job, &payload))
        };
        let step = match &outcome {
            Ok(()) => Step::Complete,
            Err(Setback::Passing(error)) if job.attempts < MAX_ATTEMPTS => {
                Step::Retry { at: self.now() + SignedDuration::from_secs(1 << job.attempts), error }
            }
            Err(Setback::Passing(error) | Setback::Final(error)) => Step::Fail { error },
        };
        if outcome.is_err() {
            tracing::warn!(kind = handler.kind(), job = job.name, ?step, "a job did not complete");
        }
        self.advance(&job, step)?;
        Ok(true)
    }

    /// Looks before it writes, so that an idle worker never holds up a writer.
    fn claim(&self, kind: &str) -> Result<Option<(Job, String)>> {
        let store = self.memory.store();
        if store.read(|db| jobs::next_due(db, kind, self.now()))?.is_none() {
            return Ok(None);
        }
        Ok(store.write(|db| {
            let now = self.now();
            jobs::prune(db, kind, now - KEPT_AFTER_ENDING)?;
            jobs::claim(db, kind, now, now + LEASE)
        })?)
    }

    fn holding_lease<T>(&self, job: &Job, work: impl FnOnce() -> T) -> T {
        let (working, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                let pause = LEASE.unsigned_abs() / 3;
                while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    if let Err(error) = self.advance(job, Step::Renew { until: self.now() + LEASE })
                    {
                        tracing::warn!(%error, job = job.name, "a lease was not renewed");
                    }
                }
            });
            let _working = working;
            work()
        })
    }

    fn advance(&self, job: &Job, step: Step<'_>) -> Result<bool> {
        Ok(self.memory.store().write(|db| jobs::advance(db, job, step, self.now()))?)
    }
}
