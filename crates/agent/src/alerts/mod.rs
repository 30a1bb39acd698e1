//! Alerts open incidents, and close them again once they have ended and stayed quiet.
//!
//! All that a storm changes is one transaction, so a delivery is on disk when it is acknowledged,
//! and two replicas that are given it open one incident and queue one brief.

mod news;
mod quiet;
#[cfg(test)]
mod tests;

use jiff::{SignedDuration, Timestamp};
use precedent_core::digest::digest;
use precedent_core::{AlertOrigin, BankName, Field, Incident, Situation, Status};
use precedent_ingest::alert::Storm;
use precedent_memory::entry::Key;
use precedent_memory::store::alerts::{self, Firing};
use precedent_memory::store::jobs::{self, NewJob};
use precedent_memory::store::{Connection, incidents, log};
use precedent_memory::{Absorbed, Bank, Prepared};
use serde::Serialize;
use utoipa::ToSchema;

use news::{Home, News};
pub use quiet::Closer;

use crate::advise::understand;
use crate::{Agent, Author, Result};

const ID_DIGITS: usize = 6;

/// A kind of address that briefs go out to. Each is a kind of job, named by its incident's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outlet {
    Slack,
    Webhook,
}

impl Outlet {
    pub const ALL: [Self; 2] = [Self::Slack, Self::Webhook];

    pub fn job_kind(self) -> &'static str {
        match self {
            Self::Slack => "brief_to_slack",
            Self::Webhook => "brief_to_webhook",
        }
    }
}

/// How a bank's alerts are handled.
#[derive(Debug, Clone)]
pub struct Policy {
    /// How long an incident stays open after its alerts end, in case they fire again.
    pub quiet_period: SignedDuration,
    pub outlets: Vec<Outlet>,
}

/// What became of one storm.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Receipt {
    /// Absent when it ended before it was heard of, or its incident was forgotten.
    pub incident: Option<String>,
    pub opened: bool,
}

impl Agent {
    pub fn receive(
        &self,
        bank: &BankName,
        author: &Author,
        storm: &Storm,
        policy: &Policy,
    ) -> Result<Receipt> {
        let bank = self.memory.bank_or_create(bank)?;
        let situation = understand(storm.situation())?;
        let now = self.now();
        let arrival = Arrival { agent: self, bank: &bank, author, storm, situation, policy, now };
        let prepared = arrival.rehearse()?;
        let receipt = self.memory.store().write(|db| arrival.store(db, &prepared))?;
        if receipt.opened {
            self.bell.ring();
        }
        Ok(receipt)
    }

    /// False if `signature` was already spent, on any replica. It is kept for `validity`.
    pub fn spend_signature(&self, signature: &[u8], validity: SignedDuration) -> Result<bool> {
        let (digest, now) = (digest(&[&hex::encode(signature)]), self.now());
        Ok(self
            .memory
            .store()
            .write(|db| alerts::spend_signature(db, &digest, now, now + validity))?)
    }
}

/// Drops whatever is queued for an incident that is being forgotten.
pub(crate) fn drop_jobs(db: &dyn Connection, bank: &Bank, id: &str) -> Result<()> {
    let mut kinds = Outlet::ALL.map(Outlet::job_kind).into_iter().chain([quiet::JOB_KIND]);
    Ok(kinds.try_for_each(|kind| jobs::remove(db, bank, kind, id))?)
}

/// One storm on its way into a bank.
struct Arrival<'a> {
    agent: &'a Agent,
    bank: &'a Bank,
    author: &'a Author,
    storm: &'a Storm,
    situation: Situation,
    policy: &'a Policy,
    now: Timestamp,
}

impl Arrival<'_> {
    /// Embeds before the write begins, and only if an incident is likely to open.
    fn rehearse(&self) -> Result<Prepared> {
        let memory = &self.agent.memory;
        let opening = memory.store().read(|db| -> Result<_> {
            let Some(start) = News::of(db, self.bank, self.storm, self.now)?.first_start() else {
                return Ok(None);
            };
            Ok(matches!(self.home(db, start)?, Home::New { .. }).then_some(start))
        })?;
        let prepared = opening.map(|start| memory.prepare(self.bank, &self.incident(start)));
        Ok(prepared.transpose()?.unwrap_or_default())
    }

    fn store(&self, db: &dyn Connection, prepared: &Prepared) -> Result<Receipt> {
        let news = News::of(db, self.bank, self.storm, self.now)?;
        for (instance, firing) in news.ended.iter().chain(&news.repeated) {
            alerts::put_firing(db, self.bank, instance, *firing)?;
        }
        let (mut incident, mut opened) = (news.incident, false);
        if let Some(start) = news.first_start() {
            incident = match self.home(db, start)? {
                Home::Known(key) => Some(key),
                Home::New { after } => {
                    if let Some(earlier) = after {
                        self.agent.close_alerted(db, self.bank, self.author, earlier)?;
                    }
                    let key = self.open(db, start, prepared)?;
                    opened = key.is_some();
                    key
                }
            };
        }
        for (instance, firing) in &news.began {
            alerts::put_firing(db, self.bank, instance, Firing { incident, ..*firing })?;
        }
        for calmer in news.calmer_incidents() {
            quiet::begin(db, self.bank, calmer, self.now, self.policy.quiet_period)?;
        }
        let stored = incident.map(|key| incidents::by_key(db, key)).transpose()?.flatten();
        Ok(Receipt { incident: stored.map(|stored| stored.incident.id), opened })
    }

    fn home(&self, db: &dyn Connection, start: Timestamp) -> Result<Home> {
        Home::of(db, self.bank, &self.storm.lead().identity, start, self.policy.quiet_period)
    }

    /// `None` if this very incident was forgotten.
    fn open(
        &self,
        db: &dyn Connection,
        start: Timestamp,
        prepared: &Prepared,
    ) -> Result<Option<Key>> {
        let added = self.agent.memory.add(db, self.bank, &self.incident(start), prepared)?;
        let Some(id) = added.id() else { return Ok(None) };
        if matches!(added, Absorbed::Added(_)) {
            log::append(db, self.bank, self.agent.log_line(self.author, "open", Some(id), ""))?;
            for outlet in &self.policy.outlets {
                jobs::enqueue(db, self.bank, job(outlet.job_kind(), id, self.now), self.now)?;
            }
        }
        Ok(incidents::key_of(db, self.bank, id)?)
    }

    fn incident(&self, start: Timestamp) -> Incident {
        let (lead, situation) = (self.storm.lead(), self.situation.clone());
        let name = digest(&[&lead.identity, &start.to_string()]);
        let mut incident = Incident {
            id: format!("inc-{}", &name[..ID_DIGITS]),
            title: Some(lead.name.clone()),
            started_at: Some(start),
            service: situation.service,
            severity: situation.severity,
            symptoms: Some(situation.symptoms),
            environment: situation.environment,
            status: Status::Open,
            source: lead.link.clone(),
            from_alert: Some(AlertOrigin { identity: lead.identity.clone(), started_at: start }),
            edited: [Field::StartedAt].into(),
            ..Incident::default()
        };
        incident.sanitize();
        incident
    }
}

/// A job holds only its incident's id, so it has no words to leak or to erase.
fn job<'a>(kind: &'a str, incident: &'a str, due_at: Timestamp) -> NewJob<'a> {
    NewJob { kind, name: incident, owner: None, payload: String::new(), due_at }
}
