//! Finds verbs among words, and says how two verbs stand to each other.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::VocabularyError;
use super::file::{File, List};
use super::phrases::Phrases;
use crate::action::word::{self, Grammar, Word};

/// The verbs that the readers themselves conclude, from values or from grammar.
pub const CHANGE: &str = "change";
pub const RAISE: &str = "raise";
pub const LOWER: &str = "lower";
pub const ENABLE: &str = "enable";
pub const DISABLE: &str = "disable";
pub const ALLOW: &str = "allow";
pub const UPGRADE: &str = "upgrade";
pub const ROLLBACK: &str = "rollback";
pub const DELETE: &str = "delete";
pub const CLEAR: &str = "clear";
pub const RETRY: &str = "retry";
pub const RUN: &str = "run";
pub const LOOK: &str = "look";

/// The verbs that a wording can mean. "Bump" is both `raise` and `upgrade`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Senses(Vec<String>);

impl Senses {
    pub fn of(verb: &str) -> Self {
        Self(vec![verb.to_owned()])
    }

    pub fn has(&self, verb: &str) -> bool {
        self.iter().any(|sense| sense == verb)
    }

    pub fn is_only(&self, verb: &str) -> bool {
        self.0 == [verb]
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn add(&mut self, verb: &str) {
        if !self.has(verb) {
            self.0.push(verb.to_owned());
        }
    }

    pub fn extend(&mut self, more: &Self) {
        more.iter().for_each(|verb| self.add(verb));
    }

    pub fn remove(&mut self, verb: &str) {
        self.0.retain(|sense| sense != verb);
    }
}

/// A verb that was found, and the positions of its words, which need not be adjacent.
#[derive(Debug, Clone, Default)]
pub struct Found {
    pub senses: Senses,
    pub positions: Vec<usize>,
}

impl Found {
    pub fn shifted(mut self, by: usize) -> Self {
        self.positions.iter_mut().for_each(|position| *position += by);
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Same,
    /// The same, but only as "change" is the same as "change".
    Vague,
    /// They usually come to the same.
    Like,
    /// They may come to the same.
    Near,
    /// One of them is unknown, or says only that something was run.
    Open,
    Unrelated,
    Opposite,
}

type Pairs = HashSet<(String, String)>;

#[derive(Default)]
pub struct Verbs {
    phrases: Phrases,
    cues: Phrases,
    spellings: HashSet<String>,
    /// By the stem of a verb, the setting that it changes unless another is named.
    assumed: HashMap<String, String>,
    vague: HashSet<String>,
    swaps: HashSet<String>,
    routine: HashSet<String>,
    like: Pairs,
    near: Pairs,
    opposite: Pairs,
    applies: Pairs,
    sequences: Vec<([String; 2], String)>,
}

impl Verbs {
    pub fn new(files: &[File]) -> Result<Self, VocabularyError> {
        let mut verbs = Self::default();
        for (name, entry) in files.iter().flat_map(|file| &file.verbs) {
            let related = [&entry.like, &entry.near, &entry.opposite, &entry.applies].into_iter();
            let steps = entry.steps.iter().flatten().chain(entry.when.keys()).map(String::as_str);
            let defined = |other: &&str| files.iter().any(|file| file.verbs.contains_key(*other));
            if let Some(other) = related.flat_map(List::iter).chain(steps).find(|v| !defined(v)) {
                let (entry, name) = (name.clone(), other.to_owned());
                return Err(VocabularyError::Undefined { entry, name, kind: "verb" });
            }
            verbs.phrases.add(&entry.words, name, None);
            verbs.cues.add(&entry.cues, name, None);
            for (after, cues) in &entry.when {
                verbs.cues.add(cues, name, Some(after));
            }
            let first_words = entry.words.iter().filter_map(|phrase| phrase.split(' ').next());
            verbs.spellings.extend(first_words.map(str::to_lowercase));
            for (setting, words) in &entry.assumes {
                verbs.assumed.extend(words.iter().map(|word| (word::stem(word), setting.clone())));
            }
            verbs.vague.extend(entry.vague.then(|| name.clone()));
            verbs.swaps.extend(entry.swaps.then(|| name.clone()));
            verbs.routine.extend(entry.routine.then(|| name.clone()));
            let pair = |other: &str| (name.clone(), other.to_owned());
            verbs.like.extend(entry.like.iter().map(pair));
            verbs.near.extend(entry.near.iter().map(pair));
            verbs.opposite.extend(entry.opposite.iter().map(pair));
            verbs.applies.extend(entry.applies.iter().map(pair));
            verbs.sequences.extend(entry.steps.iter().map(|steps| (steps.clone(), name.clone())));
        }
        Ok(verbs)
    }

