//! A chat model that answers in a type.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;

use crate::dialect::Dialect;
use crate::question::BYTES_PER_TOKEN;
use crate::reply::Completion;
use crate::{Endpoint, Error, Question, Result, Shape};

/// Small enough for a free tier's tokens a minute.
const DEFAULT_TOKEN_BUDGET: usize = 6000;

pub struct Model {
    endpoint: Endpoint,
    name: String,
    token_budget: usize,
    /// It gets plainer as the service refuses parts of it.
    dialect: Mutex<Dialect>,
}

impl Model {
    pub fn new(endpoint: Endpoint, name: impl Into<String>) -> Self {
        let name = name.into();
        let dialect = Mutex::new(Dialect::of(endpoint.provider(), &name));
        Self { endpoint, name, token_budget: DEFAULT_TOKEN_BUDGET, dialect }
    }

    /// The most that one question and its reply may cost.
    pub fn with_token_budget(self, token_budget: usize) -> Self {
        Self { token_budget, ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// How many more bytes of data `question` could carry, or `None` if it is over the budget.
    pub fn room_in(&self, question: &Question) -> Option<usize> {
        let tokens = self.token_budget.checked_sub(question.tokens())?;
        Some(tokens.saturating_mul(BYTES_PER_TOKEN))
    }

    /// The model's reply as a `T`, which the question's shape should describe.
    pub fn ask<T: DeserializeOwned>(&self, question: &Question) -> Result<T> {
        if self.room_in(question).is_none() {
            return Err(Error::OverBudget { needed: question.tokens(), budget: self.token_budget });
        }
        self.endpoint.meter.measure(|| {
            let Completion { choices, usage } = self.complete(question)?;
            self.endpoint.meter.charge(usage);
            choices.first().ok_or_else(|| Error::InvalidReply("it is empty".to_owned()))?.parse()
        })
    }

    /// Asks the smallest real question, which tries the address, the key and the model's name.
    pub fn probe(&self) -> Result<()> {
        let shape = Shape::object([("ready", Shape::boolean())]);
        let question = Question::new("Say that you are ready.", json!({}), shape);
        self.ask::<IgnoredAny>(&question.with_reply_tokens(50)).map(drop)
    }

    fn complete(&self, question: &Question) -> Result<Completion> {
        let data = question.user_message(&|text| self.endpoint.conceal(text));
        let mut dialect = self.dialect().clone();
        loop {
            let request = dialect.request(&self.name, question, &data);
            match self.endpoint.post("chat/completions", &request, question.unhurried) {
                Err(Error::Refused { status: status @ (400 | 422), message }) => {
                    dialect =
                        dialect.without(&message).ok_or(Error::Refused { status, message })?;
                }
                Err(error) => return Err(error),
                Ok(completion) => {
                    *self.dialect() = dialect;
                    return Ok(completion);
                }
            }
        }
    }

    fn dialect(&self) -> MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
