//! Text as a bag of hashed terms, for keyword ranking.

mod thesaurus;
mod words;

use std::sync::LazyLock;

use foldhash::HashSet;
use rust_stemmers::{Algorithm, Stemmer};

use words::Words;
pub(crate) use words::spell_out;

/// A term's hash. It is stored, so the function must never change within a format version.
pub type Term = u32;

type WordList = LazyLock<HashSet<&'static str>>;

static STOP_WORDS: WordList = LazyLock::new(|| listed(include_str!("stop_words.txt")));
static SMALL_TALK: WordList = LazyLock::new(|| listed(include_str!("small_talk.txt")));

/// Distinct terms in ascending order, each with its count.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms(Box<[(Term, u16)]>);

impl Terms {
    /// The terms of text on any subject.
    pub fn of(text: &str) -> Self {
        let Words { running, joined } = Words::of(text);
        let telling = running.iter().chain(&joined).filter(|word| !is_stop_word(word));
        telling.map(|word| (stem(word), 1)).collect()
    }

    /// The terms of text about an incident: no small talk, and one more term for each mention of
    /// something in the thesaurus, so that "502" and "bad gateway" have a term in common.
    pub fn of_incident(text: &str) -> Self {
        let Words { running, joined } = Words::of(text);
        let stems: Vec<_> = running.iter().chain(&joined).map(|word| stem(word)).collect();
        let words = running.iter().chain(&joined).zip(&stems);
        let telling = words.filter(|(word, _)| !is_filler(word)).map(|(_, stem)| *stem);
        let concepts = thesaurus::concepts(&stems[..running.len()]);
        telling.chain(concepts).map(|term| (term, 1)).collect()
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

/// Whether a phrase could be said of any incident, as "anyone else seeing this?" could. A denial
/// is a complaint, however plain its words: "nobody can get in".
pub(crate) fn is_small_talk(phrase: &str) -> bool {
    const DENIALS: [&str; 7] = ["gone", "never", "no", "nobody", "none", "not", "nothing"];
    // A status code is longer than a count.
    let is_count = |word: &str| word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit());
    let words = Words::of(phrase).running;
    words.iter().all(|word| is_count(word) || is_filler(word) && !DENIALS.contains(&word.as_str()))
}

fn is_filler(word: &str) -> bool {
    is_stop_word(word) || SMALL_TALK.contains(word)
}

fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(word)
}

fn listed(file: &str) -> HashSet<&str> {
    data_lines(file).flat_map(str::split_whitespace).collect()
}

fn data_lines(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn stem(word: &str) -> Term {
    /// No word is longer. The stemmer's time is not linear in the length of a blob.
    const LONGEST_STEMMED: usize = 40;
    if word.len() > LONGEST_STEMMED {
        return hash(word);
    }
    hash(&Stemmer::create(Algorithm::English).stem(word))
}

/// 32-bit FNV-1a.
fn hash(word: &str) -> Term {
    word.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::Terms;

    fn shared(a: &Terms, b: &Terms) -> usize {
        a.iter().filter(|(term, _)| b.count(*term) > 0).count()
    }

    #[test]
    fn inflections_case_accents_and_stop_words_make_no_difference() {
        assert_eq!(Terms::of("The Café's printers are jamming"), Terms::of("cafe printer jammed"));
    }

    #[test]
    fn a_whole_name_matches_better_than_its_parts() {
        let asked = Terms::of("pg-replica-07");
        assert_eq!(shared(&asked, &Terms::of("lag on pg-replica-07.")), 4);
        assert_eq!(shared(&asked, &Terms::of("the replica of pg, 07:15")), 3);
    }

    #[test]
    fn two_ways_to_say_one_failure_share_a_term_only_in_incidents() {
        for (a, b) in
            [("502", "bad gateway"), ("OOMKilled", "out of RAM"), ("won't load", "outage")]
        {
            assert_eq!(shared(&Terms::of_incident(a), &Terms::of_incident(b)), 1, "{a}, {b}");
            assert_eq!(shared(&Terms::of(a), &Terms::of(b)), 0, "{a}, {b}");
        }
    }

    #[test]
    fn small_talk_is_dropped_only_from_incidents() {
        let chat = "hey, anyone else seeing this since yesterday?";
        assert_eq!(Terms::of_incident(chat).length(), 0);
        assert_eq!(shared(&Terms::of(chat), &Terms::of("yesterday")), 1);
    }
}
