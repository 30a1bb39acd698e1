use std::cell::Cell;

use super::{EXACT_UP_TO, Entry, Index, Key, MANY_SEARCHES, Summary};
use crate::entry::Passage;
use crate::search::{Filter, Probe};
use crate::vector::Vector;

const LARGE: Key = EXACT_UP_TO as Key + 100;

/// Unrelated for different keys.
fn vector(key: Key) -> Vector {
    let digest = precedent_core::digest::digest(&[&key.to_string()]);
    Vector::new(digest.bytes().map(|digit| (digit % 16).cast_signed() - 4).collect())
}

/// Its terms are the last digit of its key, and the key itself moved up into the high bits.
fn entry(key: Key) -> Entry {
    let terms = [(key as u32 % 10, 1), ((key as u32 + 1) << 16, 2)].into_iter().collect();
    let passages = vec![Passage { role: 0, terms, vector: Some(vector(key)) }];
    Entry { key, at: None, labels: Vec::new(), passages }
}

fn index_of(size: Key) -> Index {
    let mut index = Index::default();
    (0..size).for_each(|key| index.put(&Summary::of(&entry(key))));
    index
}

fn nearest(index: &Index, key: Key, filter: &Filter) -> Key {
    let probe = Probe { vector: &vector(key), terms: &[], filter, depth: 1 };
    index.search(&probe, &|key| Ok(entry(key))).unwrap().entries[0].key
}

#[test]
fn a_large_shelf_finds_the_nearest_through_sketches_and_follows_removals() {
    let mut index = index_of(LARGE);
    index.remove(7);

    for key in [0, 8, LARGE - 1] {
        assert_eq!(nearest(&index, key, &Filter::EVERYTHING), key);
    }
    assert_ne!(nearest(&index, 7, &Filter::EVERYTHING), 7);
    assert_eq!(nearest(&index, 8, &Filter::Key(9)), 9, "a filter applies before the shortlist");
}

#[test]
fn a_first_search_reads_few_entries_and_finds_what_later_ones_do() {
    let (mut index, reads) = (index_of(LARGE), Cell::new(0));
    let search = |index: &Index| {
        let (terms, filter) = (&[3, 42 << 16, 11], &Filter::EVERYTHING);
        let source = |key| {
            reads.update(|reads| reads + 1);
            Ok(entry(key))
        };
        let found = index.search(&Probe { vector: &vector(5), terms, filter, depth: 2 }, &source);
        let found = found.unwrap();
        (Vec::from_iter(found.entries.iter().map(|entry| entry.key)), found.statistics.frequencies)
    };
    let first = search(&index);
    assert!(reads.get() < 50);
    assert!([5, 41, LARGE - 7].iter().all(|key| first.0.contains(key)));
    assert_eq!(first.1, [210, 1, 0]);

    (0..=MANY_SEARCHES).for_each(|_| assert_eq!(search(&index), first));
    index.put(&Summary::of(&entry(13)));
    index.put(&Summary::of(&entry(LARGE + 3)));
    assert_eq!(search(&index).1, [211, 1, 0], "a changed entry counts once, and a new one counts");
}
