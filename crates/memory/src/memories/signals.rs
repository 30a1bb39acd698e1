//! How likely a fact is to answer a question, as a weighted sum of signals in log odds.
//!
//! The weights were fitted by logistic regression on two of LoCoMo's conversations.

use foldhash::HashMap;
use precedent_core::memories::{Fact, FactKey, Place};

use super::question::Question;
use crate::entry::Entry;
use crate::search::Candidates;
use crate::vector::Vector;

/// For each unit of cosine above that of the last candidate.
const MEANING: f32 = 4.5;
/// BM25, as a share of the best candidate's.
const KEYWORDS: f32 = 1.6;
/// The share of the question's terms that the fact and its neighbours have between them.
const COVERAGE: f32 = 3.5;
/// The strength of the question that the fact replies to.
const ANSWERS: f32 = 0.8;
/// The strength of the best fact in the same conversation or text.
const THREAD: f32 = 1.0;
/// For a fact that has the whole question word for word, such as a pasted error. It is not fitted,
/// but set above what likeness can give: such facts answer equally well, so the newest leads.
const QUOTED: f32 = 16.0;
const SPEAKER: f32 = 2.6;
const TIME: f32 = 4.4;
/// A fact that tells when something happened, for a question that asks when.
const DATED: f32 = 2.2;
/// Among turns of talk, the long ones and the opening ones bring news, and questions seldom do.
const LENGTH: f32 = 0.7;
const OPENS: f32 = 0.7;
const ASKS: f32 = -0.4;
const USUAL_TURN_BYTES: f32 = 130.0;

/// How many turns before and after a fact are its neighbours.
pub(super) const NEIGHBOURHOOD: i64 = 2;

/// How like the question one entry is, on its own.
pub(super) struct Likeness {
    pub cosine: f32,
    pub bm25: f32,
    meaning: f32,
    keywords: f32,
    /// What each term adds to `bm25`, as a share of all that the question's terms could.
    shares: Vec<f32>,
}

impl Likeness {
    pub fn of_each(
        found: &Candidates,
        question: &Question<'_>,
        vector: &Vector,
    ) -> HashMap<FactKey, Self> {
        let Candidates { entries, statistics } = found;
        let terms = question.terms[..question.subject_terms].iter().zip(&statistics.frequencies);
        let known = terms.filter(|(_, frequency)| **frequency > 0);
        let rarities: Vec<_> = known.map(|(term, n)| (*term, statistics.rarity(*n))).collect();
        let possible: f32 = rarities.iter().map(|(_, rarity)| rarity).sum();

        let measure = |entry: &Entry| {
            let length = entry.length();
            let share = |(term, rarity): &(_, f32)| {
                rarity * statistics.prominence(entry.count(*term), length) / possible
            };
            let shares: Vec<_> = rarities.iter().map(share).collect();
            let bm25 = shares.iter().sum::<f32>() * possible;
            let cosine = entry.closeness(vector);
            (entry.key, Self { cosine, bm25, meaning: 0.0, keywords: 0.0, shares })
        };
        let mut all: HashMap<_, _> = entries.iter().map(|entry| measure(entry)).collect();

        let mut cosines: Vec<_> = all.values().map(|one| one.cosine).collect();
        cosines.sort_unstable_by(|a, b| b.total_cmp(a));
        let floor = cosines.get(question.cues.depth - 1).copied().unwrap_or_default();
        let best = all.values().map(|one| one.bm25).fold(f32::MIN_POSITIVE, f32::max);
        for one in all.values_mut() {
            (one.meaning, one.keywords) = ((one.cosine - floor).max(0.0), one.bm25 / best);
        }
        all
    }

    /// The odds of a fact that has no neighbours, speaker or date.
    pub fn odds_alone(&self) -> f32 {
        self.own_odds() + COVERAGE * self.coverage() + THREAD * self.strength()
    }

    fn own_odds(&self) -> f32 {
        MEANING * self.meaning + KEYWORDS * self.keywords
    }

    fn coverage(&self) -> f32 {
        self.shares.iter().sum()
    }

    /// What it lends to the facts around it.
    fn strength(&self) -> f32 {
        3.0 * self.meaning + 1.2 * self.coverage()
    }
}

/// The facts in the running, and how each is like the question.
pub(super) struct Field<'a> {
    question: &'a Question<'a>,
    likeness: &'a HashMap<FactKey, Likeness>,
    by_place: HashMap<Place, (&'a Fact, &'a Likeness)>,
    best_of_thread: HashMap<FactKey, f32>,
}

impl<'a> Field<'a> {
    pub fn new(
        question: &'a Question<'a>,
        likeness: &'a HashMap<FactKey, Likeness>,
        facts: impl Iterator<Item = &'a Fact>,
    ) -> Self {
        let placed = facts.filter_map(|fact| Some((fact.place?, (fact, likeness.get(&fact.key)?))));
        let by_place: HashMap<_, _> = placed.collect();
        let mut best_of_thread = HashMap::default();
        for (place, (_, one)) in &by_place {
            let best: &mut f32 = best_of_thread.entry(place.thread).or_default();
            *best = best.max(one.strength());
        }
        Self { question, likeness, by_place, best_of_thread }
    }

    pub fn odds(&self, fact: &Fact) -> f32 {
        let own = self.likeness.get(&fact.key);
        let likeness = match fact.place {
            Some(place) => own.map_or(0.0, Likeness::own_odds) + self.odds_from_context(place),
            None => own.map_or(0.0, Likeness::odds_alone),
        };
        let is_dated = self.question.asks_when && fact.statement.occurred.is_some();
        let quoted = self.question.phrase.share_in(&fact.statement.text);
        likeness.max(QUOTED * quoted.powi(3))
            + SPEAKER * f32::from(self.question.is_about_speaker(fact))
            + TIME * self.question.timeliness(fact)
            + DATED * f32::from(is_dated)
            + odds_of_news(fact)
    }

    fn odds_from_context(&self, place: Place) -> f32 {
        let at = |turns| self.by_place.get(&place.shifted(turns));
        let near: Vec<_> = (-NEIGHBOURHOOD..=NEIGHBOURHOOD).filter_map(at).collect();
        let terms = near.first().map_or(0, |(_, one)| one.shares.len());
        let best_share = |term| near.iter().map(|(_, one)| one.shares[term]).fold(0.0, f32::max);
        let prompt = at(-1).filter(|(before, _)| asks(before));
        COVERAGE * (0..terms).map(best_share).sum::<f32>()
            + ANSWERS * prompt.map_or(0.0, |(_, one)| one.strength())
            + THREAD * self.best_of_thread.get(&place.thread).copied().unwrap_or_default()
    }
}

fn odds_of_news(fact: &Fact) -> f32 {
    if fact.statement.speaker.is_none() {
        return 0.0;
    }
    LENGTH * (fact.statement.text.len() as f32 / USUAL_TURN_BYTES).ln()
        + OPENS * f32::from(fact.place.is_some_and(|place| place.turn == 0))
        + ASKS * f32::from(asks(fact))
}

fn asks(fact: &Fact) -> bool {
    fact.statement.text.contains(['?', '？'])
}
