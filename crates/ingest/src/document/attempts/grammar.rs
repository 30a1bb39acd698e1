//! The cues of `data/grammar.toml`, and where a sentence's clauses begin.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::document::cue::{self, Cue};
use crate::document::sentence::Sentence;

pub static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| cue::load(include_str!("../data/grammar.toml")));

#[derive(Deserialize)]
pub struct Grammar {
    pub adverb: Cue,
    pub adjective: Cue,
    pub actor: Cue,
    pub machine: Cue,
    pub passive: Cue,
    pub intent: Cue,
    pub means: Cue,
    pub opening: Cue,
    pub joiner: Cue,
    pub before_noun: Cue,
    pub after_noun: Cue,
    pub unreal: Cue,
    pub blamed: Cue,
    pub unintended: Cue,
    pub credit: Cue,
    pub mending: Cue,
    pub tentative: Cue,
    pub trying: Cue,
    pub reservation: Cue,
    pub fix: Cue,
    pub change: Cue,
    pub unnamed: Cue,
    pub place: Cue,
    pub making: Cue,
    pub description: Cue,
    pub with_command: Cue,
    pub new_value: Cue,
    pub responding: Cue,
    pub sequel: Cue,
    pub course: Cue,
    pub prevention: Cue,
    pub machine_output: Cue,
    pub beginning: Cue,
    pub unrelated: Cue,
    pub not_done: Cue,
    pub passed_over: Cue,
    pub hopeful: Cue,
    pub conjunction: Cue,
    pub personal_deed: Cue,
    pub command: Cue,
    pub decision: Cue,
    pub looking: Cue,
    pub victim: Cue,
    pub finite: Cue,
    pub copula: Cue,
    pub dial: Cue,
    pub boundary: Cue,
    pub adjunct: Cue,
    pub predicate: Cue,
    pub paperwork: Cue,
    pub process: Cue,
    pub view: Cue,
    pub condition: Cue,
    pub pronoun: Cue,
    pub indistinct: Cue,
    pub determiner: Cue,
    pub preposition: Cue,
}

impl Sentence<'_> {
    /// Whether the one word at `index` is of this kind.
    pub fn word_is(&self, index: usize, kind: &Cue) -> bool {
        kind.is_in(self.plain(index..index + 1))
    }

    /// The first word of the clause that holds the word at `index`.
    pub fn clause_start(&self, index: usize) -> usize {
        (0..index).rfind(|&at| self.word_is(at, &GRAMMAR.boundary)).map_or(0, |at| at + 1)
    }

    pub fn clause_end(&self, index: usize) -> usize {
        (index..self.len()).find(|&at| self.word_is(at, &GRAMMAR.boundary)).unwrap_or(self.len())
    }

    /// Where the aside in brackets that ends at `index` begins, if there is one.
    pub fn before_aside(&self, index: usize) -> usize {
        let opened = || (0..index).rfind(|&at| self.word(at) == "(");
        self.before(index).ends_with(") ").then(opened).flatten().unwrap_or(index)
    }

    /// Where the adverbs that lead up to `index` begin.
    pub fn before_adverbs(&self, index: usize) -> usize {
        (0..index).rfind(|&at| !self.word_is(at, &GRAMMAR.adverb)).map_or(0, |at| at + 1)
    }
}

pub fn is_article(word: &str) -> bool {
    matches!(word, "the" | "a" | "an" | "our")
}
