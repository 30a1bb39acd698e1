//! What a language model is used for. Each use has an answer without one, and falls back to it.

mod choose;
mod compare;
mod explain;
mod read;
mod remote;
mod summary;
mod unaided;

use precedent_llm::Model;
use serde::Serialize;
use utoipa::ToSchema;

pub use choose::{ChosenBy, Decision};
pub use compare::{Comparison, Marks};
pub use precedent_llm::Usage;
pub use read::{ReadingPlan, ReadingReport};
pub(crate) use remote::RemoteEmbedder;
pub use unaided::{Unaided, UnaidedStep};

use crate::{Agent, Error, Result};

/// A long job gives up on a service after this many outages in a row.
const MAX_OUTAGES: usize = 3;

#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum ModelStatus {
    NotConfigured,
    Ready { name: String, url: String },
    Failing { name: String, url: String, problem: String },
}

impl Agent {
    pub fn with_model(self, model: Model) -> Self {
        Self { model: Some(model), ..self }
    }

    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    fn require_model(&self, job: &'static str) -> Result<&Model> {
        self.model().ok_or(Error::NeedsModel(job))
    }

    /// Asks the model a real question, so this is too slow and costly for a health check.
    pub fn model_status(&self) -> ModelStatus {
        let Some(model) = self.model() else { return ModelStatus::NotConfigured };
        let (name, url) = (model.name().to_owned(), model.endpoint().url().to_owned());
        match model.probe() {
            Ok(()) => ModelStatus::Ready { name, url },
            Err(error) => ModelStatus::Failing { name, url, problem: error.to_string() },
        }
    }
}

#[derive(Default)]
struct Outages(usize);

impl Outages {
    /// Fails with the latest outage once there have been too many in a row.
    fn note<T>(&mut self, result: &precedent_llm::Result<T>) -> Result<()> {
        let outage = result.as_ref().err().filter(|error| error.is_outage());
        self.0 = if outage.is_some() { self.0 + 1 } else { 0 };
        outage.filter(|_| self.0 >= MAX_OUTAGES).map_or(Ok(()), |error| Err(error.clone().into()))
    }
}
