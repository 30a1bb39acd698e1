//! An import that runs in the background, survives a crash, and tells any replica how far it is.

use precedent_core::BankName;
use precedent_memory::store::{jobs, uploads};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::files::Haul;
use crate::import::ImportReport;
use crate::jobs::{Handler, Job, NewJob, Setback, State};
use crate::{Agent, Author, Error, Result};

const KIND: &str = "upload";

#[derive(Debug, Serialize, ToSchema)]
pub struct Upload {
    pub id: String,
    #[serde(flatten)]
    pub progress: Progress,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Progress {
    Waiting,
    Importing { done: usize, total: usize },
    Done { report: ImportReport },
    Failed { cause: String },
}

/// Does the importing, in a server's workers.
pub struct Importer;

/// The files are read already, so no secret in them reaches the queue.
#[derive(Serialize, Deserialize)]
struct Payload {
    author: Author,
    haul: Haul,
}

impl Agent {
    pub fn upload(&self, bank: &BankName, author: &Author, haul: Haul) -> Result<Upload> {
        let id = hex::encode(rand::random::<[u8; 8]>());
        let payload = serde_json::to_string(&Payload { author: author.clone(), haul })
            .map_err(precedent_memory::Error::from)?;
        let job = NewJob { kind: KIND, name: &id, owner: None, payload, due_at: self.now() };
        self.enqueue(bank, job)?;
        Ok(Upload { id, progress: Progress::Waiting })
    }

    pub fn follow_upload(&self, bank: &BankName, id: &str) -> Result<Upload> {
        let found = self.read(bank, |db, bank| {
            let Some(job) = jobs::named(db, bank, KIND, id)? else { return Ok(None) };
            Ok(Some(match job.state {
                State::Failed => Progress::Failed { cause: job.error.unwrap_or_default() },
                _ => uploads::of(db, &job)?.unwrap_or(Progress::Waiting),
            }))
        })?;
        let progress = found.ok_or_else(|| Error::NotFound(format!("upload {id}")))?;
        Ok(Upload { id: id.to_owned(), progress })
    }
}

impl Handler for Importer {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn run(&self, agent: &Agent, job: &Job, payload: &str) -> Result<(), Setback> {
        let Payload { author, haul } =
            serde_json::from_str(payload).map_err(|error| Setback::Final(error.to_string()))?;
        let tell = |progress| agent.memory.store().write(|db| uploads::put(db, job, &progress));
        let total = haul.incidents.len();
        let count = |done| {
            if let Err(error) = tell(Progress::Importing { done, total }) {
                tracing::warn!(%error, "an upload's progress was not saved");
            }
        };
        count(0);
        let report = agent.import(&job.bank, &author, haul, count)?;
        Ok(tell(Progress::Done { report }).map_err(Error::from)?)
    }
}
