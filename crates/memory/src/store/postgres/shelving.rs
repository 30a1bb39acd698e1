//! Puts entries into PostgreSQL's indexes, and takes them out.

use std::collections::BTreeSet;

use jiff::Timestamp;
use postgres::types::Type;

use super::transaction::{Transaction, storable};
use crate::Result;
use crate::entry::{Entry, Key, Shelf};
use crate::store::packing::{pack, unpack};
use crate::terms::Term;
use crate::vector::Vector;

/// A shelf this large gets an HNSW index of its own. A smaller one is scanned exactly, so no
/// neighbour in another bank can crowd its results out.
const GRAPH_FROM_ENTRIES: i64 = 2000;
/// A `tsvector` holds at most a megabyte.
const MOST_LEXEMES: usize = 40_000;

/// A term as PostgreSQL's text search holds it. The shelf is part of it, so that a posting list
/// never mixes banks.
pub(super) fn lexeme(shelf: Shelf, term: Term) -> String {
    format!("{:x}s{}t{term:x}", shelf.bank, shelf.kind as i64)
}

/// The SQL condition for one shelf's rows. It is literal so that a partial index can match it.
pub(super) fn on_shelf(shelf: Shelf) -> String {
    format!("bank = {} AND kind = {}", shelf.bank, shelf.kind as i64)
}

/// pgvector's text form. Half precision holds every 8-bit value exactly.
pub(super) fn literal(vector: &Vector) -> String {
    format!("{:?}", vector.values())
}

/// Selects what [`read`] reads.
pub(super) const ENTRIES: &str = "SELECT key, at, labels, passages FROM entries";

pub(super) fn read(row: &postgres::Row) -> Result<Entry> {
    let at: Option<i64> = row.try_get(1)?;
    Ok(Entry {
        key: row.try_get(0)?,
        at: at.and_then(|at| Timestamp::from_microsecond(at).ok()),
        labels: row.try_get(2)?,
        passages: unpack(row.try_get(3)?)?,
    })
}

pub(super) fn add(db: &Transaction<'_>, shelf: Shelf, entry: &Entry) -> Result<()> {
    let vectors: Vec<_> = entry.passages.iter().filter_map(|part| part.vector.as_ref()).collect();
    let terms = entry.passages.iter().flat_map(|passage| passage.terms.iter());
    let terms: BTreeSet<_> = terms.map(|(term, _)| term).collect();
    let lexemes: Vec<_> = terms.iter().take(MOST_LEXEMES).map(|t| lexeme(shelf, *t)).collect();
    let totals = db.native(
        "WITH entry AS (
             INSERT INTO entries VALUES ($1, $2, $3, $4, $5, $6, array_to_tsvector($7), $8)
         ), embedded AS (
             INSERT INTO vectors SELECT $1, $2, $3, unnest($9)::halfvec
         ), counted AS (
             INSERT INTO lexemes SELECT unnest($7), $1, 1
             ON CONFLICT (lexeme) DO UPDATE SET entries = lexemes.entries + 1
         )
         INSERT INTO shelves VALUES ($1, $2, 1, $5) ON CONFLICT (bank, kind)
         DO UPDATE SET entries = shelves.entries + 1, length = shelves.length + $5
         RETURNING entries, graph",
        &[
            (&shelf.bank, Type::INT8),
            (&(shelf.kind as i64), Type::INT8),
            (&entry.key, Type::INT8),
            (&entry.at.map(Timestamp::as_microsecond), Type::INT8),
            (&i64::from(entry.length()), Type::INT8),
            (&entry.labels.iter().map(|it| storable(it)).collect::<Vec<_>>(), Type::TEXT_ARRAY),
            (&lexemes, Type::TEXT_ARRAY),
            (&pack(&entry.passages), Type::BYTEA),
            (&vectors.iter().map(|it| literal(it)).collect::<Vec<_>>(), Type::TEXT_ARRAY),
        ],
    )?;
    let Some((totals, vector)) = totals.first().zip(vectors.first()) else { return Ok(()) };
    let (entries, graph): (i64, i64) = (totals.try_get(0)?, totals.try_get(1)?);
    let dimensions = vector.values().len() as i64;
    if entries >= GRAPH_FROM_ENTRIES && graph != dimensions {
        build_graph(db, shelf, dimensions)?;
    }
    Ok(())
}

fn build_graph(db: &Transaction<'_>, shelf: Shelf, dimensions: i64) -> Result<()> {
    let name = format!("vectors_{}_{}_{dimensions}", shelf.bank, shelf.kind as i64);
    let shelf = on_shelf(shelf);
    db.script(&format!(
        "CREATE INDEX IF NOT EXISTS {name} ON vectors
         USING hnsw ((embedding::halfvec({dimensions})) halfvec_cosine_ops)
         WHERE {shelf} AND vector_dims(embedding) = {dimensions};
         UPDATE shelves SET graph = {dimensions} WHERE {shelf}"
    ))
}

pub(super) fn remove(db: &Transaction<'_>, shelf: Shelf, key: Key) -> Result<()> {
    let shelf = on_shelf(shelf);
    let sql = format!(
        "DELETE FROM entries WHERE {shelf} AND key = $1 RETURNING length, tsvector_to_array(words)"
    );
    let Some(removed) = db.native(&sql, &[(&key, Type::INT8)])?.pop() else { return Ok(()) };
    let (length, lexemes): (i64, Vec<&str>) = (removed.try_get(0)?, removed.try_get(1)?);
    let sql = format!(
        "WITH last AS (DELETE FROM lexemes WHERE lexeme = ANY($2) AND entries = 1),
              others AS (UPDATE lexemes SET entries = entries - 1 WHERE lexeme = ANY($2) AND entries > 1)
         UPDATE shelves SET entries = entries - 1, length = length - $1 WHERE {shelf}"
    );
    db.native(&sql, &[(&length, Type::INT8), (&lexemes, Type::TEXT_ARRAY)]).map(drop)
}
