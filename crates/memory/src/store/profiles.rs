//! How a bank describes itself.

use serde::{Deserialize, Serialize};

use super::{Bank, Connection, Row};
use crate::{Result, values};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: Option<String>,
    /// What the bank is for. A language model is told it when it reflects.
    pub mission: Option<String>,
    /// What matters when a language model reads facts from a text.
    pub retain_mission: Option<String>,
    /// Traits from 1 to 5, which colour a language model's reflections.
    pub skepticism: Option<u8>,
    pub literalism: Option<u8>,
    pub empathy: Option<u8>,
}

pub fn of(db: &dyn Connection, bank: &Bank) -> Result<Profile> {
    let sql = "SELECT profile FROM profiles WHERE bank = ?1";
    Ok(db.rows(sql, values![bank.key], Row::take_json)?.pop().unwrap_or_default())
}

pub fn put(db: &dyn Connection, bank: &Bank, profile: &Profile) -> Result<()> {
    db.execute(
        "INSERT INTO profiles (bank, profile) VALUES (?1, ?2)
         ON CONFLICT (bank) DO UPDATE SET profile = ?2",
        values![bank.key, serde_json::to_string(profile)?],
    )?;
    Ok(())
}
