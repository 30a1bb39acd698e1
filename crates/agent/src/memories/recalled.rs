//! A fact or an observation as every interface shows it, with Hindsight's field names.

use jiff::Timestamp;
use precedent_core::memories::{Fact, FactKey, Kind, Metadata, Observation, Period, Tags};
use serde::Serialize;
use utoipa::ToSchema;

pub(super) const OBSERVATION_PREFIX: &str = "o-";
pub(super) const LESSON_PREFIX: &str = "l-";

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Recalled {
    pub id: String,
    pub text: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub entities: Vec<String>,
    pub context: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub occurred_start: Option<Timestamp>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub occurred_end: Option<Timestamp>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub mentioned_at: Option<Timestamp>,
    pub document_id: Option<String>,
    pub chunk_id: Option<String>,
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    pub metadata: Metadata,
    #[schema(value_type = Vec<String>)]
    pub tags: Tags,
    /// An observation's evidence.
    #[serde(rename = "source_fact_ids", serialize_with = "ids")]
    #[schema(value_type = Vec<String>)]
    pub sources: Vec<Recalled>,
    /// The later fact that overturns this one.
    pub superseded_by: Option<String>,
    pub scores: Option<Scores>,
    /// Why it was set aside, if it was.
    #[serde(skip)]
    pub invalidated: Option<String>,
    /// The source's own words, where a language model reworded them.
    #[serde(skip)]
    pub quote: Option<String>,
    /// Its claims' relations, which a question may name though the text does not.
    #[serde(skip)]
    pub(super) relations: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, ToSchema)]
pub struct Scores {
    /// From 0 to 1.
    #[serde(rename = "final")]
    pub overall: f32,
    /// The cosine of the embeddings.
    pub semantic: Option<f32>,
    /// BM25.
    pub keyword: Option<f32>,
}

impl Recalled {
    /// When it happened, or else when it was said.
    pub fn date(&self) -> Option<Timestamp> {
        self.occurred_start.or(self.mentioned_at)
    }

    /// The passage that it was read from.
    pub fn source_text(&self) -> &str {
        self.quote.as_deref().unwrap_or(&self.text)
    }

    /// An observation whose evidence is incidents.
    pub(super) fn is_lesson(&self) -> bool {
        self.id.starts_with(LESSON_PREFIX)
    }

    pub(super) fn score(&self) -> f32 {
        self.scores.map_or(0.0, |scores| scores.overall)
    }

    pub(super) fn scored(self, overall: f32) -> Self {
        Self { scores: Some(Scores { overall, ..self.scores.unwrap_or_default() }), ..self }
    }

    pub(super) fn superseded(self, by: Option<FactKey>) -> Self {
        Self { superseded_by: by.map(|key| key.to_string()), ..self }
    }
}

impl From<Fact> for Recalled {
    fn from(Fact { key, statement, origin, invalidated, .. }: Fact) -> Self {
        Self {
            id: key.to_string(),
            text: statement.text,
            kind: statement.kind,
            entities: statement.entities,
            context: origin.context,
            occurred_start: statement.occurred.map(|period| period.start),
            occurred_end: statement.occurred.map(Period::last),
            mentioned_at: origin.mentioned_at,
            document_id: Some(origin.document),
            chunk_id: Some(key.to_string()),
            metadata: origin.metadata,
            tags: origin.tags,
            invalidated,
            quote: statement.quote,
            relations: statement.claims.into_iter().map(|claim| claim.relation).collect(),
            ..Self::default()
        }
    }
}

impl From<&Observation> for Recalled {
    fn from(observation: &Observation) -> Self {
        let source = |fact: &Fact| {
            Self::from(fact.clone()).superseded(observation.superseded.get(&fact.key).copied())
        };
        Self {
            id: format!("{OBSERVATION_PREFIX}{}", observation.topic.0),
            text: observation.text.clone(),
            kind: Kind::Observation,
            entities: precedent_ingest::facts::names(&observation.text),
            mentioned_at: observation.mentioned_at(),
            tags: observation.tags(),
            sources: observation.evidence.iter().map(source).collect(),
            ..Self::default()
        }
    }
}

fn ids<S: serde::Serializer>(sources: &[Recalled], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(sources.iter().map(|source| &source.id))
}

/// About what a text costs a language model: four ASCII characters a token, and one for any other.
pub fn tokens(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum::<usize>().div_ceil(4)
}
