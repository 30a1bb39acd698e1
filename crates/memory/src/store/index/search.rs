//! Picks a probe's candidates from an [`Index`]: the nearest in meaning, and the best by BM25.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::keywords::Posting;
use super::summary::{Word, labels, sketch};
use super::{EXACT_UP_TO, Index, Source};
use crate::Result;
use crate::search::{Candidates, Filter, Probe, Statistics};

/// On a large shelf, sketches pick a shortlist: this many for each entry wanted, and more the
/// larger it is, since more entries are then nearly as close as the nearest.
const SHORTLISTED_FOR_EACH: usize = 4;
const SHORTLISTED_ONE_IN: usize = 250;

/// For each place, the length of the entry there if the search may see it.
type Visible = [Option<u32>];

impl Index {
    pub fn search(&self, probe: &Probe<'_>, source: Source<'_>) -> Result<Candidates> {
        self.count_search(source)?;
        let visible = self.visible(probe.filter);
        let postings = self.keywords.postings(probe.terms);
        let statistics = statistics(&visible, &postings);

        let near = self.shortlist(&visible, probe, statistics.entries).into_iter();
        let closeness = |place| Ok((self.entry(place, source)?.closeness(probe.vector), place));
        let mut chosen = self.best(near.map(closeness).collect::<Result<_>>()?, probe.depth);
        chosen.extend(self.best(keyword_scores(&visible, &postings, &statistics), probe.depth));
        chosen.sort_unstable_by_key(|place| self.slots[*place].key);
        chosen.dedup();

        let entries = chosen.into_iter().map(|place| self.entry(place, source).map(Arc::clone));
        Ok(Candidates { entries: entries.collect::<Result<_>>()?, statistics })
    }

    fn visible(&self, filter: &Filter) -> Cow<'_, Visible> {
        if *filter == Filter::EVERYTHING {
            return Cow::Borrowed(&self.lengths);
        }
        let entries = self.lengths.iter().zip(&self.slots).zip(self.labels.iter());
        let admitted = entries.map(|((length, slot), packed)| {
            let has = |label: &str| labels(packed).any(|own| own == label.as_bytes());
            length.filter(|_| filter.admits(slot.key, slot.at, &has))
        });
        admitted.collect()
    }

    /// The places whose vectors are worth comparing exactly, out of `count` that are visible.
    fn shortlist(&self, visible: &Visible, probe: &Probe<'_>, count: usize) -> Vec<usize> {
        let places = (0..visible.len()).filter(|place| visible[*place].is_some());
        let wanted = probe.depth.saturating_mul(SHORTLISTED_FOR_EACH);
        let wanted = wanted.saturating_add(count / SHORTLISTED_ONE_IN);
        if count <= EXACT_UP_TO.max(wanted) {
            return places.collect();
        }
        let sought: Vec<_> = sketch(probe.vector).collect();
        let mut ranked = Vec::with_capacity(count);
        // Counting bits is one instruction, but not on every processor that the build is for.
        dispatch!(Level::new(), _ => for place in places {
            ranked.push((distance(self.sketches.get(place), &sought), Reverse(place as u32)));
        });
        let (nearest, ..) = ranked.select_nth_unstable(wanted);
        nearest.iter().map(|(_, Reverse(place))| *place as usize).collect()
    }

    /// The places of the `depth` highest, in any order. The newer entry wins a tie.
    fn best(&self, mut scored: Vec<(f32, usize)>, depth: usize) -> Vec<usize> {
        if scored.len() > depth {
            scored.select_nth_unstable_by(depth, |(a, ours), (b, theirs)| {
                b.total_cmp(a).then_with(|| self.slots[*theirs].key.cmp(&self.slots[*ours].key))
            });
            scored.truncate(depth);
        }
        scored.into_iter().map(|(_, place)| place).collect()
    }
}

/// How many signs differ in the nearest of `sketches`.
#[inline(always)]
fn distance(mut sketches: &[Word], sought: &[Word]) -> u32 {
    let mut least = u32::MAX;
    while let Some(sketch) = sketches.split_off(..sought.len().max(1)) {
        let mut differing = 0;
        for (ours, theirs) in sketch.iter().zip(sought) {
            differing += (u64::from_le_bytes(*ours) ^ u64::from_le_bytes(*theirs)).count_ones();
        }
        least = least.min(differing);
    }
    least
}

fn statistics(visible: &Visible, postings: &[Cow<'_, [Posting]>]) -> Statistics {
    let entries = visible.iter().flatten().count();
    let total: u64 = visible.iter().flatten().copied().map(u64::from).sum();
    let is_visible = |posting: &&Posting| visible[posting.place as usize].is_some();
    Statistics {
        entries,
        mean_length: total as f32 / entries.max(1) as f32,
        frequencies: postings.iter().map(|list| list.iter().filter(is_visible).count()).collect(),
    }
}

fn keyword_scores(
    visible: &Visible,
    postings: &[Cow<'_, [Posting]>],
    statistics: &Statistics,
) -> Vec<(f32, usize)> {
    let mut scores = vec![0.0; visible.len()];
    for (list, frequency) in postings.iter().zip(&statistics.frequencies) {
        let rarity = statistics.rarity(*frequency);
        for &Posting { place, count } in list.iter() {
            if let Some(length) = visible[place as usize] {
                scores[place as usize] += rarity * statistics.prominence(count.into(), length);
            }
        }
    }
    scores.into_iter().zip(0..).filter(|(score, _)| *score > 0.0).collect()
}
