//! Who changed what, and when.

use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Bank, Connection};
use crate::{Result, values};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct LogLine {
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    pub author: String,
    /// One word, such as `record` or `override`.
    pub event: String,
    /// The id of what was changed.
    pub subject: Option<String>,
    pub detail: String,
}

pub fn append(db: &dyn Connection, bank: &Bank, line: LogLine) -> Result<()> {
    db.execute(
        "INSERT INTO log (bank, at, author, event, subject, detail)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        values![bank.key, line.at, line.author, line.event, line.subject, line.detail],
    )?;
    Ok(())
}

/// The latest lines, newest first, about `subject` or else about anything.
pub fn latest(
    db: &dyn Connection,
    bank: &Bank,
    subject: Option<&str>,
    limit: usize,
) -> Result<Vec<LogLine>> {
    db.rows(
        "SELECT at, author, event, subject, detail FROM log
         WHERE bank = ?1 AND (subject = ?2 OR ?2 IS NULL) ORDER BY key DESC LIMIT ?3",
        values![bank.key, subject, limit],
        |row| {
            Ok(LogLine {
                at: row.take()?,
                author: row.take()?,
                event: row.take()?,
                subject: row.take()?,
                detail: row.take()?,
            })
        },
    )
}

/// Keeps who did what to `subject`, and drops the words that they used.
pub fn blank(db: &dyn Connection, bank: &Bank, subject: &str) -> Result<()> {
    let sql = "UPDATE log SET detail = '' WHERE bank = ?1 AND subject = ?2";
    db.execute(sql, values![bank.key, subject])?;
    Ok(())
}
