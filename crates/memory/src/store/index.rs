//! One shelf in memory: an exact scan of its vectors, and an inverted index of its terms.

use std::sync::Arc;

use foldhash::HashMap;

use crate::entry::{Entry, Key};
use crate::search::{Candidates, Probe, Statistics};
use crate::terms::Term;

#[derive(Default)]
pub(super) struct Index {
    revision: i64,
    /// A replaced or removed entry leaves its slot empty until the next compaction.
    slots: Vec<Option<Slot>>,
    slot_of: HashMap<Key, usize>,
    postings: HashMap<Term, Vec<Posting>>,
}

struct Slot {
    entry: Arc<Entry>,
    length: u32,
}

struct Posting {
    slot: u32,
    count: u32,
}

impl Index {
    /// The last change that it has seen.
    pub fn revision(&self) -> i64 {
        self.revision
    }

    /// Replaces the entry for `key`, or removes it.
    pub fn apply(&mut self, revision: i64, key: Key, entry: Option<Entry>) {
        self.revision = revision;
        if let Some(slot) = self.slot_of.remove(&key) {
            self.slots[slot] = None;
        }
        if let Some(entry) = entry {
            self.insert(Arc::new(entry));
        }
        if self.slots.len() > 2 * self.slot_of.len() {
            self.compact();
        }
    }

    fn insert(&mut self, entry: Arc<Entry>) {
        let slot = self.slots.len() as u32;
        for (term, count) in entry.passages.iter().flat_map(|passage| passage.terms.iter()) {
            let postings = self.postings.entry(term).or_default();
            match postings.last_mut().filter(|last| last.slot == slot) {
                Some(last) => last.count += u32::from(count),
                None => postings.push(Posting { slot, count: count.into() }),
            }
        }
        self.slot_of.insert(entry.key, self.slots.len());
        self.slots.push(Some(Slot { length: entry.length(), entry }));
    }

    fn compact(&mut self) {
        let old = std::mem::replace(self, Self { revision: self.revision, ..Self::default() });
        old.slots.into_iter().flatten().for_each(|slot| self.insert(slot.entry));
    }

    pub fn search(&self, probe: &Probe<'_>) -> Candidates {
        let visible: Vec<Option<&Slot>> = self
            .slots
            .iter()
            .map(|slot| slot.as_ref().filter(|slot| probe.filter.admits(&slot.entry)))
            .collect();
        let statistics = self.statistics(&visible, probe.terms);
        let by_meaning = visible.iter().flatten();
        let by_meaning = by_meaning.map(|slot| (slot.entry.closeness(probe.vector), *slot));
        let by_keywords = self.keyword_scores(&visible, probe.terms, &statistics);

        let mut entries = best(by_meaning.collect(), probe.depth);
        entries.extend(best(by_keywords, probe.depth));
        entries.sort_unstable_by_key(|entry| entry.key);
        entries.dedup_by_key(|entry| entry.key);
        Candidates { entries, statistics }
    }

    fn postings(&self, term: Term) -> &[Posting] {
        self.postings.get(&term).map_or(&[], Vec::as_slice)
    }

    fn statistics(&self, visible: &[Option<&Slot>], terms: &[Term]) -> Statistics {
        let entries = visible.iter().flatten().count();
        let total: u64 = visible.iter().flatten().map(|slot| u64::from(slot.length)).sum();
        let frequency = |term: &Term| {
            self.postings(*term).iter().filter(|at| visible[at.slot as usize].is_some()).count()
        };
        Statistics {
            entries,
            mean_length: total as f32 / entries.max(1) as f32,
            frequencies: terms.iter().map(frequency).collect(),
        }
    }

    fn keyword_scores<'a>(
        &self,
        visible: &[Option<&'a Slot>],
        terms: &[Term],
        statistics: &Statistics,
    ) -> Vec<(f32, &'a Slot)> {
        let mut scores = vec![0.0; visible.len()];
        for (term, frequency) in terms.iter().zip(&statistics.frequencies) {
            let rarity = statistics.rarity(*frequency);
            for posting in self.postings(*term) {
                if let Some(slot) = visible[posting.slot as usize] {
                    let prominence = statistics.prominence(posting.count, slot.length);
                    scores[posting.slot as usize] += rarity * prominence;
                }
            }
        }
        let scored = scores.into_iter().zip(visible).filter(|(score, _)| *score > 0.0);
        scored.filter_map(|(score, slot)| Some((score, (*slot)?))).collect()
    }
}

/// The `depth` highest, in any order. The newer entry wins a tie.
fn best(mut scored: Vec<(f32, &Slot)>, depth: usize) -> Vec<Arc<Entry>> {
    if scored.len() > depth {
        scored.select_nth_unstable_by(depth, |(a, ours), (b, theirs)| {
            b.total_cmp(a).then_with(|| theirs.entry.key.cmp(&ours.entry.key))
        });
        scored.truncate(depth);
    }
    scored.into_iter().map(|(_, slot)| Arc::clone(&slot.entry)).collect()
}
