//! A vocabulary file as it is written. `docs/actions.md` describes every field.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Vocabulary, VocabularyError};
use crate::action::Scene;
use crate::action::likeness::MIDDLING_COSINE;
use crate::action::word::Grammar;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub grammar: BTreeMap<Grammar, List>,
    pub irregular: BTreeMap<String, String>,
    pub verbs: BTreeMap<String, VerbEntry>,
    pub nouns: BTreeMap<String, NounEntry>,
    /// What holds for every tool, known or not.
    pub commands: CommandsEntry,
    pub tools: BTreeMap<String, ToolEntry>,
}

/// Phrases with commas between them.
#[derive(Debug, Default, Clone, Deserialize)]
pub struct List(String);

impl List {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split(',').map(str::trim).filter(|phrase| !phrase.is_empty())
    }

    pub fn has(&self, phrase: &str) -> bool {
        self.iter().any(|listed| listed == phrase)
    }

    pub fn add(&mut self, more: &Self) {
        self.0.push(',');
        self.0.push_str(&more.0);
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VerbEntry {
    pub words: List,
    pub vague: bool,
    pub swaps: bool,
    pub routine: bool,
    pub cues: List,
    pub when: BTreeMap<String, List>,
    pub assumes: BTreeMap<String, List>,
    pub like: List,
    pub near: List,
    pub opposite: List,
    pub steps: Vec<[String; 2]>,
    pub applies: List,
    pub same: Vec<[String; 2]>,
    pub different: Vec<[String; 2]>,
}

/// How much a noun says about which action is meant.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NounClass {
    /// A sort of thing that there are many of: a pod, a machine, a file.
    Kind,
    /// One side of a pair: primary or standby, reads or writes.
    Side,
    /// What can be raised or lowered: memory, a timeout.
    Setting,
    /// A part of a system: the database, nginx.
    #[default]
    Thing,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NounEntry {
    pub words: List,
    pub class: Option<NounClass>,
    pub is: List,
    pub members: List,
    pub opposite: List,
    pub same: Vec<[String; 2]>,
    pub different: Vec<[String; 2]>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommandsEntry {
    pub looks: List,
    pub noise: List,
    pub rehearsals: List,
    pub switches: List,
    pub ignore: List,
    pub scope: List,
    pub place: List,
    pub target: List,
    pub origin: List,
    pub destination: List,
    pub old_value: List,
    pub does: BTreeMap<String, List>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ToolEntry {
    pub names: List,
    pub about: List,
    pub conventional: bool,
    pub single_dash: bool,
    pub bare: bool,
    pub switches: List,
    pub ignore: List,
    pub scope: List,
    pub place: List,
    pub target: List,
    pub values: List,
    pub runs: List,
    pub reads: List,
    pub prepares: List,
    pub inert: List,
    pub does: BTreeMap<String, List>,
    pub same: Vec<[String; 2]>,
    pub different: Vec<[String; 2]>,
    pub read_only: Vec<String>,
}

impl File {
    /// Runs the examples with a middling closeness, so that each rests on the vocabulary alone.
    pub fn broken_examples(&self, vocabulary: &Vocabulary) -> Vec<VocabularyError> {
        let scene = Scene::new("", None, &|_, _| MIDDLING_COSINE);
        let repeats =
            |[a, b]: &[String; 2]| vocabulary.parse(a).repeats(&vocabulary.parse(b), &scene);
        let verbs = self.verbs.iter().map(|(name, verb)| (name, &verb.same, &verb.different));
        let nouns = self.nouns.iter().map(|(name, noun)| (name, &noun.same, &noun.different));
        let tools = self.tools.iter().map(|(name, tool)| (name, &tool.same, &tool.different));
        let mut claims = Vec::new();
        for (entry, same, different) in verbs.chain(nouns).chain(tools) {
            for [a, b] in same.iter().filter(|pair| !repeats(pair)) {
                claims.push((entry, format!("`{a}` is the same as `{b}`")));
            }
            for [a, b] in different.iter().filter(|pair| repeats(pair)) {
                claims.push((entry, format!("`{a}` is different from `{b}`")));
            }
        }
        for (entry, tool) in &self.tools {
            let changing = tool.read_only.iter().filter(|c| !vocabulary.parse(c).is_read_only());
            claims.extend(changing.map(|command| (entry, format!("`{command}` is read-only"))));
        }
        let broken =
            |(entry, claim): (&String, _)| VocabularyError::Example { entry: entry.clone(), claim };
        claims.into_iter().map(broken).collect()
    }
}
