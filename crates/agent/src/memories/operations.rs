//! Retaining later: the items are on disk at once, and a worker reads and embeds them.

use std::collections::HashSet;

use precedent_core::memories::{Customer, Reach};
use precedent_memory::Bank;
use precedent_memory::store::Connection;
use precedent_memory::store::jobs::{self, Job, NewJob, State, Step};
use precedent_memory::store::operations::{self, KIND};

use super::item::{Admitted, new_id};
use super::{Item, Listed, Memories, Page};
use crate::jobs::{Handler, Setback};
use crate::{Agent, Error, Result};

const MAX_ID_BYTES: usize = 128;

#[derive(Debug, Clone, PartialEq)]
pub struct Operation {
    pub id: String,
    pub items: usize,
    /// It is completed in the transaction that makes its items searchable.
    pub job: Job,
}

impl Memories<'_> {
    /// Returns the operation's id. Giving an id again queues nothing.
    pub fn retain_later(&self, items: Vec<Item>, id: Option<String>) -> Result<String> {
        let id = id.unwrap_or_else(new_id);
        let name = self.job_name(&id).filter(|_| is_plain(&id)).ok_or_else(|| {
            Error::invalid(
                "operation_id",
                "it must be a UUID, or other letters, digits and hyphens",
            )
        })?;
        let admitted = self.admit(items)?;
        let (bank, now) = (self.agent.memory.bank_or_create(self.name)?, self.agent.now());
        let owner = self.reach.customer().map(Customer::as_str);
        let new =
            NewJob { kind: KIND, name: &name, owner, payload: json(self.reach)?, due_at: now };
        self.write(|db| {
            let is_new = jobs::enqueue(db, &bank, new, now)?;
            let Some(job) = jobs::named(db, &bank, KIND, &name)?.filter(|_| is_new) else {
                return Ok(());
            };
            admitted.iter().try_for_each(|item| {
                Ok(operations::add_item(db, &job, item.origin.owner.as_ref(), json(item)?)?)
            })
        })?;
        self.agent.bell.ring();
        Ok(id)
    }

    pub fn operation(&self, id: &str) -> Result<Option<Operation>> {
        let Some(name) = self.job_name(id) else { return Ok(None) };
        self.read(|db, bank| {
            jobs::named(db, bank, KIND, &name)?.map(|job| self.describe(db, job)).transpose()
        })
    }

    /// Newest first.
    pub fn operations(&self, state: Option<State>, page: Page) -> Result<Listed<Operation>> {
        self.read(|db, bank| {
            let jobs = operations::list(db, bank, self.reach, state, page)?;
            Ok(Listed {
                items: jobs
                    .into_iter()
                    .map(|job| self.describe(db, job))
                    .collect::<Result<_, _>>()?,
                total: operations::count(db, bank, self.reach, state)?,
            })
        })
    }

    pub fn cancel_operation(&self, id: &str) -> Result<()> {
        let job = self.job(id)?;
        self.write(|db| {
            if !jobs::cancel(db, &job, self.agent.now())? {
                return Err(Error::invalid("operation", "only a pending one can be cancelled"));
            }
            Ok(operations::release_items(db, &job).map(drop)?)
        })
    }

    pub fn retry_operation(&self, id: &str) -> Result<()> {
        let job = self.job(id)?;
        let is_queued = self.write(|db| Ok(jobs::revive(db, &job, self.agent.now())?))?;
        is_queued
            .then_some(())
            .ok_or_else(|| Error::invalid("operation", "only a failed one can be retried"))
    }

    fn job(&self, id: &str) -> Result<Job> {
        let found = self.operation(id)?.map(|operation| operation.job);
        found.ok_or_else(|| Error::NotFound(format!("operation {id}")))
    }

    /// Each customer has their own ids.
    fn job_name(&self, id: &str) -> Option<String> {
        match self.reach {
            Reach::Bank => Some(id.to_owned()),
            Reach::Customer(customer) => is_plain(id).then(|| format!("{id}@{customer}")),
        }
    }

    fn describe(&self, db: &dyn Connection, job: Job) -> precedent_memory::Result<Operation> {
        let own = job.name.split_once('@').filter(|_| self.reach.customer().is_some());
        let id = own.map_or(job.name.as_str(), |(id, _)| id).to_owned();
        Ok(Operation { id, items: operations::count_items(db, &job)?, job })
    }

    /// An item whose customer was forgotten while it was being embedded is dropped.
    fn complete(&self, bank: &Bank, job: &Job) -> Result<()> {
        let waiting = self.read(|db, _| operations::waiting_items(db, job))?;
        let items: Vec<Admitted> =
            waiting.iter().map(|(_, item)| parse(item)).collect::<Result<_>>()?;
        let prepared = self.prepare(bank, items)?;
        self.write(|db| {
            if !jobs::advance(db, job, Step::Complete, self.agent.now())? {
                return Ok(());
            }
            let wanted: HashSet<_> = operations::release_items(db, job)?.into_iter().collect();
            let pairs = waiting.iter().zip(prepared).filter(|((key, _), _)| wanted.contains(key));
            self.keep(db, bank, pairs.map(|(_, item)| item).collect())
        })
    }
}

/// Does what [`Memories::retain_later`] queued.
pub struct QueuedRetains;

impl Handler for QueuedRetains {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn run(&self, agent: &Agent, job: &Job, payload: &str) -> Result<(), Setback> {
        let reach = parse(payload)?;
        let memories = agent.memories(&job.bank, &reach);
        Ok(memories.complete(&memories.bank()?, job)?)
    }
}

fn is_plain(id: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&id.len())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(precedent_memory::Error::from)?)
}

fn parse<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    Ok(serde_json::from_str(json).map_err(precedent_memory::Error::from)?)
}
