//! The table of vectors that a reindexing has made and not yet put to use.

use super::packing::{pack, unpack};
use super::{Bank, Connection};
use crate::entry::{Key, Kind, Passage};
use crate::terms::Terms;
use crate::vector::Vector;
use crate::{Result, values};

/// The vectors of an incident or a fact, if they were made from what `digest` stands for.
pub fn get(db: &dyn Connection, kind: Kind, key: Key, digest: &str) -> Result<Option<Vec<Vector>>> {
    let (_, column) = owner(kind);
    let sql = format!("SELECT passages FROM staged WHERE {column} = ?1 AND digest = ?2");
    let Some(bytes) = db.value::<Vec<u8>>(&sql, values![key, digest])? else { return Ok(None) };
    Ok(unpack(&bytes)?.into_iter().map(|passage| passage.vector).collect())
}

/// Does nothing if the incident or fact has been forgotten meanwhile.
pub fn put(
    db: &dyn Connection,
    kind: Kind,
    key: Key,
    digest: &str,
    vectors: Vec<Vector>,
) -> Result<()> {
    let (table, column) = owner(kind);
    let bare = |vector| Passage { role: 0, terms: Terms::default(), vector: Some(vector) };
    let passages: Vec<_> = vectors.into_iter().map(bare).collect();
    let sql = format!(
        "INSERT INTO staged (bank, {column}, digest, passages)
         SELECT bank, key, ?2, ?3 FROM {table} WHERE key = ?1
         ON CONFLICT ({column}) DO UPDATE SET digest = ?2, passages = ?3"
    );
    db.execute(&sql, values![key, digest, pack(&passages)]).map(drop)
}

pub fn clear(db: &dyn Connection, bank: &Bank) -> Result<()> {
    db.execute("DELETE FROM staged WHERE bank = ?1", values![bank.key]).map(drop)
}

/// How many incidents and facts there are to index.
pub fn count_owners(db: &dyn Connection, bank: &Bank) -> Result<usize> {
    let sql = "SELECT (SELECT COUNT(*) FROM incidents WHERE bank = ?1)
                    + (SELECT COUNT(*) FROM facts WHERE bank = ?1 AND invalidated IS NULL)";
    Ok(db.value(sql, values![bank.key])?.unwrap_or_default())
}

fn owner(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Incidents => ("incidents", "incident"),
        Kind::Memories => ("facts", "fact"),
    }
}
