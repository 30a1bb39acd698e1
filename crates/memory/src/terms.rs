//! Text as a bag of hashed terms, for keyword ranking.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

/// A term's hash. It is stored, so the function must never change within a format version.
pub type Term = u32;

/// Distinct terms in ascending order, each with its count.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms(Box<[(Term, u16)]>);

impl Terms {
    pub fn of(text: &str) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        text.to_lowercase().unicode_words().map(|word| (hash(&stemmer.stem(word)), 1)).collect()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Term, u16)> {
        self.0.iter().copied()
    }

    pub fn count(&self, term: Term) -> u16 {
        self.0.binary_search_by_key(&term, |(term, _)| *term).map_or(0, |at| self.0[at].1)
    }

    /// The number of terms, repeats included.
    pub fn length(&self) -> u32 {
        self.iter().map(|(_, count)| u32::from(count)).sum()
    }
}

impl FromIterator<(Term, u16)> for Terms {
    fn from_iter<I: IntoIterator<Item = (Term, u16)>>(counts: I) -> Self {
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable();
        counts.dedup_by(|(term, count), (kept, total)| {
            if term == kept {
                *total = total.saturating_add(*count);
            }
            term == kept
        });
        Self(counts.into())
    }
}

/// 32-bit FNV-1a.
fn hash(word: &str) -> Term {
    word.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
