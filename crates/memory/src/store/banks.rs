//! The table of banks.

use precedent_core::BankName;

use super::{Connection, Row};
use crate::entry::{Key, Kind, Shelf};
use crate::{Error, Result, values};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bank {
    pub key: Key,
    pub name: BankName,
    /// The name of the embedder that made its vectors.
    pub embedder: String,
}

impl Bank {
    pub fn shelf(&self, kind: Kind) -> Shelf {
        Shelf { bank: self.key, kind }
    }
}

pub fn find(db: &dyn Connection, name: &BankName) -> Result<Option<Bank>> {
    let sql = "SELECT key, name, embedder FROM banks WHERE name = ?1";
    Ok(db.rows(sql, values![name.as_str()], read)?.pop())
}

pub fn all(db: &dyn Connection) -> Result<Vec<Bank>> {
    db.rows("SELECT key, name, embedder FROM banks ORDER BY name", &[], read)
}

/// Returns the bank that is already there, if another writer came first.
pub fn create(db: &dyn Connection, name: &BankName, embedder: &str) -> Result<Bank> {
    let sql = "INSERT INTO banks (name, embedder) VALUES (?1, ?2) ON CONFLICT DO NOTHING";
    db.execute(sql, values![name.as_str(), embedder])?;
    find(db, name)?.ok_or_else(|| Error::Corrupt(format!("the bank {name} was not created")))
}

fn read(row: &mut Row) -> Result<Bank> {
    let key = row.take()?;
    let name = BankName::try_from(row.take::<String>()?);
    Ok(Bank {
        key,
        name: name.map_err(|error| Error::Corrupt(error.to_string()))?,
        embedder: row.take()?,
    })
}
