//! What the model says with no memory, to set beside the brief. It is shown, never recommended.

use precedent_core::sanitize::clean;
use precedent_core::{BankName, Finding};
use precedent_llm::{Question, Shape};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::summary::{start, today};
use crate::advise::Subject;
use crate::{Agent, Result};

const MAX_STEPS: usize = 3;
const STATEMENT_BYTES: usize = 600;
const REPLY_TOKENS: usize = 300;

const INSTRUCTIONS: &str = "You are a senior on-call engineer, and `context` holds an incident. \
    Give its likeliest `cause` in one sentence, and as `steps` the fixes that you would try, best \
    first, each a short imperative. If `categories` are listed, give the cause's as `category`.";

#[derive(Debug, Serialize, ToSchema)]
pub struct Unaided {
    pub model: String,
    pub cause: String,
    pub steps: Vec<UnaidedStep>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct UnaidedStep {
    pub action: String,
    /// What memory would have said against it. The model saw none of this.
    pub warning: Option<Finding>,
}

/// A model's free answer to an incident.
#[derive(Deserialize)]
pub(super) struct Diagnosis {
    cause: String,
    pub category: Option<String>,
    steps: Vec<String>,
}

impl Diagnosis {
    pub fn question(context: &Value, categories: &[&str]) -> Question {
        let mut fields = vec![("cause", Shape::text())];
        fields.extend((!categories.is_empty()).then(|| ("category", Shape::text())));
        fields.push(("steps", Shape::list(Shape::text(), MAX_STEPS)));
        let data = json!({ "context": context, "categories": categories });
        Question::new(INSTRUCTIONS, data, Shape::object(fields)).with_reply_tokens(REPLY_TOKENS)
    }

    pub fn steps(&self) -> impl Iterator<Item = String> {
        self.steps.iter().take(MAX_STEPS).map(|step| tidy(step)).filter(|step| !step.is_empty())
    }
}

impl Agent {
    /// Memory is consulted only afterwards, so that a known trap is never shown unmarked.
    pub fn unaided(&self, bank: &BankName, subject: Subject) -> Result<Unaided> {
        let model = self.require_model("an answer without memory")?;
        let dossier = self.dossier(bank, subject)?;
        let answer: Diagnosis = model.ask(&Diagnosis::question(&today(&dossier.situation), &[]))?;
        let steps = self.weigh(&dossier, |case| {
            let mark =
                |action: String| UnaidedStep { warning: case.warning_against(&action), action };
            answer.steps().map(mark).collect()
        })?;
        Ok(Unaided { model: model.name().to_owned(), cause: tidy(&answer.cause), steps })
    }
}

fn tidy(text: &str) -> String {
    start(&clean(text), STATEMENT_BYTES).to_owned()
}
