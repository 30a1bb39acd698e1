//! Has a language model restate passages as facts that stand on their own.
//!
//! A fact counts only if it quotes its passage and brings no name or number of its own.

use std::collections::BTreeSet;

use precedent_core::memories::{Kind, Origin, Statement};
use precedent_ingest::facts::{Passage, statement};
use precedent_llm::{Model, Question, Shape};
use precedent_memory::memories::Draft;
use serde::Deserialize;
use serde_json::json;

use super::Memories;
use super::retain::add_entities;
use crate::Result;

const PASSAGES_A_QUESTION: usize = 6;
const MAX_FACTS: usize = 24;
const MAX_FACT_BYTES: usize = 600;
const MAX_ENTITIES: usize = 12;
/// A passage stays beside its facts unless they quote this share of it, so little is lost.
const WELL_COVERED: f32 = 0.8;

const INSTRUCTIONS: &str = "Extract what is worth remembering from the passages, following the \
    mission if there is one. Write each fact as one plain sentence that stands on its own, with \
    names in place of pronouns, and \"The user\" for a speaker with no name. Keep the passage's own \
    words for dates and numbers. `quote` is the exact words that show the fact. `entities` are the \
    people, places and things that it is about. Add nothing that the passages do not say.";

#[derive(Deserialize)]
struct Extraction {
    facts: Vec<Extracted>,
}

#[derive(Deserialize)]
struct Extracted {
    quote: String,
    text: String,
    entities: Vec<String>,
}

impl Memories<'_> {
    /// What the model cannot read stays as it is. No question mixes two items, and so none mixes
    /// two customers.
    pub(super) fn extract(&self, drafts: &mut [Draft]) -> Result<()> {
        let Some(model) = self.agent.model() else { return Ok(()) };
        let mission = self.profile()?.retain_mission;
        let mut is_down = false;
        for Draft { statements, origin, .. } in drafts {
            let mut restate = |passages: &[Statement]| {
                let facts = if is_down {
                    Ok(Vec::new())
                } else {
                    ask(model, mission.as_deref(), origin, passages)
                };
                let facts = facts.unwrap_or_else(|error| {
                    tracing::warn!(%error, "facts were read without the language model");
                    is_down = error.is_outage();
                    Vec::new()
                });
                restated(passages, &facts, origin)
            };
            *statements = statements.chunks(PASSAGES_A_QUESTION).flat_map(&mut restate).collect();
        }
        Ok(())
    }
}

fn ask(
    model: &Model,
    mission: Option<&str>,
    origin: &Origin,
    passages: &[Statement],
) -> precedent_llm::Result<Vec<Extracted>> {
    let texts: Vec<_> = passages.iter().map(|passage| &passage.text).collect();
    let data = json!({ "mission": mission, "context": origin.context, "passages": texts });
    let entities = Shape::list(Shape::text(), MAX_ENTITIES);
    let fact =
        Shape::object([("quote", Shape::text()), ("text", Shape::text()), ("entities", entities)]);
    let shape = Shape::object([("facts", Shape::list(fact, MAX_FACTS))]);
    let question = Question::new(INSTRUCTIONS, data, shape).with_reply_tokens(2000);
    Ok(model.ask::<Extraction>(&question)?.facts.into_iter().take(MAX_FACTS).collect())
}

fn restated(passages: &[Statement], facts: &[Extracted], origin: &Origin) -> Vec<Statement> {
    let texts = passages.iter().map(|passage| &passage.text).chain(&origin.context);
    let source = texts.map(|text| text.to_lowercase()).collect::<Vec<_>>().join("\n");
    let mut statements = Vec::new();
    for passage in passages {
        let quotes =
            |fact: &&Extracted| !fact.quote.trim().is_empty() && passage.text.contains(&fact.quote);
        let own: Vec<_> =
            facts.iter().filter(quotes).filter(|fact| fact.is_within(&source)).collect();
        let quoted: BTreeSet<_> = own.iter().map(|fact| &fact.quote).collect();
        let covered = quoted.iter().map(|quote| quote.len()).sum::<usize>() as f32;
        if covered < WELL_COVERED * passage.words().len() as f32 {
            statements.push(passage.clone());
        }
        statements.extend(own.iter().map(|fact| fact.statement(passage, origin, &source)));
    }
    statements
}

impl Extracted {
    /// `source` is in lower case.
    fn is_within(&self, source: &str) -> bool {
        let names = precedent_ingest::facts::names(&self.text);
        let numbers = self.text.split(|c: char| !c.is_numeric());
        (1..=MAX_FACT_BYTES).contains(&self.text.trim().len())
            && !self.text.contains(char::is_control)
            && names
                .iter()
                .map(String::as_str)
                .chain(numbers)
                .all(|it| source.contains(&it.to_lowercase()))
    }

    /// What the agent said stays its experience, however it is reworded.
    fn statement(&self, passage: &Statement, origin: &Origin, source: &str) -> Statement {
        let read = |text: &str| {
            statement(Passage { speaker: None, words: text.trim().to_owned() }, origin.mentioned_at)
        };
        let mut fact = read(&self.text);
        let is_named = |name: &&String| {
            (2..=64).contains(&name.len()) && source.contains(&name.to_lowercase())
        };
        let named: Vec<_> =
            self.entities.iter().filter(is_named).take(MAX_ENTITIES).cloned().collect();
        add_entities(&mut fact, &named);
        if passage.kind == Kind::Experience {
            fact.claims.clear();
        }
        Statement {
            kind: passage.kind,
            occurred: fact.occurred.or(read(&self.quote).occurred),
            quote: Some(self.quote.clone()),
            ..fact
        }
    }
}
