//! One telling of something that was done, and whether two tellings are of the same thing.

use std::collections::BTreeSet;

use super::super::sentence::Sentence;
use super::account::Line;
use super::grammar::GRAMMAR;
use super::mention::Mention;
use super::verbs::Kind;

/// Comparing only so many letters makes "limits" and "limiting" one word.
const STEM_LETTERS: usize = 5;

#[derive(Debug, Clone)]
pub struct Deed<'a> {
    pub mention: Mention,
    pub line: Line<'a>,
    /// The stems of the words that tell its target from others.
    pub marks: BTreeSet<String>,
}

impl<'a> Deed<'a> {
    pub fn new(mention: Mention, line: Line<'a>) -> Self {
        let spaced = mention.target.replace(['`', '-', '_', '/', '.'], " ");
        let words = Sentence::whole(&spaced);
        let marks = (0..words.len())
            .filter(|&at| !words.word_is(at, &GRAMMAR.indistinct))
            .map(|at| words.word(at).trim_end_matches('s').chars().take(STEM_LETTERS).collect())
            .collect();
        Self { mention, line, marks }
    }

    pub fn target(&self) -> &str {
        &self.mention.target
    }

    pub fn kind(&self) -> Kind {
        self.mention.verb.kind
    }

    /// It does not say what it acted on, as in "deployed the fix".
    pub fn is_vague(&self) -> bool {
        self.marks.is_empty()
    }

    /// The verb and the target, or the command that was run.
    pub fn action(&self) -> String {
        let verb = &self.mention.verb.name;
        let command = self.target().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
        match command {
            Some(command) if self.kind() == Kind::Vague && command.contains(' ') => {
                command.replace('`', "")
            }
            _ => {
                let (initial, rest) = verb.split_at(1);
                let action = format!("{}{rest} {}", initial.to_uppercase(), self.target());
                action.replace(['`', '"'], "").trim_end().to_owned()
            }
        }
    }

    /// From 0 to 1: how surely the two tell of one action.
    pub fn likeness(&self, other: &Self) -> f32 {
        let shared = self.marks.intersection(&other.marks).count() as f32;
        let overlap = shared / self.marks.len().min(other.marks.len()).max(1) as f32;
        let is_same_family = self.mention.verb.family == other.mention.verb.family;
        let is_loose = self.kind() != Kind::Remedy || other.kind() != Kind::Remedy;
        match (is_same_family, self.is_vague() || other.is_vague()) {
            (true, true) => 0.5,
            (true, false) => overlap,
            (false, _) if is_loose => overlap * 0.6,
            (false, _) => 0.0,
        }
    }
}
