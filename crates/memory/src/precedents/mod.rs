//! Finds the incidents that are like a situation, and says how sure that is.

use std::collections::HashMap;

use jiff::Timestamp;
use precedent_core::{Confidence, Precedent, Recollection, Situation};

use crate::entry::{Key, Kind};
use crate::search::{Filter, Probe};
use crate::store::incidents;
use crate::terms::{Term, Terms};
use crate::vector::Vector;
use crate::{Bank, Memory, Result};

const FIRST_DEPTH: usize = 64;
const MATCH: f32 = 0.45;

/// Which incidents can be recalled.
#[derive(Debug, Clone, Copy)]
pub enum Among<'a> {
    All,
    /// All but the incident with this id.
    AllBut(&'a str),
    /// Those that began before this time.
    Before(Timestamp),
}

struct Query {
    vector: Vector,
    terms: Vec<Term>,
    filter: Filter,
}

impl Memory {
    /// The best `limit` incidents, however poor they are.
    pub fn rank(&self, bank: &Bank, situation: &Situation, limit: usize) -> Result<Vec<Precedent>> {
        let query = self.query(bank, situation, Among::All)?;
        let mut scored = self.score(bank, &query, limit.max(FIRST_DEPTH))?;
        scored.truncate(limit);
        self.load(&scored)
    }

    /// Every incident that matches.
    pub fn recollect(
        &self,
        bank: &Bank,
        situation: &Situation,
        among: Among<'_>,
    ) -> Result<Recollection> {
        let query = self.query(bank, situation, among)?;
        let mut depth = FIRST_DEPTH;
        let scored = loop {
            let mut scored = self.score(bank, &query, depth)?;
            let floor = scored.first().map_or(MATCH, |(_, best)| MATCH.max(best - 0.2));
            scored.retain(|(_, score)| *score >= floor);
            if scored.len() < depth {
                break scored;
            }
            depth *= 8;
        };
        let matches = self.load(&scored)?;
        let confidence = match matches.first().map(|best| best.score) {
            None => Confidence::None,
            Some(0.7..) => Confidence::High,
            Some(0.55..) => Confidence::Medium,
            Some(_) => Confidence::Low,
        };
        Ok(Recollection { confidence, matches })
    }

    fn query(&self, bank: &Bank, situation: &Situation, among: Among<'_>) -> Result<Query> {
        let filter = match among {
            Among::All => Filter::EVERYTHING,
            Among::Before(time) => Filter::During(Timestamp::MIN..time),
            Among::AllBut(id) => {
                let key = self.store.read(|db| incidents::key_of(db, bank, id))?;
                key.map_or(Filter::EVERYTHING, |key| Filter::Not(Box::new(Filter::Key(key))))
            }
        };
        Ok(Query {
            vector: self.embedder_for(bank)?.embed(&situation.symptoms)?,
            terms: Terms::of(&situation.symptoms).iter().map(|(term, _)| term).collect(),
            filter,
        })
    }

    /// Candidates' keys and scores, best first.
    fn score(&self, bank: &Bank, query: &Query, depth: usize) -> Result<Vec<(Key, f32)>> {
        let Query { vector, terms, filter } = query;
        let probe = Probe { vector, terms, filter, depth };
        let found = self.store.candidates(bank.shelf(Kind::Incidents), &probe)?;
        let statistics = &found.statistics;
        let possible: f32 = statistics.frequencies.iter().map(|n| statistics.rarity(*n)).sum();
        let mut scored: Vec<_> = found
            .entries
            .iter()
            .map(|entry| {
                let keywords = statistics.keyword_score(terms, entry) / possible.max(1.0);
                let meaning = entry.closeness(vector).max(0.0);
                (entry.key, meaning + (1.0 - meaning) * 0.6 * keywords.min(1.0))
            })
            .collect();
        scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        Ok(scored)
    }

    fn load(&self, scored: &[(Key, f32)]) -> Result<Vec<Precedent>> {
        let keys: Vec<_> = scored.iter().map(|(key, _)| *key).collect();
        let records = self.store.read(|db| incidents::records(db, &keys))?;
        let mut records: HashMap<_, _> = records.into_iter().collect();
        // One that was forgotten since the search is simply left out.
        let precedent = |&(key, score)| Some(Precedent { incident: records.remove(&key)?, score });
        Ok(scored.iter().filter_map(precedent).collect())
    }
}
