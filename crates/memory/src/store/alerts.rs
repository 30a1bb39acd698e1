//! What alerts have said, and which incidents they opened.

use jiff::Timestamp;
use precedent_core::AlertOrigin;

use super::{Bank, Connection};
use crate::entry::Key;
use crate::{Result, values};

/// The latest firing of one instance of an alert.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Firing {
    pub incident: Option<Key>,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    pub heard_at: Timestamp,
}

/// Where an incident's alerts stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// None has been heard of here: the incident was imported.
    Unheard,
    Firing {
        last_heard: Timestamp,
    },
    Ended {
        at: Timestamp,
    },
}

pub(super) fn remember_origin(
    db: &dyn Connection,
    bank: &Bank,
    incident: Key,
    origin: &AlertOrigin,
) -> Result<()> {
    let sql = "INSERT INTO alert_origins (incident, bank, identity, started_at)
               VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO NOTHING";
    let identity = origin.identity.as_str();
    db.execute(sql, values![incident, bank.key, identity, origin.started_at]).map(drop)
}

/// The latest incident that an alert with this identity opened.
pub fn latest_incident(db: &dyn Connection, bank: &Bank, identity: &str) -> Result<Option<Key>> {
    let sql = "SELECT incident FROM alert_origins WHERE bank = ?1 AND identity = ?2
               ORDER BY started_at DESC, incident DESC LIMIT 1";
    db.value(sql, values![bank.key, identity])
}

pub fn firing(db: &dyn Connection, bank: &Bank, instance: &str) -> Result<Option<Firing>> {
    let sql = "SELECT incident, started_at, ended_at, heard_at FROM firings
               WHERE bank = ?1 AND instance = ?2";
    let mut found = db.rows(sql, values![bank.key, instance], |row| {
        Ok(Firing {
            incident: row.take()?,
            started_at: row.take()?,
            ended_at: row.take()?,
            heard_at: row.take()?,
        })
    })?;
    Ok(found.pop())
}

pub fn put_firing(db: &dyn Connection, bank: &Bank, instance: &str, firing: Firing) -> Result<()> {
    let Firing { incident, started_at, ended_at, heard_at } = firing;
    db.execute(
        "INSERT INTO firings (bank, instance, incident, started_at, ended_at, heard_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT (bank, instance) DO UPDATE SET
             incident = ?3, started_at = ?4, ended_at = ?5, heard_at = ?6",
        values![bank.key, instance, incident, started_at, ended_at, heard_at],
    )?;
    Ok(())
}

pub fn standing(db: &dyn Connection, incident: Key) -> Result<Standing> {
    let sql = "SELECT MAX(CASE WHEN ended_at IS NULL THEN heard_at END), MAX(ended_at)
               FROM firings WHERE incident = ?1";
    let times = db.rows(sql, values![incident], |row| Ok((row.take()?, row.take()?)))?.pop();
    Ok(match times {
        Some((Some(last_heard), _)) => Standing::Firing { last_heard },
        Some((None, Some(at))) => Standing::Ended { at },
        _ => Standing::Unheard,
    })
}

/// False if it was spent already.
pub fn spend_signature(
    db: &dyn Connection,
    digest: &str,
    now: Timestamp,
    expires_at: Timestamp,
) -> Result<bool> {
    db.execute("DELETE FROM spent_signatures WHERE expires_at < ?1", values![now])?;
    let sql = "INSERT INTO spent_signatures (digest, expires_at) VALUES (?1, ?2)
               ON CONFLICT DO NOTHING";
    Ok(db.execute(sql, values![digest, expires_at])? > 0)
}
