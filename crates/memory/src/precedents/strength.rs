//! How strongly one past incident resembles today's, whatever else is in the bank.
//!
//! A strength is the logarithm of odds: each point makes a match e times as likely, and at zero
//! an incident is as likely as "this has not happened before". The weights of meaning and
//! keywords were fitted by logistic regression; docs/matching.md has the method.

use jiff::Timestamp;

use super::circumstances::Circumstances;
use crate::entry::Entry;
use crate::passage::Role;
use crate::search::Statistics;
use crate::terms::{Term, Terms};
use crate::vector::Vector;

const NEAREST_PASSAGE_WEIGHT: f32 = 6.5;
const SYMPTOMS_WEIGHT: f32 = 2.0;
const WHOLE_INCIDENT_WEIGHT: f32 = 6.0;
const KEYWORDS_WEIGHT: f32 = 7.0;
const BASELINE: f32 = -9.8;

/// A small bank says little about which words are rare, and look-alikes make their own words seem
/// common. So rarity is judged as if the bank also held this many incidents on other subjects.
const UNRELATED_INCIDENTS: usize = 1000;

/// Today's incident, in the form that entries are compared with.
pub(super) struct Query {
    pub vector: Vector,
    pub terms: Terms,
    /// Those of the terms that only name the service.
    pub service: Terms,
    pub circumstances: Circumstances,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Resemblance {
    pub strength: f32,
    /// The cosine of the nearest of its title and symptoms.
    pub symptom_closeness: f32,
}

/// Compares the candidates of one search with its query.
pub(super) struct Comparison<'a> {
    query: &'a Query,
    statistics: &'a Statistics,
    /// Each term of the query, and what finding it is worth.
    clues: Vec<(Term, f32)>,
    newest: Option<Timestamp>,
}

impl<'a> Comparison<'a> {
    pub fn new(query: &'a Query, statistics: &'a Statistics, newest: Option<Timestamp>) -> Self {
        let padded =
            Statistics { entries: statistics.entries + UNRELATED_INCIDENTS, ..Default::default() };
        let clues = (query.terms.iter().zip(&statistics.frequencies))
            .map(|((term, count), found_in)| (term, f32::from(count) * padded.rarity(*found_in)))
            .collect();
        Self { query, statistics, clues, newest }
    }

    pub fn resemblance(&self, entry: &Entry) -> Resemblance {
        let symptom_closeness = self.nearest(entry, &[Role::Symptoms, Role::Sign]);
        let strength = BASELINE
            + WHOLE_INCIDENT_WEIGHT * self.as_a_whole(entry)
            + NEAREST_PASSAGE_WEIGHT * entry.closeness(&self.query.vector)
            + SYMPTOMS_WEIGHT * self.nearest(entry, &[Role::Symptoms])
            + KEYWORDS_WEIGHT * self.keywords(entry)
            + self.query.circumstances.support(entry, self.newest);
        Resemblance { strength, symptom_closeness }
    }

    fn as_a_whole(&self, entry: &Entry) -> f32 {
        let whole = Vector::mean(entry.passages.iter().flat_map(|passage| &passage.vector));
        whole.cosine(&self.query.vector)
    }

    fn nearest(&self, entry: &Entry, roles: &[Role]) -> f32 {
        let vectors = roles.iter().flat_map(|role| role.vectors(entry));
        vectors.map(|vector| vector.cosine(&self.query.vector)).fold(0.0, f32::max)
    }

    /// BM25, with diminishing returns. A long query shares some words with everything, so it needs
    /// more of them for the same result.
    fn keywords(&self, entry: &Entry) -> f32 {
        let possible: f32 = self.clues.iter().map(|(_, worth)| worth).sum();
        (self.found(entry) / (10.0 + possible / 3.0)).ln_1p()
    }

    /// Midway between what the whole entry has and what its best passage has. That passage counts
    /// in full, however long the document around it is. The service's name is no clue where the
    /// service itself has counted.
    fn found(&self, entry: &Entry) -> f32 {
        let is_same_service = self.query.circumstances.is_on_same_service(entry);
        let has_counted = |term| is_same_service && self.query.service.count(term) > 0;
        let mut counts = vec![0; self.clues.len()];
        let mut together: f32 = 0.0;
        for passage in &entry.passages {
            let mut here = 0.0;
            for ((term, worth), total) in self.clues.iter().zip(&mut counts) {
                if let count @ 1.. = passage.terms.count(*term)
                    && !has_counted(*term)
                {
                    *total += u32::from(count);
                    here += worth;
                }
            }
            together = together.max(here);
        }
        let length = entry.length();
        let overall = (self.clues.iter().zip(counts))
            .map(|((_, worth), count)| worth * self.statistics.prominence(count, length));
        together.midpoint(overall.sum())
    }
}
