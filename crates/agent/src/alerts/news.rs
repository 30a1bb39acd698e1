//! What a storm says that was not known, and which incident a new firing belongs to.
//!
//! Both go by the alerts' own times, so neither a repeat nor the order of arrival matters.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use precedent_core::Status;
use precedent_ingest::alert::{Alert, State, Storm};
use precedent_memory::Bank;
use precedent_memory::entry::Key;
use precedent_memory::store::alerts::{self, Firing, Standing};
use precedent_memory::store::{Connection, incidents};

use crate::Result;

/// Monitors repeat a firing alert every few hours. One that was not heard of for this long has
/// ended unreported, and must not swallow the next firing.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_hours(24);

/// Firings as they should now be stored, each beside its instance.
#[derive(Default)]
pub struct News<'a> {
    /// These have no incident yet.
    pub began: Vec<(&'a str, Firing)>,
    pub repeated: Vec<(&'a str, Firing)>,
    pub ended: Vec<(&'a str, Firing)>,
    /// The incident that these alerts are already known to be part of.
    pub incident: Option<Key>,
}

impl<'a> News<'a> {
    pub fn of(db: &dyn Connection, bank: &Bank, storm: &'a Storm, now: Timestamp) -> Result<Self> {
        let imported = unheard_incident(db, bank, &storm.lead().identity)?;
        let mut news = Self::default();
        for alert in storm.alerts() {
            let known = alerts::firing(db, bank, &alert.instance)?;
            news.incident = news.incident.or(known.and_then(|firing| firing.incident));
            match alert.state {
                State::Firing => news.note_firing(alert, known, now),
                State::Resolved { at } => news.note_end(alert, at, known, imported, now),
            }
        }
        news.incident = news.incident.or(imported);
        Ok(news)
    }

    pub fn first_start(&self) -> Option<Timestamp> {
        self.began.iter().map(|(_, firing)| firing.started_at).min()
    }

    /// The incidents in which an alert has just ended.
    pub fn calmer_incidents(&self) -> BTreeSet<Key> {
        self.ended.iter().filter_map(|(_, firing)| firing.incident).collect()
    }

    fn note_firing(&mut self, alert: &'a Alert, known: Option<Firing>, now: Timestamp) {
        let started_at = as_stored(alert.started_at.unwrap_or(now));
        match known.filter(|known| started_at <= known.started_at) {
            None => {
                let firing = Firing { incident: None, started_at, ended_at: None, heard_at: now };
                self.began.push((&alert.instance, firing));
            }
            Some(Firing { ended_at: Some(_), .. }) => {}
            Some(known) => self.repeated.push((&alert.instance, Firing { heard_at: now, ..known })),
        }
    }

    /// An end that comes before its firing is stored too, so that the firing opens nothing.
    fn note_end(
        &mut self,
        alert: &'a Alert,
        at: Option<Timestamp>,
        known: Option<Firing>,
        imported: Option<Key>,
        now: Timestamp,
    ) {
        let ended_at = at.unwrap_or(now);
        let start = alert.started_at.map(as_stored);
        let (incident, started_at) = match known {
            None => (imported, start.unwrap_or(ended_at)),
            Some(known) => {
                let is_of_an_earlier_firing = start.unwrap_or(ended_at) < known.started_at;
                let started_at = start.unwrap_or(known.started_at);
                let is_repeat = known.ended_at.is_some() && started_at == known.started_at;
                if is_of_an_earlier_firing || is_repeat {
                    return;
                }
                (known.incident, started_at)
            }
        };
        let firing = Firing { incident, started_at, ended_at: Some(ended_at), heard_at: now };
        self.ended.push((&alert.instance, firing));
    }
}

pub enum Home {
    Known(Key),
    /// It is a new incident. The one that it comes `after`, if any, is over.
    New {
        after: Option<Key>,
    },
}

impl Home {
    pub fn of(
        db: &dyn Connection,
        bank: &Bank,
        identity: &str,
        start: Timestamp,
        quiet_period: SignedDuration,
    ) -> Result<Self> {
        let key = alerts::latest_incident(db, bank, identity)?;
        let Some(latest) = key.map(|key| incidents::by_key(db, key)).transpose()?.flatten() else {
            return Ok(Self::New { after: None });
        };
        let incident = &latest.incident;
        let began = incident.started_at.unwrap_or(Timestamp::MIN);
        let (last_sign, grace) = match (incident.status, alerts::standing(db, latest.key)?) {
            (Status::Open, Standing::Ended { at }) => (at, quiet_period),
            (Status::Open, Standing::Firing { last_heard }) => (last_heard, LONGEST_SILENCE),
            (Status::Open, Standing::Unheard) => (began, LONGEST_SILENCE),
            (Status::Resolved, Standing::Ended { at }) => (at, SignedDuration::ZERO),
            (Status::Resolved, _) => (incident.resolved_at.unwrap_or(began), SignedDuration::ZERO),
        };
        let belongs = start.duration_since(last_sign.max(began)) <= grace;
        Ok(if belongs { Self::Known(latest.key) } else { Self::New { after: Some(latest.key) } })
    }
}

/// An imported incident has no firings on record, yet the end of its alert must close it.
fn unheard_incident(db: &dyn Connection, bank: &Bank, identity: &str) -> Result<Option<Key>> {
    let Some(key) = alerts::latest_incident(db, bank, identity)? else { return Ok(None) };
    Ok((alerts::standing(db, key)? == Standing::Unheard).then_some(key))
}

/// The store keeps microseconds. With its nanoseconds, a repeat would look like a later firing.
fn as_stored(time: Timestamp) -> Timestamp {
    Timestamp::from_microsecond(time.as_microsecond()).unwrap_or(time)
}
