//! Finds the facts that answer a question: by meaning, keywords and time, then along their links.

use std::collections::BTreeMap;

use foldhash::HashMap;
use precedent_core::memories::{Fact, FactKey};

use super::question::Question;
use super::signals::{Field, Likeness, NEIGHBOURHOOD};
use super::{Cues, Label, View};
use crate::embed::without_noise;
use crate::entry::Kind;
use crate::search::{Candidates, Filter, Probe};
use crate::store::{Connection, facts};
use crate::vector::Vector;
use crate::{Bank, Memory, Result};

/// A candidate this far behind the best, in log odds, is not worth reading or returning.
const FAR_BEHIND: f32 = 4.5;
/// This many are kept however far behind they are.
const FEWEST: usize = 16;
/// How many of the best facts bring their neighbours along.
const WITH_NEIGHBOURS: usize = 16;
/// An entity that more facts share than this says too little to link them.
const MAX_LINKED: usize = 4;
/// What following a link costs, in log odds.
const LINK: f32 = 3.0;
/// The log odds that are shown as a score of one half.
const EVEN: f32 = 5.0;

#[derive(Debug, Clone)]
pub struct Hit {
    pub fact: Fact,
    /// From 0 to 1.
    pub score: f32,
    /// Absent, like `bm25`, for a fact that was reached through a link.
    pub cosine: Option<f32>,
    pub bm25: Option<f32>,
}

/// One search in progress.
struct Search<'a> {
    db: &'a dyn Connection,
    bank: &'a Bank,
    view: &'a View,
    question: &'a Question<'a>,
    likeness: &'a HashMap<FactKey, Likeness>,
    facts: BTreeMap<FactKey, Fact>,
}

impl Memory {
    /// Best first.
    pub fn recall(&self, bank: &Bank, view: &View, cues: &Cues) -> Result<Vec<Hit>> {
        let question = self.store.read(|db| Question::read(db, bank, view, cues))?;
        let vector =
            self.embedder_for(bank, Kind::Memories)?.embed(&without_noise(&question.subject))?;
        let (found, timely) = self.candidates(bank, view, &question, &vector)?;
        let likeness = Likeness::of_each(&found, &question, &vector);
        let mut keys = shortlist(&likeness, &question);
        keys.extend(timely);
        self.store.read(|db| {
            let (question, likeness) = (&question, &likeness);
            let mut search = Search { db, bank, view, question, likeness, facts: BTreeMap::new() };
            search.add(facts::by_keys(db, bank, view, &keys)?);
            search.add_neighbours()?;
            search.finish()
        })
    }

    /// All candidates, and the keys of those that come from the time asked for.
    fn candidates(
        &self,
        bank: &Bank,
        view: &View,
        question: &Question<'_>,
        vector: &Vector,
    ) -> Result<(Candidates, Vec<FactKey>)> {
        let (terms, depth) = (&question.terms, question.cues.depth);
        let probe = |filter: &Filter| {
            self.candidates_in(bank, Kind::Memories, &Probe { vector, terms, filter, depth })
        };
        let mut found = probe(&view.filter())?;
        let Some(then) = question.time_filter() else { return Ok((found, Vec::new())) };
        let timely = probe(&Filter::All(vec![view.filter(), then]))?.entries;
        let keys = timely.iter().map(|entry| entry.key).collect();
        found.entries.extend(timely);
        Ok((found, keys))
    }
}

/// Who said a fact is not known until it is read, so a question about a speaker reads them all.
fn shortlist(likeness: &HashMap<FactKey, Likeness>, question: &Question<'_>) -> Vec<FactKey> {
    let mut ranked = ranked(likeness.iter().map(|(key, one)| (*key, one.odds_alone())));
    if !question.cues.is_thorough && question.speakers.is_empty() {
        drop_stragglers(&mut ranked);
    }
    ranked.into_iter().map(|(key, _)| key).collect()
}

/// The newer fact wins a tie.
fn ranked(odds: impl Iterator<Item = (FactKey, f32)>) -> Vec<(FactKey, f32)> {
    let mut ranked: Vec<_> = odds.collect();
    ranked.sort_unstable_by(|(ours, a), (theirs, b)| b.total_cmp(a).then(theirs.cmp(ours)));
    ranked
}

fn drop_stragglers(ranked: &mut Vec<(FactKey, f32)>) {
    let floor = ranked.first().map_or(0.0, |(_, best)| best - FAR_BEHIND);
    ranked.truncate(ranked.partition_point(|(_, odds)| *odds >= floor).max(FEWEST));
}

impl Search<'_> {
    fn add(&mut self, facts: Vec<Fact>) {
        self.facts.extend(facts.into_iter().map(|fact| (fact.key, fact)));
    }

    fn rank(&self) -> Vec<(FactKey, f32)> {
        let field = Field::new(self.question, self.likeness, self.facts.values());
        ranked(self.facts.values().map(|fact| (fact.key, field.odds(fact))))
    }

    /// An answer often shares no word with the question, though the turn before it does.
    fn add_neighbours(&mut self) -> Result<()> {
        let alone = |key| self.likeness.get(key).map(|one| (*key, one.odds_alone()));
        for (key, _) in ranked(self.facts.keys().filter_map(alone)).iter().take(WITH_NEIGHBOURS) {
            if let Some(place) = self.facts[key].place {
                self.add(facts::around(self.db, self.bank, self.view, place, NEIGHBOURHOOD)?);
            }
        }
        Ok(())
    }

    /// "Where is Ines's employer?" finds "Ines works at Acme", and through it "Acme is in Leeds".
    fn linked_to(&self, best: &Fact) -> Result<Vec<Fact>> {
        let query = self.question.cues.text.to_lowercase();
        let is_asked = |name: &&String| query.contains(&name.to_lowercase());
        let (asked, others): (Vec<_>, Vec<_>) = best.statement.entities.iter().partition(is_asked);
        let mut linked = Vec::new();
        for name in others.into_iter().filter(|_| !asked.is_empty()) {
            let (label, most) = (Label::Entity(name), MAX_LINKED + 1);
            let sharing = facts::labelled(self.db, self.bank, self.view, label, most)?;
            if sharing.len() <= MAX_LINKED {
                linked.extend(sharing);
            }
        }
        Ok(linked)
    }

    fn finish(mut self) -> Result<Vec<Hit>> {
        let direct = self.rank();
        let Some(&(best, best_odds)) = direct.first() else { return Ok(Vec::new()) };
        let linked = self.linked_to(&self.facts[&best])?;
        let mut odds: HashMap<_, _> = direct.into_iter().collect();
        for fact in &linked {
            let own = odds.entry(fact.key).or_insert(f32::MIN);
            *own = own.max(best_odds - LINK);
        }
        self.add(linked);

        let mut ranked = ranked(odds.into_iter());
        if !self.question.cues.is_thorough {
            drop_stragglers(&mut ranked);
        }
        let hit = |(key, odds): (FactKey, f32)| {
            let own = self.likeness.get(&key);
            Some(Hit {
                fact: self.facts.remove(&key)?,
                score: (1.0 + ((EVEN - odds) / 2.0).exp()).recip(),
                cosine: own.map(|own| own.cosine),
                bm25: own.map(|own| own.bm25),
            })
        };
        Ok(ranked.into_iter().filter_map(hit).collect())
    }
}
