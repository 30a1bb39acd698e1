//! The table of banks.

use precedent_core::BankName;

use super::{Connection, Row};
use crate::embed::Calibration;
use crate::entry::{Entry, Key, Kind, Shelf};
use crate::{Error, Result, values};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bank {
    pub key: Key,
    pub name: BankName,
    /// The name of the embedder that made its vectors.
    pub embedder: String,
    /// Absent for the built-in embedder.
    pub calibration: Option<Calibration>,
}

impl Bank {
    pub fn shelf(&self, kind: Kind) -> Shelf {
        Shelf { bank: self.key, kind }
    }

    /// Adds an entry to the index, unless its vectors are those of an embedder that has gone.
    pub(crate) fn put_entry(&self, db: &dyn Connection, kind: Kind, entry: &Entry) -> Result<()> {
        self.confirm(db)?;
        db.put_entry(self.shelf(kind), entry)
    }

    /// Fails if the bank has got another embedder since this was read.
    pub(crate) fn confirm(&self, db: &dyn Connection) -> Result<()> {
        let has_moved = find(db, &self.name)?.is_some_and(|now| now != *self);
        if has_moved { Err(Error::Reindexed(self.name.clone())) } else { Ok(()) }
    }
}

pub fn find(db: &dyn Connection, name: &BankName) -> Result<Option<Bank>> {
    let sql = "SELECT key, name, embedder, calibration FROM banks WHERE name = ?1";
    Ok(db.rows(sql, values![name.as_str()], read)?.pop())
}

pub fn all(db: &dyn Connection) -> Result<Vec<Bank>> {
    db.rows("SELECT key, name, embedder, calibration FROM banks ORDER BY name", &[], read)
}

/// Returns the bank that is already there, if another writer came first.
pub fn create(
    db: &dyn Connection,
    name: &BankName,
    embedder: &str,
    calibration: Option<Calibration>,
) -> Result<Bank> {
    let sql = "INSERT INTO banks (name, embedder, calibration) VALUES (?1, ?2, ?3)
               ON CONFLICT DO NOTHING";
    db.execute(sql, values![name.as_str(), embedder, as_json(calibration)?])?;
    find(db, name)?.ok_or_else(|| Error::Corrupt(format!("the bank {name} was not created")))
}

pub(crate) fn set_embedder(db: &dyn Connection, bank: &Bank) -> Result<()> {
    let sql = "UPDATE banks SET embedder = ?2, calibration = ?3 WHERE key = ?1";
    db.execute(sql, values![bank.key, bank.embedder.as_str(), as_json(bank.calibration)?]).map(drop)
}

fn as_json(calibration: Option<Calibration>) -> Result<Option<String>> {
    Ok(calibration.as_ref().map(serde_json::to_string).transpose()?)
}

/// Everything in the bank goes with it.
pub fn delete(db: &dyn Connection, bank: &Bank) -> Result<()> {
    db.execute("DELETE FROM banks WHERE key = ?1", values![bank.key]).map(drop)
}

fn read(row: &mut Row) -> Result<Bank> {
    let key = row.take()?;
    let name = BankName::try_from(row.take::<String>()?);
    Ok(Bank {
        key,
        name: name.map_err(|error| Error::Corrupt(error.to_string()))?,
        embedder: row.take()?,
        calibration: row
            .take::<Option<String>>()?
            .as_deref()
            .map(serde_json::from_str)
            .transpose()?,
    })
}
