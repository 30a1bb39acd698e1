//! Recognises the many ways to name one kind of failure or one part of a system.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::words::Words;
use super::{Term, data_lines, hash, stem};

struct Phrase {
    stems: Vec<Term>,
    concept: Term,
}

/// By their first stem.
static PHRASES: LazyLock<HashMap<Term, Vec<Phrase>>> = LazyLock::new(|| {
    let mut phrases: HashMap<Term, Vec<Phrase>> = HashMap::default();
    for (name, wordings) in entries() {
        // No word has a colon, so a concept is never mistaken for one.
        let concept = hash(&format!("{name}:"));
        for stems in wordings.map(stems_of) {
            phrases.entry(stems[0]).or_default().push(Phrase { stems, concept });
        }
    }
    phrases
});

/// A term for each mention of a concept in a run of stems.
pub(super) fn concepts(stems: &[Term]) -> Vec<Term> {
    let mentioned_at = |at: usize| {
        let phrases = PHRASES.get(&stems[at]).into_iter().flatten();
        let present = phrases.filter(|phrase| stems[at..].starts_with(&phrase.stems));
        let mut concepts: Vec<_> = present.map(|phrase| phrase.concept).collect();
        concepts.dedup();
        concepts
    };
    (0..stems.len()).flat_map(mentioned_at).collect()
}

fn entries() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    data_lines(include_str!("thesaurus.txt"))
        .filter_map(|line| line.split_once(':'))
        .map(|(name, wordings)| (name, wordings.split(',')))
}

fn stems_of(wording: &str) -> Vec<Term> {
    Words::of(wording).running.iter().map(|word| stem(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::{concepts, data_lines, entries, hash, stems_of};

    #[test]
    fn every_wording_finds_its_concept() {
        assert_eq!(entries().count(), data_lines(include_str!("thesaurus.txt")).count());
        for (name, wordings) in entries() {
            for wording in wordings {
                let found = concepts(&stems_of(wording));
                assert!(found.contains(&hash(&format!("{name}:"))), "{wording}");
            }
        }
    }

    #[test]
    fn a_phrase_needs_its_words_side_by_side() {
        assert_eq!(concepts(&stems_of("timed out")).len(), 1);
        assert_eq!(concepts(&stems_of("timed them out")).len(), 0);
    }
}
