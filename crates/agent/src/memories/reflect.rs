//! Reflect: an answer from memory with its sources, or the admission that memory has none.

use precedent_core::phrase::day;
use precedent_llm::{Model, Question, Shape};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::evidence::Evidence;
use super::{Memories, Recall, Recalled, tokens};
use crate::{Error, Result};

const UNKNOWN: &str = "I don't know: nothing in memory answers that.";
const UNSURE: &str = "I don't know for sure. This is the nearest that memory holds:";
const MAX_CITED: usize = 6;
/// How much of memory a model reads, and how much it may write.
const TOKENS_READ: usize = 2000;
const TOKENS_WRITTEN: usize = 1000;

const INSTRUCTIONS: &str = "Answer the question from the numbered memories alone. Prefer a newer \
    memory to one that is marked as superseded. Put the numbers of those that you used in `cited`, \
    and none in the answer. If they do not answer the question, cite none. The mission and the \
    traits, from 1 to 5, set only your point of view and tone.";
const RESTATING: &str = "Restate the answer as a JSON object that follows the schema in the data, \
    adding nothing of your own. Put that object, as text, in `json`.";

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Reflection {
    /// `[1]` in it stands for the first citation.
    pub text: String,
    pub citations: Vec<Recalled>,
}

#[derive(Deserialize)]
struct Answer {
    answer: String,
    cited: Vec<usize>,
}

impl Memories<'_> {
    /// The question's `max_tokens` is the limit of the answer.
    pub fn reflect(&self, question: &Recall) -> Result<Reflection> {
        let view = self.view(&question.tags)?;
        let wide = Recall { max_tokens: TOKENS_READ, ..question.clone() };
        if let Some(model) = self.agent.model() {
            match self.reason(model, question, self.recall_in(&view, &wide)?) {
                Err(Error::Model(error)) => tracing::warn!(%error, "reflected without the model"),
                reflection => return reflection,
            }
        }
        Ok(Reflection::quoting(self.evidence(&view, &wide)?, question.max_tokens))
    }

    /// The reflection as an object that has the fields that `schema` requires.
    pub fn structure(&self, reflection: &Reflection, schema: &Value) -> Result<Map<String, Value>> {
        #[derive(Deserialize)]
        struct Restated {
            json: String,
        }

        let model = self.agent.model().ok_or(Error::NeedsModel("structured output"))?;
        let data = json!({ "answer": reflection.text, "schema": schema });
        let question = Question::new(RESTATING, data, Shape::object([("json", Shape::text())]));
        let Restated { json } = model.ask(&question.with_reply_tokens(TOKENS_WRITTEN))?;
        let mut required =
            schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let object = serde_json::from_str::<Map<_, _>>(&json).ok();
        let whole = object.filter(|object| required.all(|field| object.contains_key(field)));
        whole.ok_or_else(|| invalid_reply("it does not follow the schema"))
    }

    fn reason(
        &self,
        model: &Model,
        question: &Recall,
        mut memories: Vec<Recalled>,
    ) -> Result<Reflection> {
        let profile = self.profile()?;
        let shape = Shape::object([
            ("answer", Shape::text()),
            ("cited", Shape::list(Shape::integer(), 20)),
        ]);
        let ask = |memories: &[Recalled]| {
            let data = json!({
                "mission": profile.mission,
                "traits": { "skepticism": profile.skepticism, "literalism": profile.literalism, "empathy": profile.empathy },
                "today": day(Some(self.agent.now())),
                "question": question.query,
                "memories": (1..).zip(memories).map(|(n, memory)| line(n, memory)).collect::<Vec<_>>(),
            });
            Question::new(INSTRUCTIONS, data, shape.clone())
                .with_reply_tokens(question.max_tokens.min(TOKENS_WRITTEN))
        };
        while memories.len() > 1 && model.room_in(&ask(&memories)).is_none() {
            memories.pop();
        }
        if memories.is_empty() {
            return Ok(Reflection::unknown());
        }
        let Answer { answer, mut cited } = model.ask(&ask(&memories))?;
        cited.sort_unstable();
        cited.dedup();
        let source = |n: &usize| memories.get(n.checked_sub(1)?).cloned();
        match cited.iter().map(source).collect::<Option<Vec<_>>>() {
            None => Err(invalid_reply("it cites a memory that it was not given")),
            Some(citations) if citations.is_empty() => Ok(Reflection::unknown()),
            Some(citations) => {
                let marks: Vec<_> = (1..=citations.len()).map(|n| format!("[{n}]")).collect();
                Ok(Reflection { text: format!("{} {}", answer.trim(), marks.concat()), citations })
            }
        }
    }
}

impl Reflection {
    fn unknown() -> Self {
        Self { text: UNKNOWN.to_owned(), citations: Vec::new() }
    }

    /// The evidence itself. The best is given even if it alone is over `max_tokens`.
    fn quoting(Evidence { answers, related }: Evidence, max_tokens: usize) -> Self {
        let (opening, memories, most) = if answers.is_empty() {
            (UNSURE, related, MAX_CITED / 2)
        } else {
            ("From memory:", answers, MAX_CITED)
        };
        let mut reflection = Self { text: opening.to_owned(), citations: Vec::new() };
        for (n, memory) in (1..=most).zip(memories) {
            let longer = format!("{}\n{}", reflection.text, line(n, &memory));
            if n > 1 && tokens(&longer) > max_tokens {
                break;
            }
            reflection.text = longer;
            reflection.citations.push(memory);
        }
        if reflection.citations.is_empty() { Self::unknown() } else { reflection }
    }
}

fn line(n: usize, memory: &Recalled) -> String {
    let outdated = if memory.superseded_by.is_some() { ", since superseded" } else { "" };
    format!("[{n}] {} ({}{outdated})", memory.text, day(memory.mentioned_at))
}

fn invalid_reply(problem: &str) -> Error {
    precedent_llm::Error::InvalidReply(problem.to_owned()).into()
}
