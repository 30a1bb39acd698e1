//! Finds the incidents that are like a situation, and says how sure that is.
//!
//! The store's candidates each get a [`strength`], helped by their [`circumstances`]. They then
//! compete for a [`likelihood`], which decides which of them are evidence.

mod circumstances;
mod kin;
mod likelihood;
mod retrospect;
mod strength;

use std::collections::HashMap;

use jiff::Timestamp;
use precedent_core::{Confidence, Precedent, Recollection, Situation};

pub(crate) use self::circumstances::labels;
use self::circumstances::{Circumstances, share_a_service};
use self::likelihood::{Candidate, Standing};
pub use self::retrospect::Retrospect;
use self::strength::{Comparison, Query};
use crate::entry::Kind;
use crate::passage::for_embedding;
use crate::search::{Candidates, Filter, Probe};
use crate::store::incidents;
use crate::terms::Terms;
use crate::vector::Vector;
use crate::{Bank, Memory, Result};

const FIRST_DEPTH: usize = 64;
const MAX_NEIGHBOURS: usize = 32;
/// How many times a word counts in the first line of a report.
const HEADLINE_WEIGHT: usize = 3;

/// Which incidents can be recalled.
#[derive(Debug, Clone, Copy)]
pub enum Among<'a> {
    All,
    /// All but the incident with this id.
    AllBut(&'a str),
    /// Those that began before this time.
    Before(Timestamp),
}

impl Memory {
    /// The best `limit` incidents, however poor they are.
    pub fn rank(&self, bank: &Bank, situation: &Situation, limit: usize) -> Result<Vec<Precedent>> {
        let query = self.query(bank, situation)?;
        let ranked = self.contest(bank, &query, &Filter::EVERYTHING, limit.max(FIRST_DEPTH))?;
        self.load(ranked.iter().take(limit)).map(precedents)
    }

    /// Every incident that matches.
    pub fn recollect(
        &self,
        bank: &Bank,
        situation: &Situation,
        among: Among<'_>,
    ) -> Result<Recollection> {
        let (query, filter) = (self.query(bank, situation)?, self.filter(bank, among)?);
        let ranked = deep_enough(|depth| self.contest(bank, &query, &filter, depth))?;
        let with = |standing| ranked.iter().filter(move |one| one.standing() == standing);
        let closest = with(Standing::Match).next();
        let is_neighbour = |other: &&Candidate| {
            query.circumstances.is_on_same_service(&other.entry)
                || closest.is_some_and(|closest| share_a_service(&other.entry, &closest.entry))
        };
        let neighbours = with(Standing::Unrelated).filter(is_neighbour).take(MAX_NEIGHBOURS);
        let matches = self.load(with(Standing::Match))?;
        let (leads, neighbours) = (self.load(with(Standing::Lead))?, self.load(neighbours)?);
        Ok(Recollection {
            confidence: closest.map_or(Confidence::None, Candidate::confidence),
            kin: kin::among(matches.iter().chain(&leads).chain(&neighbours)),
            matches: precedents(matches),
            leads: precedents(leads),
            neighbours: precedents(neighbours),
        })
    }

    fn query(&self, bank: &Bank, today: &Situation) -> Result<Query> {
        Ok(Query::new(
            today,
            self.embedder_for(bank, Kind::Incidents)?.embed(&for_embedding(&today.symptoms))?,
        ))
    }

    fn filter(&self, bank: &Bank, among: Among<'_>) -> Result<Filter> {
        Ok(match among {
            Among::All => Filter::EVERYTHING,
            Among::Before(time) => Filter::During(Timestamp::MIN..time),
            Among::AllBut(id) => {
                let key = self.store.read(|db| incidents::key_of(db, bank, id))?;
                key.map_or(Filter::EVERYTHING, |key| Filter::Not(Box::new(Filter::Key(key))))
            }
        })
    }

    /// The store's candidates, best first.
    fn contest(
        &self,
        bank: &Bank,
        query: &Query,
        filter: &Filter,
        depth: usize,
    ) -> Result<Vec<Candidate>> {
        query.contest(filter, depth, |probe| self.candidates_in(bank, Kind::Incidents, probe))
    }

    fn load<'a>(&self, chosen: impl Iterator<Item = &'a Candidate>) -> Result<Vec<Loaded<'a>>> {
        let chosen: Vec<_> = chosen.collect();
        let keys: Vec<_> = chosen.iter().map(|candidate| candidate.entry.key).collect();
        let records = self.store.read(|db| incidents::records(db, &keys))?;
        let mut records: HashMap<_, _> = records.into_iter().collect();
        // One that was forgotten since the search is simply left out.
        let load = |candidate: &'a Candidate| {
            Some((candidate, candidate.precedent(records.remove(&candidate.entry.key)?)))
        };
        Ok(chosen.into_iter().filter_map(load).collect())
    }
}

type Loaded<'a> = (&'a Candidate, Precedent);

fn precedents(loaded: Vec<Loaded<'_>>) -> Vec<Precedent> {
    loaded.into_iter().map(|(_, precedent)| precedent).collect()
}

impl Query {
    fn new(today: &Situation, vector: Vector) -> Self {
        Self {
            vector,
            terms: keywords(today),
            service: Terms::of(today.service.as_deref().unwrap_or_default()),
            circumstances: Circumstances::of(today),
        }
    }

    /// The candidates that `search` finds, best first.
    fn contest(
        &self,
        filter: &Filter,
        depth: usize,
        search: impl FnOnce(&Probe<'_>) -> Result<Candidates>,
    ) -> Result<Vec<Candidate>> {
        let terms: Vec<_> = self.terms.iter().map(|(term, _)| term).collect();
        let Candidates { entries, statistics } =
            search(&Probe { vector: &self.vector, terms: &terms, filter, depth })?;
        let newest = entries.iter().filter_map(|entry| entry.at).max();
        let comparison = Comparison::new(self, &statistics, newest);
        let compared = entries.iter().map(|entry| (entry.clone(), comparison.resemblance(entry)));
        Ok(likelihood::compete(compared.collect(), statistics.entries))
    }
}

/// Candidates among which are all matches and leads. While many count, more may lie beyond them.
fn deep_enough(contest: impl Fn(usize) -> Result<Vec<Candidate>>) -> Result<Vec<Candidate>> {
    let mut depth = FIRST_DEPTH;
    loop {
        let ranked = contest(depth)?;
        if ranked.iter().filter(|one| one.standing() != Standing::Unrelated).count() < depth / 2 {
            return Ok(ranked);
        }
        depth *= 4;
    }
}

/// The service is among them, since a document often names it only in its text.
fn keywords(today: &Situation) -> Terms {
    let mut parts = vec![today.symptoms.as_str(), today.service.as_deref().unwrap_or_default()];
    if let Some((headline, details)) = today.symptoms.trim().split_once('\n')
        && details.len() > headline.len()
    {
        parts.extend([headline; HEADLINE_WEIGHT - 1]);
    }
    Terms::of_incident(&parts.join("\n"))
}
