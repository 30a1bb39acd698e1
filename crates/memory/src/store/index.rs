//! One shelf in memory: a scan of its vectors, and an inverted index of its terms.

use std::sync::Arc;

use foldhash::HashMap;

use super::sketches::Sketches;
use crate::entry::{Entry, Key};
use crate::search::{Candidates, Probe, Statistics};
use crate::terms::Term;

/// Up to this many visible entries, every vector is compared exactly.
const EXACT_UP_TO: usize = 2000;
/// Beyond that, sketches pick a shortlist: this many for each entry wanted, and more on a larger
/// shelf, where more entries are nearly as close as the nearest.
const SHORTLISTED_FOR_EACH: usize = 8;
const SHORTLISTED_ONE_IN: usize = 100;

#[derive(Default)]
pub(super) struct Index {
    revision: i64,
    /// A replaced or removed entry leaves its slot empty until the next compaction.
    slots: Vec<Option<Slot>>,
    slot_of: HashMap<Key, usize>,
    postings: HashMap<Term, Vec<Posting>>,
    /// One for each slot, once there are too many slots for an exact scan.
    sketches: Sketches,
}

/// What every search needs of an entry is repeated here, to keep it off the entry's own memory.
struct Slot {
    key: Key,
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
        self.slots.push(Some(Slot { key: entry.key, length: entry.length(), entry }));
        if self.slots.len() > EXACT_UP_TO {
            for slot in &self.slots[self.sketches.len()..] {
                self.sketches.push(slot.as_ref().map(|slot| slot.entry.as_ref()));
            }
        }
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
        let near = self.shortlist(&visible, probe, statistics.entries).into_iter();
        let by_meaning = near.map(|slot| (slot.entry.closeness(probe.vector), slot));
        let by_keywords = self.keyword_scores(&visible, probe.terms, &statistics);

        let mut chosen = best(by_meaning.collect(), probe.depth);
        chosen.extend(best(by_keywords, probe.depth));
        chosen.sort_unstable_by_key(|slot| slot.key);
        chosen.dedup_by_key(|slot| slot.key);
        let entries = chosen.into_iter().map(|slot| Arc::clone(&slot.entry)).collect();
        Candidates { entries, statistics }
    }

    /// The entries whose vectors are worth comparing exactly, out of `count` that are visible.
    fn shortlist<'a>(
        &self,
        visible: &[Option<&'a Slot>],
        probe: &Probe<'_>,
        count: usize,
    ) -> Vec<&'a Slot> {
        if count <= EXACT_UP_TO {
            return visible.iter().flatten().copied().collect();
        }
        let likeness = self.sketches.likeness_to(probe.vector);
        let scored = visible.iter().enumerate();
        let scored = scored.filter_map(|(place, slot)| slot.map(|slot| (likeness(place), slot)));
        let wanted = probe.depth.saturating_mul(SHORTLISTED_FOR_EACH);
        best(scored.collect(), wanted.saturating_add(count / SHORTLISTED_ONE_IN))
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
fn best(mut scored: Vec<(f32, &Slot)>, depth: usize) -> Vec<&Slot> {
    if scored.len() > depth {
        scored.select_nth_unstable_by(depth, |(a, ours), (b, theirs)| {
            b.total_cmp(a).then_with(|| theirs.key.cmp(&ours.key))
        });
        scored.truncate(depth);
    }
    scored.into_iter().map(|(_, slot)| slot).collect()
}

#[cfg(test)]
mod tests {
    use super::{EXACT_UP_TO, Entry, Index, Key, Probe};
    use crate::entry::Passage;
    use crate::search::Filter;
    use crate::terms::Terms;
    use crate::vector::Vector;

    /// Unrelated for different keys.
    fn vector(key: Key) -> Vector {
        let digest = precedent_core::digest::digest(&[&key.to_string()]);
        Vector::new(digest.bytes().map(|digit| (digit % 16).cast_signed() - 4).collect())
    }

    fn entry(key: Key) -> Option<Entry> {
        let passage = Passage { role: 0, terms: Terms::default(), vector: Some(vector(key)) };
        Some(Entry { key, at: None, labels: Vec::new(), passages: vec![passage] })
    }

    fn nearest(index: &Index, key: Key, filter: &Filter) -> Key {
        index.search(&Probe { vector: &vector(key), terms: &[], filter, depth: 1 }).entries[0].key
    }

    #[test]
    fn a_large_shelf_finds_the_nearest_through_sketches_and_follows_removals() {
        let (mut index, size) = (Index::default(), EXACT_UP_TO as Key + 100);
        (0..size).for_each(|key| index.apply(key, key, entry(key)));
        index.apply(size, 7, None);

        for key in [0, 8, size - 1] {
            assert_eq!(nearest(&index, key, &Filter::EVERYTHING), key);
        }
        assert_ne!(nearest(&index, 7, &Filter::EVERYTHING), 7);
        assert_eq!(nearest(&index, 8, &Filter::Key(9)), 9, "a filter applies before the shortlist");
    }
}
