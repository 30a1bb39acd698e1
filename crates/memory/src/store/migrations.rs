//! The format of the database, as the steps that build it. A released step never changes.

use super::Store;
use crate::{Error, Result};

/// The portable schema that each format version adds.
const VERSIONS: &[&[&str]] = &[&[
    include_str!("schema/banks.sql"),
    include_str!("schema/incidents.sql"),
    include_str!("schema/alerts.sql"),
    include_str!("schema/jobs.sql"),
    include_str!("schema/log.sql"),
    include_str!("schema/memories.sql"),
    include_str!("schema/staged.sql"),
    include_str!("schema/tokens.sql"),
    include_str!("schema/uploads.sql"),
]];

pub const FORMAT_VERSION: i64 = VERSIONS.len() as i64;

/// A table that every backend has.
pub(super) struct Table {
    pub name: &'static str,
    /// Its first column is a `SERIAL_KEY`.
    pub has_serial_key: bool,
    /// The place of the column that holds a bank's key.
    pub bank_column: Option<usize>,
}

/// The portable tables, each after those that it refers to. They are read off the schema, one
/// column a line, so that a backup cannot miss a new one.
pub(super) fn tables() -> impl Iterator<Item = Table> {
    let scripts = VERSIONS.iter().flat_map(|version| version.iter());
    scripts.flat_map(|sql| sql.split("CREATE TABLE ").skip(1)).filter_map(|definition| {
        let (name, rest) = definition.split_once(" (")?;
        let lines = rest.lines().map(str::trim).take_while(|line| !line.starts_with(')'));
        let columns: Vec<_> = lines.filter(|it| !it.is_empty() && !it.starts_with("--")).collect();
        let bank = if name == "banks" { "key " } else { "bank " };
        Some(Table {
            name,
            has_serial_key: columns.first()?.contains("SERIAL_KEY"),
            bank_column: columns.iter().position(|column| column.starts_with(bank)),
        })
    })
}

pub(super) fn apply(store: &Store) -> Result<()> {
    if store.read(|db| db.format_version())? == FORMAT_VERSION {
        return Ok(());
    }
    store.write(|db| {
        // Another process may have migrated while this one waited to write.
        let found = db.format_version()?;
        if found > FORMAT_VERSION {
            return Err(Error::NewerFormat { found, supported: FORMAT_VERSION });
        }
        (1..)
            .zip(VERSIONS)
            .filter(|(version, _)| *version > found)
            .try_for_each(|(version, schema)| db.migrate(version, schema))
    })
}
