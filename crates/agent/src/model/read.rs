//! Has the model read documents for attempts that the built-in reader missed.
//!
//! Each document is stored as soon as it is read, marked with the model's name. That mark is all
//! that an interrupted import needs in order to resume.

use precedent_core::counsel::reading::Document;
use precedent_core::{BankName, Incident, Outcome, Reporter};
use precedent_llm::{Model, Question, Shape};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Outages;
use crate::files::{Haul, Notice};
use crate::{Agent, Author, Result};

const NEED: &str = "reading documents with a model";
const REPLY_TOKENS: usize = 1200;
const ATTEMPTS_PER_PART: usize = 10;
const MAX_PARTS: usize = 20;
const SMALLEST_PART_BYTES: usize = 500;

const INSTRUCTIONS: &str = "`document` is an incident report, or a part of one. List, in time \
    order, each thing that the responders did during the incident to end it. Leave out what they \
    only looked at, what caused the incident, and what is planned or advised for later.
- `quote`: the document's exact words for the action and how it ended, in one unbroken passage \
    of at most 80 words.
- `action`: what was done, as a short imperative, in the words of the quote.
- `outcome`: `worked`, `helped` (partly, or for a while), `failed` (no effect) or `worsened`.";

/// The documents that a model has yet to read, and what that will cost.
#[derive(Debug, Default, Serialize)]
pub struct ReadingPlan {
    pub model: String,
    pub documents: usize,
    pub requests: usize,
    /// An estimate that takes every reply to be as long as it may be.
    pub tokens: usize,
    pub already_read: usize,
    /// Documents that will not be sent, and why.
    pub withheld: Vec<Notice>,
    #[serde(skip)]
    waiting: Vec<Incident>,
}

#[derive(Debug, Default, Serialize)]
pub struct ReadingReport {
    pub read: usize,
    /// Attempts that the documents bore out.
    pub attempts: usize,
    /// Attempts whose quote is not in the document, or does not bear them out.
    pub dropped: usize,
    /// Documents that have only the built-in reading. Importing again tries them again.
    pub unread: usize,
    pub failures: Vec<Notice>,
    /// What the service says it charged.
    pub tokens: u64,
}

#[derive(Deserialize)]
struct Reply {
    attempts: Vec<Told>,
}

#[derive(Deserialize)]
struct Told {
    quote: Option<String>,
    action: String,
    outcome: String,
}

impl Agent {
    /// Sends nothing, and stores nothing.
    pub fn plan_reading(&self, bank: &BankName, haul: &Haul) -> Result<ReadingPlan> {
        let model = self.require_model(NEED)?;
        let bank = self.memory.bank(bank)?;
        let mut plan = ReadingPlan { model: model.name().to_owned(), ..ReadingPlan::default() };
        for incident in haul.incidents.iter().filter(|incident| is_document(incident)) {
            let stored = match &bank {
                Some(bank) => self.memory.rehearse(bank, incident)?,
                None => Some(incident.clone()),
            };
            match stored {
                // What a person had forgotten goes to no model.
                None => {}
                Some(stored) if stored.read_by.is_some() => plan.already_read += 1,
                Some(_) => plan.add(model, incident),
            }
        }
        Ok(plan)
    }

    /// `progress` is told how many documents are done.
    pub fn read_with_model(
        &self,
        bank: &BankName,
        author: &Author,
        plan: ReadingPlan,
        mut progress: impl FnMut(usize),
    ) -> Result<ReadingReport> {
        let model = self.require_model(NEED)?;
        let before = model.endpoint().usage().tokens();
        let (mut report, mut outages) = (ReadingReport::default(), Outages::default());
        for (done, mut incident) in plan.waiting.into_iter().enumerate() {
            progress(done);
            let told = ask_about(model, text_of(&incident));
            let verdict = outages.note(&told);
            match told {
                Ok(told) => {
                    self.fold_in(&mut incident, &told, &mut report);
                    incident.read_by = Some(model.name().to_owned());
                    let haul = Haul { incidents: vec![incident], ..Haul::default() };
                    self.import(bank, author, haul, |_| {})?;
                    report.read += 1;
                }
                Err(error) => report.failures.push(notice(&incident, &error.to_string())),
            }
            if verdict.is_err() {
                break;
            }
        }
        let tokens = model.endpoint().usage().tokens() - before;
        Ok(ReadingReport { unread: plan.documents - report.read, tokens, ..report })
    }

    fn fold_in(&self, incident: &mut Incident, told: &[Told], report: &mut ReadingReport) {
        let text = text_of(incident).to_owned();
        let document = Document::new(&text);
        let bear_out = |Told { quote, action, outcome }: &Told| {
            document.bear_out(action, outcome.parse().ok()?, quote.as_deref()?)
        };
        let found: Vec<_> = told.iter().filter_map(bear_out).collect();
        report.attempts += found.len();
        report.dropped += told.len() - found.len();
        document.fold_into(incident, found, self.vocabulary());
    }
}

impl ReadingPlan {
    fn add(&mut self, model: &Model, incident: &Incident) {
        let questions = questions(model, text_of(incident));
        if Document::addresses_a_model(text_of(incident)) {
            self.withheld.push(notice(incident, "it has words aimed at a language model"));
        } else if questions.len() > MAX_PARTS {
            self.withheld.push(notice(incident, "it is too long for the token budget"));
        } else {
            self.documents += 1;
            self.requests += questions.len();
            self.tokens += questions.iter().map(Question::tokens).sum::<usize>();
            self.waiting.push(incident.clone());
        }
    }
}

/// A record that lists its own attempts needs no reader.
fn is_document(incident: &Incident) -> bool {
    incident.text.is_some()
        && incident.attempts.iter().all(|it| it.reported_by == Reporter::Document)
}

fn text_of(incident: &Incident) -> &str {
    incident.text.as_deref().unwrap_or_default()
}

fn notice(incident: &Incident, cause: &str) -> Notice {
    Notice::new(incident.source.as_ref().unwrap_or(&incident.id), None, cause)
}

fn ask_about(model: &Model, text: &str) -> precedent_llm::Result<Vec<Told>> {
    let mut told = Vec::new();
    for question in questions(model, text) {
        told.extend(model.ask::<Reply>(&question)?.attempts.into_iter().take(ATTEMPTS_PER_PART));
    }
    Ok(told)
}

/// One question for each part of `text` that fits the budget, cut between lines where it can be.
fn questions(model: &Model, mut text: &str) -> Vec<Question> {
    let room = model.room_in(&question("")).unwrap_or_default();
    // Escaping quotes and line ends makes a text longer.
    let part_bytes = (room * 4 / 5).max(SMALLEST_PART_BYTES);
    let mut questions = Vec::new();
    while !text.is_empty() {
        let most = text.floor_char_boundary(part_bytes);
        let line_end = text[..most].rfind('\n').filter(|end| most < text.len() && *end > most / 2);
        let (part, rest) = text.split_at(line_end.unwrap_or(most));
        questions.push(question(part));
        text = rest;
    }
    questions
}

fn question(part: &str) -> Question {
    let known = Outcome::ALL.into_iter().filter(|outcome| *outcome != Outcome::Unknown);
    let outcome = Shape::one_of(known.map(Outcome::as_str));
    let attempt =
        Shape::object([("quote", Shape::text()), ("action", Shape::text()), ("outcome", outcome)]);
    let shape = Shape::object([("attempts", Shape::list(attempt, ATTEMPTS_PER_PART))]);
    let question = Question::new(INSTRUCTIONS, json!({ "document": part }), shape);
    question.with_reply_tokens(REPLY_TOKENS).unhurried()
}
