//! Cuts a text into clauses, each around one verb.

use std::ops::Range;

use super::opening::{Mood, Opening, Stretch};
use crate::action::Vocabulary;
use crate::action::vocabulary::verbs::{CHANGE, Found, LOOK, RUN, Senses};
use crate::action::word::{Form, Grammar, Word};

#[derive(Debug, Clone)]
pub struct Clause {
    pub verb: Senses,
    pub spelling: Option<String>,
    pub mood: Mood,
    /// Its words, without the verb's.
    pub words: Vec<Word>,
    /// Words around it that belong to no clause: "it is stuck, ...".
    pub setting: Vec<Word>,
    pub span: Range<usize>,
}

pub fn split(vocabulary: &Vocabulary, words: &[Word]) -> Vec<Clause> {
    let sentences = words.split(|word| word.form == Form::Stop);
    sentences.flat_map(|sentence| clauses_of(vocabulary, sentence)).collect()
}

/// A text in which no clause opens, read as a name for an action: "manual cache flush".
pub fn headline(vocabulary: &Vocabulary, words: &[Word]) -> Option<Clause> {
    let pieces =
        std::iter::once(0).chain((1..words.len()).filter(|&at| words[at - 1].is_punctuation()));
    let named = |at: usize| Some(Stretch::new(vocabulary, &words[at..]).named_verb()?.shifted(at));
    let verb = pieces.take(2).find_map(named).unwrap_or_default();
    Clause::new(words, 0..words.len(), &verb, Mood::Reported)
}

fn clauses_of(vocabulary: &Vocabulary, sentence: &[Word]) -> Vec<Clause> {
    let openings = openings(vocabulary, sentence);
    let ends = openings.iter().skip(1).map(|next| next.start).chain([sentence.len()]);
    let clause = |(opening, end): (&Opening, usize)| {
        Clause::new(sentence, opening.start..end, &opening.verb, opening.mood)
    };
    let mut clauses: Vec<Clause> = openings.iter().zip(ends).filter_map(clause).collect();
    if let (Some(clause), Some(opening)) = (clauses.first_mut(), openings.first()) {
        clause.setting = sentence[..opening.start].to_vec();
    }
    for at in 1..clauses.len() {
        // "Find the stuck job and kill it".
        let refers_back = clauses[at].is_done() && !clauses[at].words.iter().any(Word::is_content);
        if refers_back && !clauses[at - 1].is_done() {
            clauses[at].words = clauses[at - 1].words.clone();
        }
    }
    clauses.into_iter().flat_map(|clause| clause.with_its_change(vocabulary)).collect()
}

/// Where clauses open: at the start of the sentence, or after a comma or a conjunction.
fn openings(vocabulary: &Vocabulary, sentence: &[Word]) -> Vec<Opening> {
    let mut openings: Vec<Opening> = Vec::new();
    let mut in_aside = false;
    for at in 0..sentence.len() {
        let before = at.checked_sub(1).map(|before| &sentence[before]);
        let last = openings.last();
        if let Some(before) = before {
            let is_verb = last.is_some_and(|last| last.verb.positions.iter().any(|&n| n >= at - 1));
            let resumes = before.form == Form::Pause || matches!(&*before.text, "then" | "but");
            let digresses = before.is(Grammar::Aside) || before.is(Grammar::Exclusion);
            in_aside = !resumes && (in_aside || digresses && !is_verb);
            let gives_means = before.text == "by" && sentence[at].text.ends_with("ing");
            if in_aside || is_verb || !(resumes || gives_means || before.is(Grammar::Join)) {
                continue;
            }
        }
        let stretch = Stretch::new(vocabulary, &sentence[at..]);
        let found = match last {
            None => first_opening(&stretch),
            Some(_) => later_opening(&stretch),
        };
        if let Some(Opening { verb, mut mood, start }) = found {
            let is_alternative = before.is_some_and(|word| matches!(&*word.text, "or" | "nor"));
            if is_alternative && last.is_some_and(|last| last.mood == Mood::Negated) {
                mood = Mood::Negated;
            }
            openings.push(Opening { verb: verb.shifted(at), mood, start: at + start });
        }
    }
    openings
}

fn first_opening(stretch: &Stretch<'_>) -> Option<Opening> {
    let known = stretch.verb_first().or_else(|| stretch.passive());
    known.or_else(|| stretch.unknown_verb()).or_else(|| stretch.after_preamble())
}

fn later_opening(stretch: &Stretch<'_>) -> Option<Opening> {
    let active = stretch.verb_first().filter(|opening| !stretch.continues_a_list(opening));
    active.or_else(|| stretch.passive())
}

impl Clause {
    fn new(words: &[Word], range: Range<usize>, verb: &Found, mood: Mood) -> Option<Self> {
        let mut spoken = words.get(range.clone())?.iter();
        let first = spoken.clone().next()?;
        let last = spoken.rfind(|word| !word.is_punctuation() && !word.is(Grammar::Join))?;
        // The "to" of "knock it back to 4" still marks what follows.
        let others =
            range.filter(|&at| !verb.positions.contains(&at) || words[at].is(Grammar::Destination));
        Some(Self {
            verb: verb.senses.clone(),
            spelling: verb.positions.first().map(|&at| words[at].stem.clone()),
            mood,
            words: others.map(|at| words[at].clone()).collect(),
            setting: Vec::new(),
            span: first.span.start..last.span.end,
        })
    }

    /// "Rerun it with more memory" is a change to the memory, and a rerun that puts it into effect.
    fn with_its_change(mut self, vocabulary: &Vocabulary) -> Vec<Self> {
        let (verbs, change) = (vocabulary.verbs(), Senses::of(CHANGE));
        let tells_a_change = |at: usize| {
            let word = &self.words[at];
            word.text == "new"
                || word.amount().is_some()
                || !verbs.cue(&change, &self.words[at..]).is_empty()
        };
        let mut main = self.words.iter().take_while(|word| !word.is(Grammar::Aside));
        let with = main.position(|word| word.text == "with");
        let Some(with) = with.filter(|&with| {
            verbs.puts_into_effect(&self.verb, &change)
                && (with..self.words.len()).any(tells_a_change)
        }) else {
            return vec![self];
        };
        let mut words = self.words.split_off(with);
        words.rotate_left(1);
        words.extend(self.words.iter().cloned());
        let span = self.span.clone();
        vec![
            Self {
                verb: change,
                spelling: None,
                mood: self.mood,
                words,
                setting: Vec::new(),
                span,
            },
            self,
        ]
    }

    /// As far as the byte `end` of its text.
    pub fn before(&self, end: usize) -> Self {
        let words = self.words.iter().filter(|word| word.span.end <= end).cloned().collect();
        Self { words, span: self.span.start..end, ..self.clone() }
    }

    /// It changes something, and is not advised against.
    pub fn is_done(&self) -> bool {
        self.mood != Mood::Negated && !self.verb.is_only(LOOK)
    }

    /// Where in the text the command starts, in "ran kubectl delete pod web-1".
    pub fn command_start(&self, vocabulary: &Vocabulary) -> Option<usize> {
        let first = self.words.iter().find(|word| word.is_content())?;
        let follows_verb = self.verb.has(RUN) || first.span.start > self.span.start;
        (follows_verb
            && vocabulary.tools().get(&first.text).is_some()
            && !vocabulary.nouns().knows(first))
        .then_some(first.span.start)
        .filter(|&start| start < self.span.end)
    }
}
