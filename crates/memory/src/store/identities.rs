//! The digests by which stored and forgotten incidents are known again.

use precedent_core::reimport::Identity;

use super::{Bank, Connection, Row};
use crate::entry::Key;
use crate::{Result, values};

/// Thousands of files can share a clue, such as the name `index.md`. Only the newest are compared.
const MAX_SUSPECTS: usize = 50;

pub fn remember(db: &dyn Connection, bank: &Bank, key: Key, identity: &Identity) -> Result<()> {
    let sql = "INSERT INTO identities (bank, digest, incident) VALUES (?1, ?2, ?3)
               ON CONFLICT DO NOTHING";
    for digest in identity.digests() {
        db.execute(sql, values![bank.key, digest, key])?;
    }
    Ok(())
}

/// The stored incidents that have had `digest`, newest first.
pub fn holders(db: &dyn Connection, bank: &Bank, digest: &str) -> Result<Vec<Key>> {
    let sql = "SELECT incident FROM identities
               WHERE bank = ?1 AND digest = ?2 AND incident IS NOT NULL
               ORDER BY incident DESC LIMIT ?3";
    db.rows(sql, values![bank.key, digest, MAX_SUSPECTS], Row::take)
}

pub fn is_forgotten(db: &dyn Connection, bank: &Bank, identity: &Identity) -> Result<bool> {
    let sql = "SELECT bank FROM identities
               WHERE bank = ?1 AND digest IN (?2, ?3, ?4, ?5) AND incident IS NULL LIMIT 1";
    let [first, second, third] = identity.traces.each_ref().map(Option::as_deref);
    let parameters = values![bank.key, identity.content.as_str(), first, second, third];
    Ok(db.value::<Key>(sql, parameters)?.is_some())
}
