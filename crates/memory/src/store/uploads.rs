//! The progress of uploads, where every replica can see it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::jobs::Job;
use super::{Connection, Row};
use crate::{Result, values};

pub fn put(db: &dyn Connection, job: &Job, progress: &impl Serialize) -> Result<()> {
    db.execute(
        "INSERT INTO uploads (job, progress) VALUES (?1, ?2)
         ON CONFLICT (job) DO UPDATE SET progress = ?2",
        values![job.key, serde_json::to_string(progress)?],
    )?;
    Ok(())
}

/// `None` until the job has begun.
pub fn of<T: DeserializeOwned>(db: &dyn Connection, job: &Job) -> Result<Option<T>> {
    let sql = "SELECT progress FROM uploads WHERE job = ?1";
    Ok(db.rows(sql, values![job.key], Row::take_json)?.pop())
}
