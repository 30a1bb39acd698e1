//! What the symptoms add to a comparison: which things are in play, and their present values.

use std::cell::OnceCell;

use crate::Situation;
use crate::action::amount::Amount;
use crate::action::step::Step;
use crate::action::target::{self, Role, Term};
use crate::action::word::Word;
use crate::action::{Vocabulary, start_of};

/// Symptoms say what is wrong first, and go on with logs.
const MAX_SYMPTOM_BYTES: usize = 1024;
/// A number is described by the words this close to it.
const NEIGHBOURS: usize = 4;

/// What a scene makes of a term.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Absent,
    /// It has a word that can mean the same.
    Implied,
    /// It has this very word.
    Named,
    /// The word is part of the troubled service's name.
    Service,
}

/// What is known around two actions when they are compared. It is read once, if a comparison
/// comes to need it.
pub struct Scene<'a> {
    symptoms: &'a str,
    service: Option<&'a str>,
    closeness: &'a dyn Fn(&str, &str) -> f32,
    words: OnceCell<Vec<(Role, Word)>>,
    terms: OnceCell<Vec<Term>>,
    service_terms: OnceCell<Vec<Term>>,
}

impl<'a> Scene<'a> {
    /// The `symptoms` tell what "it" and "the database" refer to. `closeness` is the cosine of two
    /// actions' embeddings, and a call can cost milliseconds.
    pub fn new(
        symptoms: &'a str,
        service: Option<&'a str>,
        closeness: &'a dyn Fn(&str, &str) -> f32,
    ) -> Self {
        let (words, terms, service_terms) = Default::default();
        Self { symptoms, service, closeness, words, terms, service_terms }
    }

    pub fn of(today: &'a Situation, closeness: &'a dyn Fn(&str, &str) -> f32) -> Self {
        Self::new(&today.symptoms, today.service.as_deref(), closeness)
    }
}

/// A scene, with the vocabulary to read it by.
pub struct Backdrop<'a> {
    pub vocabulary: &'a Vocabulary,
    scene: &'a Scene<'a>,
}

impl<'a> Backdrop<'a> {
    pub fn new(vocabulary: &'a Vocabulary, scene: &'a Scene<'a>) -> Self {
        Self { vocabulary, scene }
    }

    pub fn closeness(&self, a: &str, b: &str) -> f32 {
        (self.scene.closeness)(a, b)
    }

    pub fn presence(&self, term: &Term) -> Presence {
        let is_named = |known: &Term| term.stems.iter().all(|stem| known.stems.contains(stem));
        if self.service().iter().any(|part| part.shares_a_word_with(term)) {
            Presence::Service
        } else if self.terms().iter().any(is_named) {
            Presence::Named
        } else if self.terms().iter().any(|known| known.matches(term, self.vocabulary.nouns())) {
            Presence::Implied
        } else {
            Presence::Absent
        }
    }

    /// Whether the symptoms give one as the name of the other: "the scraper at 203.0.113.9".
    pub fn introduces_as(&self, a: &Term, b: &Term) -> bool {
        const FURTHEST: usize = 3;
        let (id, description) = match (a.is_id(), b.is_id()) {
            (true, false) => (a, b),
            (false, true) => (b, a),
            _ => return false,
        };
        let terms = self.terms();
        let mut places = (0..terms.len()).filter(|&at| terms[at].text == id.text);
        places.any(|at| {
            let mut around = terms.iter().take(at + 2).skip(at.saturating_sub(FURTHEST));
            around.any(|term| term.phrase + 1 >= terms[at].phrase && term.equals(description))
        })
    }

    fn terms(&self) -> &[Term] {
        self.scene.terms.get_or_init(|| target::all_terms(self.vocabulary, self.words()))
    }

    /// The value that the symptoms give for what `step` sets: "the pool has 5 nodes".
    pub fn present_value(&self, step: &Step) -> Option<Amount> {
        let words = self.words();
        let comparable =
            |amount: &Amount| step.new_values.iter().any(|new| new.dimension == amount.dimension);
        let amounts = words.iter().enumerate().filter(|(_, (_, word))| word.is_content());
        let amounts =
            amounts.filter_map(|(at, (_, word))| Some((at, word.amount().filter(comparable)?)));
        let described = amounts.map(|(at, amount)| {
            let before =
                words[..at].iter().rev().take(NEIGHBOURS).take_while(|(_, w)| !w.is_punctuation());
            let after =
                words[at..].iter().take(NEIGHBOURS).take_while(|(_, w)| !w.is_punctuation());
            let neighbours =
                target::terms(self.vocabulary, &words[at - before.count()..at + after.count()]);
            let is_set = |near: &&Term| {
                step.terms.iter().any(|term| term.matches(near, self.vocabulary.nouns()))
            };
            (neighbours.iter().filter(is_set).count(), amount)
        });
        described
            .filter(|&(shared, _)| shared > 0)
            .max_by_key(|&(shared, _)| shared)
            .map(|(_, amount)| amount)
    }

    /// A value in the symptoms that `step` goes one way from, and `other` the other way.
    pub fn value_between(&self, step: &Step, other: Amount) -> Option<Amount> {
        let own = *step.new_values.first()?;
        let mut amounts = self.words().iter().filter_map(|(_, word)| word.amount());
        amounts.find(|&value| own < value && value < other || other < value && value < own)
    }

    fn service(&self) -> &[Term] {
        let name = self.scene.service.unwrap_or_default();
        self.scene.service_terms.get_or_init(|| target::terms(self.vocabulary, &self.read(name)))
    }

    fn words(&self) -> &[(Role, Word)] {
        let texts = [self.scene.symptoms, "\n", self.scene.service.unwrap_or_default()];
        self.scene
            .words
            .get_or_init(|| texts.into_iter().flat_map(|text| self.read(text)).collect())
    }

    fn read(&self, text: &str) -> Vec<(Role, Word)> {
        let words = self.vocabulary.words(start_of(text, MAX_SYMPTOM_BYTES));
        words.into_iter().map(|word| (Role::Object, word)).collect()
    }
}
