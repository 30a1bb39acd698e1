//! The tables behind the index.

use jiff::Timestamp;
use rusqlite::types::ValueRef;

use super::transaction::Transaction;
use crate::entry::{Entry, Key, Shelf};
use crate::store::Connection;
use crate::store::index::Index;
use crate::store::index::summary::{Summary, labels};
use crate::store::packing::{pack, unpack};
use crate::{Error, Result, values};

const WHOLE: &str = "SELECT key, at, labels, packed FROM entries JOIN passages USING (revision)
                     WHERE bank = ?1 AND kind = ?2";

impl Transaction<'_> {
    pub fn latest_revision(&self, shelf: Shelf) -> Result<i64> {
        let sql = "SELECT COALESCE(MAX(revision), 0) FROM entries WHERE bank = ?1 AND kind = ?2";
        let db: &dyn Connection = self;
        Ok(db.value(sql, values![shelf.bank, shelf.kind as i64])?.unwrap_or_default())
    }

    /// Makes in `index` each change to `shelf` after the revision `seen`.
    pub fn replay(&self, shelf: Shelf, seen: i64, index: &mut Index) -> Result<()> {
        let mut statement = self.connection().prepare_cached(
            "SELECT key, at, labels, terms, sketches FROM entries
             WHERE bank = ?1 AND kind = ?2 AND revision > ?3 ORDER BY revision",
        )?;
        let mut rows = statement.query([shelf.bank, shelf.kind as i64, seen])?;
        while let Some(row) = rows.next()? {
            match (blob(row, 2)?, blob(row, 3)?, blob(row, 4)?) {
                (Some(labels), Some(terms), Some(sketches)) => {
                    index.put(&Summary { key: row.get(0)?, at: at(row)?, labels, terms, sketches });
                }
                _ => index.remove(row.get(0)?),
            }
        }
        Ok(())
    }

    pub fn entry(&self, shelf: Shelf, key: Key) -> Result<Entry> {
        let mut statement = self.connection().prepare_cached(&format!("{WHOLE} AND key = ?3"))?;
        let found = statement.query_and_then([shelf.bank, shelf.kind as i64, key], whole)?.next();
        found.ok_or_else(|| Error::Corrupt("an entry has no passages".to_owned()))?
    }

    pub fn each_entry(
        &self,
        shelf: Shelf,
        mut take: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.connection().prepare(&format!("{WHOLE} ORDER BY revision"))?;
        let mut entries = statement.query_and_then([shelf.bank, shelf.kind as i64], whole)?;
        entries.try_for_each(|entry| take(entry?))
    }

    pub fn write_entry(&self, shelf: Shelf, entry: &Entry) -> Result<()> {
        let Summary { key, at, labels, terms, sketches } = Summary::of(entry);
        self.execute(
            "REPLACE INTO entries (bank, kind, key, at, labels, terms, sketches)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
            values![shelf.bank, shelf.kind as i64, key, at, labels, terms, sketches],
        )?;
        let sql = "INSERT INTO passages (revision, packed) VALUES (last_insert_rowid(), ?1)";
        self.execute(sql, values![pack(&entry.passages)]).map(drop)
    }
}

fn whole(row: &rusqlite::Row<'_>) -> Result<Entry> {
    let labels = labels(blob(row, 2)?.unwrap_or_default());
    Ok(Entry {
        key: row.get(0)?,
        at: at(row)?,
        labels: labels.map(|label| String::from_utf8_lossy(label).into_owned()).collect(),
        passages: unpack(blob(row, 3)?.unwrap_or_default())?,
    })
}

fn at(row: &rusqlite::Row<'_>) -> Result<Option<Timestamp>> {
    Ok(row.get::<_, Option<i64>>(1)?.and_then(|time| Timestamp::from_microsecond(time).ok()))
}

fn blob<'a>(row: &'a rusqlite::Row<'_>, column: usize) -> Result<Option<&'a [u8]>> {
    match row.get_ref(column)? {
        ValueRef::Blob(bytes) => Ok(Some(bytes)),
        ValueRef::Null => Ok(None),
        _ => Err(Error::Corrupt("an entry is not in bytes".to_owned())),
    }
}