    /// The verb that `words` open with. The longest phrase wins, then the most compact.
    pub fn opening(&self, words: &[Word]) -> Option<Found> {
        let first = words.first().filter(|word| !names_a_doer(word) || self.is_base_form(word))?;
        let reach = self.reach(words);
        let phrases = self.phrases.starting(&first.stem);
        let matches: Vec<_> = phrases.filter_map(|p| Some((p.find(words, reach)?, p))).collect();
        let all = matches.iter().map(|(positions, _)| positions);
        let best = all.max_by_key(|positions| (positions.len(), Reverse(positions.last())))?;
        let mut senses = Senses::default();
        matches
            .iter()
            .filter(|(at, _)| at == best)
            .for_each(|(_, phrase)| senses.add(&phrase.verb));
        Some(Found { senses, positions: best.clone() })
    }

    /// How far a verb's particle may be from it: not into the next clause.
    fn reach(&self, words: &[Word]) -> usize {
        const FURTHEST: usize = 12;
        let ends_clause = |at: &usize| {
            let takes_object = |next: &Word| {
                next.is_content() && words.get(at + 2).is_some_and(|word| word.is(Grammar::Article))
            };
            let next_is_verb =
                words.get(at + 1).is_some_and(|next| self.is_base_form(next) || takes_object(next));
            let word = &words[*at];
            let may_open_clause = word.is(Grammar::Join) || word.text == "to";
            word.is_punctuation() || word.is(Grammar::Aside) || may_open_clause && next_is_verb
        };
        let furthest = words.len().min(FURTHEST);
        (1..furthest).find(ends_clause).unwrap_or(furthest)
    }

    /// The verb that the first of `words` turns a vague one into: "more" makes it `raise`.
    pub fn cue(&self, senses: &Senses, words: &[Word]) -> Senses {
        let is_open = senses.is_empty() || senses.iter().any(|sense| self.vague.contains(sense));
        self.cues.find(words, |cue| is_open && cue.after.is_none())
    }

    /// What else a verb means when `words` are its object: deleting a pod is restarting it.
    pub fn implied(&self, senses: &Senses, words: &[Word]) -> Senses {
        self.cues.find(words, |cue| cue.after.as_ref().is_some_and(|verb| senses.has(verb)))
    }

    /// The definite verbs that one stem is a word or a cue for.
    pub fn evoked_by(&self, stem: &str) -> Senses {
        let all = [&self.phrases, &self.cues].into_iter();
        let phrases = all.flat_map(|phrases| phrases.starting(stem));
        let mut senses = Senses::default();
        phrases.filter(|phrase| phrase.is_one_word()).for_each(|phrase| senses.add(&phrase.verb));
        self.without_vague(&senses)
    }

    /// To "scale" is to change the replicas.
    pub fn assumed_by(&self, stem: &str) -> Option<&str> {
        self.assumed.get(stem).map(String::as_str)
    }

    pub fn opposites(&self, senses: &Senses) -> Senses {
        let both_ways = self.opposite.iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let opposites = both_ways.filter(|(verb, _)| senses.has(verb));
        let sorted: BTreeSet<String> = opposites.map(|(_, opposite)| opposite.clone()).collect();
        self.without_vague(&Senses(sorted.into_iter().collect()))
    }

