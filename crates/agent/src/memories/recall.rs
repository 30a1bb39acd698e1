//! Recall: the facts and observations that bear on a query, best first, within a token budget.

use std::collections::HashSet;

use jiff::Timestamp;
use precedent_core::memories::{Kind, Observation, Period};
use precedent_core::sanitize::clean;
use precedent_ingest::facts::{names, periods_asked};
use precedent_memory::memories::{Cues, Hit, View};
use serde::Deserialize;
use utoipa::ToSchema;

use super::observe::Observations;
use super::{Memories, Recalled, Scores, TagFilter, tokens};
use crate::Result;
use crate::error::require_field;

/// A budget is filled from about one candidate for this many tokens.
const TOKENS_A_CANDIDATE: usize = 85;
const MAX_DEPTH: usize = 2000;

#[derive(Debug, Clone)]
pub struct Recall {
    pub query: String,
    /// Empty for all.
    pub kinds: Vec<Kind>,
    pub tags: TagFilter,
    pub effort: Effort,
    pub max_tokens: usize,
    /// What "last week" is counted from, if not now.
    pub asked_at: Option<Timestamp>,
    /// Favoured in place of any time that the query names.
    pub period: Option<Period>,
    /// Leaves out the facts that a returned observation rests on.
    pub prefer_observations: bool,
    pub floors: Floors,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    Low,
    #[default]
    Mid,
    High,
}

/// The lowest scores to return. A result without a score of some kind passes that floor.
#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
pub struct Floors {
    #[serde(rename = "final")]
    pub overall: Option<f32>,
    pub semantic: Option<f32>,
    pub keyword: Option<f32>,
}

impl Recall {
    pub const DEFAULT_TOKENS: usize = 4096;

    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            kinds: Vec::new(),
            tags: TagFilter::default(),
            effort: Effort::default(),
            max_tokens: Self::DEFAULT_TOKENS,
            asked_at: None,
            period: None,
            prefer_observations: false,
            floors: Floors::default(),
        }
    }

    fn wants(&self, kind: Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }

    pub(super) fn cues(&self, now: Timestamp) -> Cues {
        let text = clean(&self.query);
        let least = match self.effort {
            Effort::Low => 24,
            Effort::Mid => 48,
            Effort::High => 200,
        };
        let named = || periods_asked(&text, self.asked_at.unwrap_or(now));
        Cues {
            names: names(&text),
            periods: self.period.map_or_else(named, |period| vec![period]),
            depth: (self.max_tokens / TOKENS_A_CANDIDATE).clamp(least, MAX_DEPTH),
            is_thorough: self.effort == Effort::High,
            text,
        }
    }

    /// Each memory once, in order of score, as many as fit.
    fn select(&self, mut found: Vec<Recalled>) -> Vec<Recalled> {
        found.retain(|memory| self.wants(memory.kind) && self.floors.admit(memory));
        found.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let (mut taken, mut room) = (HashSet::new(), self.max_tokens);
        if self.prefer_observations {
            let sources = found.iter().flat_map(|memory| &memory.sources);
            taken.extend(sources.map(|source| source.id.clone()));
        }
        found.retain(|memory| {
            let left = room.checked_sub(tokens(&memory.text));
            left.filter(|_| taken.insert(memory.id.clone())).inspect(|left| room = *left).is_some()
        });
        found
    }
}

impl Floors {
    fn admit(&self, memory: &Recalled) -> bool {
        let Scores { overall, semantic, keyword } = memory.scores.unwrap_or_default();
        [(Some(overall), self.overall), (semantic, self.semantic), (keyword, self.keyword)]
            .into_iter()
            .all(|(score, floor)| score.zip(floor).is_none_or(|(score, floor)| score >= floor))
    }
}

impl Memories<'_> {
    pub fn recall(&self, recall: &Recall) -> Result<Vec<Recalled>> {
        self.recall_in(&self.view(&recall.tags)?, recall)
    }

    pub(super) fn recall_in(&self, view: &View, recall: &Recall) -> Result<Vec<Recalled>> {
        require_field("query", &recall.query)?;
        let memory = &self.agent.memory;
        let Some(bank) = memory.bank(self.name)? else { return Ok(Vec::new()) };
        let cues = recall.cues(self.agent.now());
        // Observations rest on facts of every kind, so a narrower request takes a search of its own.
        let kinds: Vec<_> = Kind::STORED.into_iter().filter(|kind| recall.wants(*kind)).collect();
        let mut hits = Vec::new();
        if recall.wants(Kind::Observation) || kinds == Kind::STORED {
            hits.extend(memory.recall(&bank, view, &cues)?);
        }
        if kinds.len() == 1 {
            hits.extend(memory.recall(&bank, &view.clone().of_kinds(&kinds), &cues)?);
        }
        let facts = hits.iter().map(|hit| &hit.fact);
        let observations =
            memory.store().read(|db| Observations::around(db, &bank, view, facts))?;

        let mut found = Vec::new();
        if recall.wants(Kind::Observation) {
            found.extend(self.lessons_for(view, &cues.text)?);
            found.extend(observations.0.iter().map(|seen| scored(seen, &hits, recall)));
        }
        for Hit { fact, score, cosine, bm25 } in hits {
            let scores = Some(Scores { overall: score, semantic: cosine, keyword: bm25 });
            // What overturned a fact comes before it, however unlike the query it is.
            let successor = observations.successor(fact.key).cloned();
            found.extend(successor.map(|later| observations.present(later).scored(score)));
            found.push(Recalled { scores, ..observations.present(fact) });
        }
        Ok(recall.select(found))
    }
}

/// An observation ranks with its best evidence where it corrects or stands in for that evidence,
/// and otherwise only where a second fact bears it out.
fn scored(observation: &Observation, hits: &[Hit], recall: &Recall) -> Recalled {
    let is_evidence = |hit: &&Hit| observation.evidence.iter().any(|fact| fact.key == hit.fact.key);
    let mut scores = hits.iter().filter(is_evidence).map(|hit| hit.score);
    let best = scores.next().unwrap_or_default();
    let stands_in = recall.prefer_observations || !recall.wants(Kind::World);
    let leads = stands_in || !observation.superseded.is_empty();
    Recalled::from(observation).scored(if leads {
        best
    } else {
        scores.next().unwrap_or(best / 2.0)
    })
}
