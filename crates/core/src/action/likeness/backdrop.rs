//! What the symptoms add to a comparison: which things are in play, and their present values.

use std::cell::OnceCell;

use crate::action::amount::Amount;
use crate::action::step::Step;
use crate::action::target::{self, Class, Role, Term};
use crate::action::word::Word;
use crate::action::{Scene, Vocabulary, start_of};

/// Symptoms say what is wrong first, and go on with logs.
const MAX_SYMPTOM_BYTES: usize = 1024;
/// A number is described by the words this close to it.
const NEIGHBOURS: usize = 4;

/// A scene, read only if a comparison comes to need it.
pub struct Backdrop<'a> {
    pub vocabulary: &'a Vocabulary,
    scene: &'a Scene<'a>,
    words: OnceCell<Vec<(Role, Word)>>,
    terms: OnceCell<Vec<Term>>,
}

impl<'a> Backdrop<'a> {
    pub fn new(vocabulary: &'a Vocabulary, scene: &'a Scene<'a>) -> Self {
        Self { vocabulary, scene, words: OnceCell::new(), terms: OnceCell::new() }
    }

    pub fn closeness(&self, a: &str, b: &str) -> f32 {
        (self.scene.closeness)(a, b)
    }

    /// Whether the symptoms or the service's name speak of it.
    pub fn mentions(&self, term: &Term) -> bool {
        self.terms().iter().any(|mentioned| mentioned.matches(term, self.vocabulary.nouns()))
    }

    /// Whether the symptoms give one as the name of the other: "the scraper at 203.0.113.9".
    pub fn introduces_as(&self, a: &Term, b: &Term) -> bool {
        const FURTHEST: usize = 3;
        let is_id = |term: &Term| {
            matches!(term.class, Class::Label(_)) || term.text.contains(char::is_numeric)
        };
        let (id, description) = match (is_id(a), is_id(b)) {
            (true, false) => (a, b),
            (false, true) => (b, a),
            _ => return false,
        };
        let terms = self.terms();
        let mut places = (0..terms.len()).filter(|&at| terms[at].text == id.text);
        places.any(|at| {
            let before = &terms[at.saturating_sub(FURTHEST)..at];
            before
                .iter()
                .any(|term| term.phrase + 1 >= terms[at].phrase && term.equals(description))
        })
    }

    fn terms(&self) -> &[Term] {
        self.terms.get_or_init(|| target::all_terms(self.vocabulary, self.words()))
    }

    /// The value that the symptoms give for what `step` sets: "the pool has 5 nodes".
    pub fn present_value(&self, step: &Step) -> Option<Amount> {
        let words = self.words();
        let comparable =
            |amount: &Amount| step.new_values.iter().any(|new| new.dimension == amount.dimension);
        let amounts = words.iter().enumerate();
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

    fn words(&self) -> &[(Role, Word)] {
        self.words.get_or_init(|| {
            let symptoms = start_of(self.scene.symptoms, MAX_SYMPTOM_BYTES);
            let service = start_of(self.scene.service.unwrap_or_default(), MAX_SYMPTOM_BYTES);
            let words = self.vocabulary.words(&format!("{symptoms}\n{service}"));
            words.into_iter().map(|word| (Role::Object, word)).collect()
        })
    }
}
