//! What a language model is used for. Each use has an answer without one, and falls back to it.

mod choose;
mod digest;

use precedent_llm::Model;
use serde::Serialize;
use utoipa::ToSchema;

pub use choose::{ChosenBy, Decision};

use crate::Agent;

#[derive(Debug, Serialize, ToSchema)]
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
