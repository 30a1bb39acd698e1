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
    include_str!("schema/staged.sql"),
    include_str!("schema/tokens.sql"),
    include_str!("schema/uploads.sql"),
]];

pub const FORMAT_VERSION: i64 = VERSIONS.len() as i64;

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
