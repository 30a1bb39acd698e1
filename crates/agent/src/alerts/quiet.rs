//! Closes an incident whose alerts have ended and stayed quiet. No fix is credited for that.

use jiff::{SignedDuration, Timestamp};
use precedent_core::{Field, Reporter, Status};
use precedent_memory::Bank;
use precedent_memory::entry::Key;
use precedent_memory::store::alerts::{self, Standing};
use precedent_memory::store::{Connection, incidents, jobs, log};

use crate::jobs::{Handler, Job, Setback};
use crate::{Agent, Author, Result};

pub const JOB_KIND: &str = "close_when_quiet";

/// Starts the quiet period again from `now`.
pub fn begin(
    db: &dyn Connection,
    bank: &Bank,
    incident: Key,
    now: Timestamp,
    period: SignedDuration,
) -> Result<()> {
    let Some(stored) = incidents::by_key(db, incident)? else { return Ok(()) };
    let id = &stored.incident.id;
    jobs::remove(db, bank, JOB_KIND, id)?;
    jobs::enqueue(db, bank, super::job(JOB_KIND, id, now + period), now)?;
    Ok(())
}

/// Runs when a quiet period is over.
pub struct Closer;

impl Handler for Closer {
    fn kind(&self) -> &'static str {
        JOB_KIND
    }

    fn run(&self, agent: &Agent, job: &Job, _: &str) -> Result<(), Setback> {
        Ok(agent.close_if_quiet(job)?)
    }
}

impl Agent {
    fn close_if_quiet(&self, job: &Job) -> Result<()> {
        let Some(bank) = self.memory.bank(&job.bank)? else { return Ok(()) };
        let author = Author { name: "quiet period".to_owned(), kind: Reporter::Probe };
        self.memory.store().write(|db| {
            // An alert that ended since the job was claimed has put a later job in its place.
            let current = jobs::named(db, &bank, JOB_KIND, &job.name)?;
            if current.is_some_and(|current| current.key == job.key)
                && let Some(key) = incidents::key_of(db, &bank, &job.name)?
                && let Standing::Ended { .. } = alerts::standing(db, key)?
            {
                self.close_alerted(db, &bank, &author, key)?;
            }
            Ok(())
        })
    }

    /// Closes it as of its alerts' last sign, unless a person has set its status.
    pub(super) fn close_alerted(
        &self,
        db: &dyn Connection,
        bank: &Bank,
        author: &Author,
        key: Key,
    ) -> Result<()> {
        let Some(mut stored) = incidents::by_key(db, key)? else { return Ok(()) };
        let incident = &mut stored.incident;
        // Marking the status as set also keeps an older export from opening it again.
        if incident.status == Status::Resolved || !incident.edited.insert(Field::Status) {
            return Ok(());
        }
        let (resolved_at, why) = match alerts::standing(db, key)? {
            Standing::Ended { at } => (Some(at), "its alerts ended and stayed quiet"),
            _ => (None, "its alerts fell silent, and later fired afresh"),
        };
        (incident.status, incident.resolved_at) = (Status::Resolved, resolved_at);
        incidents::put(db, bank, incident, &stored.indexed)?;
        Ok(log::append(db, bank, self.log_line(author, "resolve", Some(&incident.id), why))?)
    }
}
