//! Recall and reflect.

use std::collections::BTreeMap;

use precedent_agent::memories::{Effort, Floors, Recall, Recalled, tokens};
use precedent_core::memories::{Kind, Period};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::parameters::time;
use super::tags::Tagged;
use super::{Answer, Reached, unsupported};
use crate::access::Read;
use crate::error::{Error, Result};
use crate::extract::Json;

/// Options that tune parts of Hindsight that Precedent does not have, and that filter nothing.
const MOOT: [&str; 7] = [
    "rerank",
    "apply_all_directives",
    "exclude_mental_models",
    "exclude_mental_model_ids",
    "reflect_search_observations_max_tokens",
    "reflect_search_observations_include_entities",
    "reflect_search_mental_models_max_tokens",
];

/// The body of either request.
#[derive(Deserialize)]
pub struct Request {
    query: String,
    context: Option<String>,
    #[serde(alias = "fact_types")]
    types: Option<Vec<Kind>>,
    budget: Option<Effort>,
    max_tokens: Option<usize>,
    query_timestamp: Option<String>,
    temporal_window: Option<Window>,
    prefer_observations: Option<bool>,
    min_scores: Option<MinScores>,
    trace: Option<bool>,
    include: Option<Include>,
    response_schema: Option<Value>,
    #[serde(flatten)]
    tagged: Tagged,
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Deserialize)]
struct Window {
    start: String,
    end: String,
}

#[derive(Deserialize)]
struct MinScores {
    #[serde(flatten)]
    floors: Floors,
    reranker: Option<f32>,
}

#[derive(Default, Deserialize)]
struct Include {
    entities: Option<Allowance>,
    chunks: Option<Allowance>,
    source_facts: Option<Allowance>,
}

/// A negative number is no limit.
#[derive(Deserialize)]
struct Allowance {
    max_tokens: Option<i64>,
    max_tokens_per_observation: Option<i64>,
}

#[derive(Serialize)]
pub struct Response {
    results: Vec<Recalled>,
    entities: Option<BTreeMap<String, Value>>,
    chunks: Option<BTreeMap<String, Value>>,
    source_facts: Option<BTreeMap<String, Recalled>>,
    source_facts_truncated: Option<bool>,
    trace: Option<Value>,
}

pub async fn recall(
    caller: Reached<Read>,
    Json(mut request): Json<Request>,
) -> Result<Json<Response>> {
    let (include, is_traced) =
        (request.include.take().unwrap_or_default(), request.trace == Some(true));
    let recall = request.read()?;
    let results = caller.run(|memories| memories.recall(&recall)).await?;
    let (source_facts, source_facts_truncated) =
        include.source_facts.map(|allowance| source_facts(&results, &allowance)).unzip();
    Ok(Json(Response {
        entities: include.entities.map(|_| entities(&results)),
        chunks: include.chunks.map(|allowance| chunks(&results, &allowance)),
        source_facts,
        source_facts_truncated,
        trace: is_traced.then(|| json!({ "query": recall.query, "num_results": results.len() })),
        results,
    }))
}

pub async fn reflect(caller: Reached<Read>, Json(mut request): Json<Request>) -> Answer {
    let schema = request.response_schema.take();
    let question = request.read()?;
    let (reflection, structured) = caller
        .run(|memories| {
            let reflection = memories.reflect(&question)?;
            let structured = schema.map(|schema| memories.structure(&reflection, &schema));
            Ok((reflection, structured.transpose()))
        })
        .await?;
    Ok(Json(json!({
        "text": reflection.text,
        "based_on": { "memories": reflection.citations, "mental_models": [], "directives": [] },
        "structured_output_error": structured.as_ref().err().map(ToString::to_string),
        "structured_output": structured.ok(),
    })))
}

impl Request {
    fn read(self) -> Result<Recall> {
        let is_unknown =
            |(name, value): &(&String, &Value)| !value.is_null() && !MOOT.contains(&name.as_str());
        if let Some((name, _)) = self.others.iter().find(is_unknown) {
            return Err(Error::invalid(name, "there is no such field, and no filter is ignored"));
        }
        if self.min_scores.as_ref().is_some_and(|scores| scores.reranker.is_some()) {
            return Err(unsupported("a floor on a reranker's score"));
        }
        let period = |Window { start, end }| match (time("start", &start)?, time("end", &end)?) {
            (start, end) if start <= end => Ok(Period::through(start, end)),
            _ => Err(Error::invalid("temporal_window", "it ends before it starts")),
        };
        let query: Vec<_> = [self.query].into_iter().chain(self.context).collect();
        Ok(Recall {
            query: query.join("\n"),
            kinds: self.types.unwrap_or_default(),
            tags: self.tagged.filter()?,
            effort: self.budget.unwrap_or_default(),
            max_tokens: self.max_tokens.unwrap_or(Recall::DEFAULT_TOKENS),
            asked_at: self
                .query_timestamp
                .map(|text| time("query_timestamp", &text))
                .transpose()?,
            period: self.temporal_window.map(period).transpose()?,
            prefer_observations: self.prefer_observations.unwrap_or_default(),
            floors: self.min_scores.map(|scores| scores.floors).unwrap_or_default(),
        })
    }
}

fn entities(results: &[Recalled]) -> BTreeMap<String, Value> {
    let state = |name: &String| {
        let about =
            results.iter().filter(|it| it.kind == Kind::Observation && it.entities.contains(name));
        super::entities::state(name, about)
    };
    results
        .iter()
        .flat_map(|result| &result.entities)
        .map(|name| (name.clone(), state(name)))
        .collect()
}

fn chunks(results: &[Recalled], allowance: &Allowance) -> BTreeMap<String, Value> {
    let facts = results.iter().filter(|result| result.chunk_id.is_some());
    let fitting = within(allowance.max_tokens.unwrap_or(8192), facts, Recalled::source_text);
    let chunk =
        |fact: &Recalled| json!({ "id": fact.id, "text": fact.source_text(), "chunk_index": 0 });
    fitting.map(|fact| (fact.id.clone(), chunk(fact))).collect()
}

/// The observations' evidence, and whether any was left out.
fn source_facts(results: &[Recalled], allowance: &Allowance) -> (BTreeMap<String, Recalled>, bool) {
    let each = allowance.max_tokens_per_observation.unwrap_or(-1);
    let wanted = results.iter().flat_map(|it| within(each, it.sources.iter(), |fact| &fact.text));
    let fitting = within(allowance.max_tokens.unwrap_or(4096), wanted, |fact| &fact.text);
    let given: BTreeMap<_, _> = fitting.map(|fact| (fact.id.clone(), fact.clone())).collect();
    let is_cut =
        results.iter().flat_map(|it| &it.sources).any(|fact| !given.contains_key(&fact.id));
    (given, is_cut)
}

fn within<'a>(
    max_tokens: i64,
    facts: impl Iterator<Item = &'a Recalled>,
    text: fn(&Recalled) -> &str,
) -> impl Iterator<Item = &'a Recalled> {
    facts.scan(usize::try_from(max_tokens).unwrap_or(usize::MAX), move |room, fact| {
        *room = room.checked_sub(tokens(text(fact)))?;
        Some(fact)
    })
}
