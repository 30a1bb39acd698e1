//! The words that facts are read with.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::Deserialize;

pub(super) static LEXICON: LazyLock<Lexicon> =
    LazyLock::new(|| toml::from_str(include_str!("lexicon.toml")).expect("the lexicon is valid"));

/// `lexicon.toml` explains each list.
#[derive(Deserialize)]
pub(super) struct Lexicon {
    pub agents: WordSet,
    pub users: WordSet,
    pub headings: WordSet,
    pub common: WordSet,
    pub verbs: WordSet,
    past_tenses: WordSet,
    pub asides: WordSet,
    pub negations: WordSet,
    pub hedges: WordSet,
    pub pointers: WordSet,
    pub value_ends: WordSet,
    pub framing: WordSet,
    pub attributes: WordSet,
    pub links: Vec<String>,
    pub relations: Vec<Relation>,
}

#[derive(Deserialize)]
pub(super) struct Relation {
    pub name: String,
    #[serde(default)]
    pub exclusive: bool,
    /// Only a name can be its value.
    #[serde(default)]
    pub named: bool,
    pub affirmed_by: Vec<String>,
    #[serde(default)]
    pub denied_by: Vec<String>,
}

impl Lexicon {
    pub fn is_past_tense(&self, word: &str) -> bool {
        (word.ends_with("ed") && !word.ends_with("eed")) || self.past_tenses.contains(word)
    }
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub(super) struct WordSet(HashSet<String>);

impl WordSet {
    pub fn contains(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

impl From<String> for WordSet {
    fn from(words: String) -> Self {
        Self(words.split_whitespace().map(str::to_owned).collect())
    }
}
