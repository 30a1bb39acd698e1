//! One telling of something that was done, and whether two tellings are of the same thing.

use std::collections::BTreeSet;

use super::account::Line;
use super::frame::Frame;
use super::grammar::GRAMMAR;
use super::mention::Mention;
use super::verbs::{self, Kind, Verb};
use crate::document::sentence::Sentence;

/// Comparing only so many letters makes "limits" and "limiting" one word.
const STEM_LETTERS: usize = 5;

#[derive(Debug, Clone)]
pub struct Deed<'a> {
    pub mention: Mention,
    pub line: Line<'a>,
    /// Its target, with what the context adds to its own words.
    pub name: String,
    /// The first verb of "cordoned and drained the node".
    pub begun_with: Option<&'static Verb>,
    /// The stems of the words that tell its target from others.
    marks: BTreeSet<String>,
}

impl<'a> Deed<'a> {
    pub fn new(mention: Mention, line: Line<'a>, name: String) -> Self {
        let spaced = mention.target.replace(['`', '-', '_', '/', '.'], " ");
        let words = Sentence::whole(&spaced);
        let marks = (0..words.len())
            .filter(|&at| !words.word_is(at, &GRAMMAR.indistinct))
            .map(|at| words.word(at).trim_end_matches('s').chars().take(STEM_LETTERS).collect())
            .collect();
        Self { mention, line, name, begun_with: None, marks }
    }

    pub fn target(&self) -> &str {
        &self.mention.target
    }

    pub fn kind(&self) -> Kind {
        self.mention.verb.kind
    }

    pub fn acts_at_once(&self) -> bool {
        self.mention.verb.acts_at_once
    }

    /// It does not say what it acted on, as in "deployed the fix".
    pub fn is_vague(&self) -> bool {
        self.marks.is_empty()
    }

    /// Its words alone show somebody trying to mend something.
    pub fn is_plainly_a_fix(&self) -> bool {
        self.kind() == Kind::Remedy
            || GRAMMAR.mending.is_in(self.line.sentence.all())
            || GRAMMAR.responding.is_in(self.line.sentence.all())
            || self.kind() == Kind::Delivery && self.ships_remedy()
            || self.mention.frame.is_personal() && (self.kind() != Kind::Vague || self.line.is_log)
    }

    /// "Merged the patch to raise the limit"
    fn ships_remedy(&self) -> bool {
        [self.line.sentence, &Sentence::whole(&self.name)]
            .into_iter()
            .any(verbs::has_remedy_as_purpose)
    }

    /// Its sentence calls it a fix, or it is a command that somebody ran.
    pub fn has_stated_purpose(&self) -> bool {
        self.mention.is_credited
            || self.names_a_fix() && self.mention.frame != Frame::Order
            || self.mention.command().is_some()
            || GRAMMAR.responding.is_in(self.line.sentence.all())
    }

    /// "We tried …", "at first we …"
    pub fn is_tentative(&self) -> bool {
        let sentence = self.line.sentence;
        GRAMMAR.tentative.is_in(sentence.before(self.mention.verb_at))
            || GRAMMAR.hopeful.is_in(sentence.all())
    }

    /// "We tried to drain it, but …", "neither draining it nor …" and "❌ drained it" tell of a
    /// failure, whatever comes next.
    pub fn was_thwarted(&self) -> bool {
        let sentence = self.line.sentence;
        let lead = sentence.before(sentence.before_adverbs(self.mention.verb_at));
        GRAMMAR.trying.is_in(lead) && sentence.from(self.mention.words.end).contains(" but ")
            || self.mention.frame == Frame::Gerund && lead.contains(" neither ")
            || lead == " _cross_ "
    }

    /// Nothing more is said of it, as there is in "rolling back took an hour".
    pub fn is_whole_clause(&self) -> bool {
        let sentence = self.line.sentence;
        let rest =
            sentence.plain(self.mention.words.start..sentence.clause_end(self.mention.words.end));
        !GRAMMAR.finite.is_in(rest) && !self.target().is_empty()
    }

    /// The word at `index` says something of it, as "did" does in "restarting it did not".
    pub fn is_subject_of(&self, index: usize) -> bool {
        let is_phrase = matches!(self.mention.frame, Frame::Gerund | Frame::Noun | Frame::Terse);
        is_phrase && self.mention.words.end == index && self.is_plainly_a_fix()
    }

    /// Its sentence goes on with "but" or "without", so something was amiss.
    pub fn has_reservation(&self) -> bool {
        let sentence = self.line.sentence;
        GRAMMAR.reservation.is_in(sentence.from(self.mention.words.end))
            || sentence.before(self.mention.verb_at).contains(" even after ")
    }

    /// "The next morning we …", "resumed the jobs"
    pub fn is_told_as_a_sequel(&self) -> bool {
        let verb = self.mention.verb;
        verb.stands_down && !verb.undoes || GRAMMAR.sequel.is_in(self.line.sentence.all())
    }

    /// "Deployed the fix"
    pub fn names_a_fix(&self) -> bool {
        GRAMMAR.fix.is_in(self.line.sentence.plain(self.mention.words.clone()))
    }

    /// A narrative tells of it as a responder's remedy, though not of what came of it.
    pub fn is_told_as_the_fix(&self) -> bool {
        let sentence = self.line.sentence;
        let is_backdrop =
            sentence.before(sentence.clause_start(self.mention.verb_at)).ends_with(" when ");
        let is_by_person =
            matches!(self.mention.frame, Frame::Active | Frame::Noun) && !is_backdrop;
        self.names_a_fix()
            || GRAMMAR.responding.is_in(self.line.sentence.all()) && self.kind() != Kind::Vague
            || is_by_person && self.kind() == Kind::Remedy
    }

    /// The share of the shorter target's words that the other has too.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared = self.marks.intersection(&other.marks).count();
        shared as f32 / self.marks.len().min(other.marks.len()).max(1) as f32
    }

    /// From 0 to 1: how surely the two tell of one action. Two remedies of different families are
    /// different actions, while a loose verb such as "change" can stand for any other.
    pub fn likeness(&self, other: &Self) -> f32 {
        let overlap = self.overlap(other);
        let is_same_family = self.mention.verb.family == other.mention.verb.family;
        let is_loose = self.kind() != Kind::Remedy || other.kind() != Kind::Remedy;
        match (is_same_family, self.is_vague() || other.is_vague()) {
            (true, true) => 0.5,
            (true, false) => overlap,
            (false, _) if is_loose => overlap * 0.6,
            (false, _) => overlap * 0.25,
        }
    }
}