    pub fn without_vague(&self, senses: &Senses) -> Senses {
        Senses(senses.0.iter().filter(|sense| !self.vague.contains(*sense)).cloned().collect())
    }

    /// Those of `senses` that have anything to do with `other`.
    pub fn related_to(&self, senses: &Senses, other: &Senses) -> Senses {
        let is_related =
            |sense: &&String| self.relation(&Senses::of(sense), other) != Relation::Unrelated;
        Senses(senses.0.iter().filter(is_related).cloned().collect())
    }

    /// The verb that a run-together word starts with, and the rest of it: `disablegossip`.
    pub fn prefix<'a>(&self, word: &'a str) -> Option<(&'a str, &'a str)> {
        const SHORTEST_PIECE: usize = 3;
        let cuts = (SHORTEST_PIECE..word.len().saturating_sub(SHORTEST_PIECE).min(12)).rev();
        cuts.filter_map(|at| word.split_at_checked(at))
            .find(|(verb, _)| self.spellings.contains(*verb))
    }

    /// It is spelled as the vocabulary spells a verb, with no ending.
    pub fn is_base_form(&self, word: &Word) -> bool {
        self.spellings.contains(&word.text)
    }

    /// It leaves to the other words what is done: "set", "add", "run", or no known verb at all.
    pub fn is_vague(&self, senses: &Senses) -> bool {
        senses.iter().all(|sense| self.vague.contains(sense))
    }

    /// It makes two sides trade places, so either side can be named as its object.
    pub fn swaps(&self, senses: &Senses) -> bool {
        senses.iter().any(|sense| self.swaps.contains(sense))
    }

    /// It is tried on everything, so two steps may well share it by chance.
    pub fn is_routine(&self, verb: &str) -> bool {
        self.routine.contains(verb)
    }

    pub fn is_remedial(&self, senses: &Senses) -> bool {
        !senses.has(LOOK) && !senses.has(RUN) && !senses.is_empty()
    }

    pub fn relation(&self, a: &Senses, b: &Senses) -> Relation {
        let is_open = |senses: &Senses| senses.is_empty() || senses.is_only(RUN);
        let either_way = |pairs| holds(pairs, a, b) || holds(pairs, b, a);
        if is_open(a) || is_open(b) {
            Relation::Open
        } else if a.iter().any(|sense| b.has(sense) && !self.vague.contains(sense)) {
            Relation::Same
        } else if either_way(&self.opposite) {
            Relation::Opposite
        } else if a.iter().any(|sense| b.has(sense)) {
            Relation::Vague
        } else if either_way(&self.like) {
            Relation::Like
        } else if either_way(&self.near) {
            Relation::Near
        } else {
            Relation::Unrelated
        }
    }

    /// Whether `then` is how a change made by `first` is put into effect.
    pub fn puts_into_effect(&self, then: &Senses, first: &Senses) -> bool {
        holds(&self.applies, then, first)
    }

    /// "Deploy a fix" puts into effect a change of its own.
    pub fn carries_a_change(&self, senses: &Senses) -> bool {
        let change = self.without_vague(senses);
        let mut carriers = senses.iter().filter(|sense| self.vague.contains(*sense));
        carriers.any(|carrier| self.puts_into_effect(&Senses::of(carrier), &change))
    }

    /// The verb that two make up between them: `stop` and then `start` is `restart`.
    pub fn sequence(&self, first: &Senses, then: &Senses) -> Option<&str> {
        let found = self.sequences.iter().find(|([a, b], _)| first.has(a) && then.has(b));
        found.map(|(_, verb)| verb.as_str())
    }
}

fn holds(pairs: &Pairs, a: &Senses, b: &Senses) -> bool {
    a.iter().any(|a| b.iter().any(|b| pairs.contains(&(a.to_owned(), b.to_owned()))))
}

/// "Updater" has the stem of "update", and is no verb.
fn names_a_doer(word: &Word) -> bool {
    ["er", "ers", "or", "ors"].iter().any(|ending| word.text.ends_with(ending))
}
