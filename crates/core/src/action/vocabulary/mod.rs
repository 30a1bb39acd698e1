//! What words and tools mean: the built-in data files and a user's additions, indexed.

pub mod file;
pub mod nouns;
mod phrases;
pub mod tools;
pub mod verbs;

use std::fmt;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use super::word::{self, Form, Grammar, Word};
use file::File;
use nouns::Nouns;
use tools::Tools;
use verbs::Verbs;

pub(super) const BUILT_IN: &[&str] = &[
    include_str!("../../../data/grammar.toml"),
    include_str!("../../../data/verbs/general.toml"),
    include_str!("../../../data/verbs/processes.toml"),
    include_str!("../../../data/verbs/settings.toml"),
    include_str!("../../../data/verbs/storage.toml"),
    include_str!("../../../data/verbs/traffic.toml"),
    include_str!("../../../data/nouns/kinds.toml"),
    include_str!("../../../data/nouns/parts.toml"),
    include_str!("../../../data/nouns/settings.toml"),
    include_str!("../../../data/nouns/sides.toml"),
    include_str!("../../../data/nouns/systems.toml"),
    include_str!("../../../data/tools/clouds.toml"),
    include_str!("../../../data/tools/delivery.toml"),
    include_str!("../../../data/tools/machines.toml"),
    include_str!("../../../data/tools/networks.toml"),
    include_str!("../../../data/tools/platforms.toml"),
    include_str!("../../../data/tools/queues.toml"),
    include_str!("../../../data/tools/shell.toml"),
    include_str!("../../../data/tools/stores.toml"),
    include_str!("../../../data/tools/windows.toml"),
];

/// The verbs, synonyms and command shapes that actions are read with. Cheap to clone.
#[derive(Clone)]
pub struct Vocabulary(Arc<Index>);

struct Index {
    grammar: HashMap<String, Grammar>,
    irregular: HashMap<String, String>,
    verbs: Verbs,
    nouns: Nouns,
    tools: Tools,
}

#[derive(Debug, thiserror::Error)]
pub enum VocabularyError {
    #[error("the action vocabulary is not valid: {0}")]
    Malformed(#[from] toml::de::Error),
    #[error("the action vocabulary's entry `{entry}` refers to `{name}`, which is no {kind}")]
    Undefined { entry: String, name: String, kind: &'static str },
    #[error("in the action vocabulary, `{0}` must end in COMMAND, SCRIPT, SQL or CODE")]
    NoPayload(String),
    #[error("the action vocabulary's example for `{entry}` does not hold: {claim}")]
    Example { entry: String, claim: String },
}

impl Vocabulary {
    pub fn built_in() -> Self {
        static SHARED: LazyLock<Vocabulary> = LazyLock::new(|| {
            Vocabulary::from_sources(BUILT_IN).expect("a test loads the built-in vocabulary")
        });
        SHARED.clone()
    }

    /// The built-in vocabulary with a user's TOML added to it. Their examples must hold.
    pub fn extended(additions: &str) -> Result<Self, VocabularyError> {
        let vocabulary = Self::from_sources(&[BUILT_IN, &[additions]].concat())?;
        let broken = toml::from_str::<File>(additions)?.broken_examples(&vocabulary);
        broken.into_iter().next().map_or(Ok(vocabulary), Err)
    }

    fn from_sources(sources: &[&str]) -> Result<Self, VocabularyError> {
        let files = sources.iter().map(|source| toml::from_str(source));
        let files: Vec<File> = files.collect::<Result<_, _>>()?;
        let grammar = files.iter().flat_map(|file| &file.grammar);
        let grammar = grammar.flat_map(|(&job, words)| words.iter().map(move |w| (w.into(), job)));
        let irregular = files.iter().flat_map(|file| &file.irregular);
        Ok(Self(Arc::new(Index {
            grammar: grammar.collect(),
            irregular: irregular.map(|(past, base)| (past.clone(), word::stem(base))).collect(),
            verbs: Verbs::new(&files)?,
            nouns: Nouns::new(&files)?,
            tools: Tools::new(&files)?,
        })))
    }

    /// Whether a word, in any tense, says by itself that somebody intervened: "restarted" and
    /// "rollback" do, while "checked" and "made" do not.
    pub fn is_remedial_verb(&self, word: &str) -> bool {
        let words = self.words(word);
        self.verbs().opening(&words).is_some_and(|verb| self.verbs().is_remedial(&verb.senses))
    }

    /// Splits a text into words, and marks those that only hold the sentence together.
    pub(super) fn words(&self, text: &str) -> Vec<Word> {
        let mut words = word::split(text);
        for word in &mut words {
            if let Some(base) = self.0.irregular.get(&word.text) {
                word.stem.clone_from(base);
            }
        }
        let mut at = 0;
        while at < words.len() {
            let (length, job) = self.grammar_opening(&words[at..]).unzip();
            let end = at + length.unwrap_or(1);
            words[at..end].iter_mut().for_each(|word| word.grammar = job);
            at = end;
        }
        words
    }

    fn grammar_opening(&self, words: &[Word]) -> Option<(usize, Grammar)> {
        const LONGEST_PHRASE: usize = 3;
        let loose = words.iter().take(LONGEST_PHRASE).take_while(|word| word.form != Form::Part);
        let texts: Vec<&str> = loose.map(|word| word.text.as_str()).collect();
        let job = |length: usize| Some((length, *self.0.grammar.get(&texts[..length].join(" "))?));
        (1..=texts.len()).rev().find_map(job)
    }

    pub(super) fn grammar_of(&self, word: &str) -> Option<Grammar> {
        self.0.grammar.get(word).copied()
    }

    pub(super) fn is_past_tense(&self, word: &Word) -> bool {
        let regular = word.text.ends_with("ed") && word.text != word.stem;
        regular || self.0.irregular.contains_key(&word.text)
    }

    pub(super) fn verbs(&self) -> &Verbs {
        &self.0.verbs
    }

    pub(super) fn nouns(&self) -> &Nouns {
        &self.0.nouns
    }

    pub(super) fn tools(&self) -> &Tools {
        &self.0.tools
    }
}

impl fmt::Debug for Vocabulary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vocabulary").finish_non_exhaustive()
    }
}
