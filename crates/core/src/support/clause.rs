//! What one clause of a message says about a matter.

use std::fmt;

use unicode_segmentation::UnicodeSegmentation;

use super::Matter;
use super::guide::{Cues, GUIDE, Topic};

/// A negation reaches this many words ahead.
const NEGATION_REACH: usize = 4;
const MAX_REFERENCES: usize = 8;
const MAX_REFERENCE_BYTES: usize = 32;
const NEGATED_VERBS: &str =
    "hasnt havent didnt doesnt dont isnt wasnt arent cant wont couldnt wouldnt cannot";

/// "order #1234".
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Reference {
    noun: Option<String>,
    pub number: String,
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.noun.iter().try_for_each(|noun| write!(f, "{noun} "))?;
        write!(f, "#{}", self.number)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    Trouble,
    Settled,
}

/// Words in lower case, with contractions spelled out.
pub(super) struct Clause {
    pub words: Vec<String>,
    pub is_question: bool,
}

pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_sentence_bounds().map(str::trim).filter(|sentence| !sentence.is_empty())
}

impl Clause {
    pub fn whole(text: &str) -> Self {
        let lower = text.to_lowercase().replace('’', "'");
        let tokens = lower.split(|c: char| !c.is_alphanumeric() && !"'#-".contains(c));
        Self { words: tokens.flat_map(spelled_out).collect(), is_question: text.contains('?') }
    }

    /// "A and #2" is a list, not two clauses.
    pub fn all_in(sentence: &str) -> Vec<Self> {
        let mut clauses = Vec::new();
        for part in sentence.split([',', ';']) {
            let Self { words, is_question } = Self::whole(part);
            let continues = |_: &String, next: &String| next != "but" && next != "and";
            for run in words.chunk_by(continues) {
                let is_listed = run.iter().take(2).any(|word| word.starts_with('#'));
                match clauses.last_mut() {
                    Some(Self { words, .. })
                        if is_listed && words.last().is_some_and(|last| is_number(last)) =>
                    {
                        words.extend_from_slice(run);
                    }
                    _ => clauses.push(Self { words: run.to_vec(), is_question }),
                }
            }
        }
        clauses
    }

    pub fn has(&self, cues: &Cues) -> bool {
        cues.positions(&self.words).next().is_some()
    }

    pub fn has_word(&self, options: &[&str]) -> bool {
        self.words.iter().any(|word| options.contains(&word.as_str()))
    }

    pub fn affirms(&self, cues: &Cues) -> bool {
        cues.positions(&self.words).any(|at| !self.is_negated(at))
    }

    fn denies(&self, cues: &Cues) -> bool {
        cues.positions(&self.words).any(|at| self.is_negated(at))
    }

    fn is_negated(&self, at: usize) -> bool {
        let before = &self.words[at.saturating_sub(NEGATION_REACH)..at];
        before.iter().any(|word| ["not", "no", "never", "nothing", "yet"].contains(&word.as_str()))
    }

    pub fn topic(&self) -> Option<&'static Topic> {
        GUIDE.topics.iter().find(|topic| self.has(&topic.about))
    }

    /// `at_hand` is the matter that "it came" would be about.
    pub fn signal(&self, at_hand: Option<&Matter>) -> Option<Signal> {
        let is_fact = !self.is_question && !self.has(&GUIDE.hedges);
        // "Order #2 hasn't."
        let is_elliptic = self.words.last().is_some_and(|last| last == "not");
        let is_denied =
            self.denies(&GUIDE.expected) || (is_elliptic && !self.references().is_empty());
        if is_denied && !self.has(&GUIDE.harmless) {
            Some(Signal::Trouble)
        } else if is_fact && self.affirms(&GUIDE.settled) && !self.has(&GUIDE.bygone) {
            Some(Signal::Settled)
        } else if self.affirms(&GUIDE.trouble) && !self.has(&GUIDE.harmless) {
            Some(Signal::Trouble)
        } else {
            at_hand.filter(|matter| is_fact && self.tells_end_of(matter)).map(|_| Signal::Settled)
        }
    }

    /// "It came" or "the lamp came" ends a wait for a lamp. "My sister came" does not.
    fn tells_end_of(&self, matter: &Matter) -> bool {
        let Some(cues) = matter.topic.map(|topic| &topic.settled_by) else { return false };
        let Some(at) = cues.positions(&self.words).find(|at| !self.is_negated(*at)) else {
            return false;
        };
        let complaint = Self::whole(&matter.complaint);
        self.words.len() <= 3
            || self.topic().is_some()
            || self.has_word(&["it", "they", "everything"])
            || !self.references().is_empty()
            || self.words[..at].iter().any(|word| word.len() > 3 && complaint.words.contains(word))
    }

    pub fn references(&self) -> Vec<Reference> {
        let nouns: Vec<_> = GUIDE.referenced.positions(&self.words).collect();
        let is_filler = |word: &String| ["number", "no", "id", "is"].contains(&word.as_str());
        let mut noun = None;
        let mut found = Vec::new();
        for (at, word) in self.words.iter().enumerate().filter(|(_, word)| is_number(word)) {
            let named = nouns
                .iter()
                .find(|start| **start < at && self.words[**start + 1..at].iter().all(is_filler));
            if named.is_some() || word.starts_with('#') {
                noun = named.map(|start| self.words[*start].clone()).or(noun);
                found.push(Reference { noun: noun.clone(), number: number(word) });
            }
        }
        found.truncate(MAX_REFERENCES);
        found
    }

    /// A number and little else, as when one was asked for.
    pub fn bare_reference(&self) -> Option<Reference> {
        let word =
            self.words.iter().find(|word| is_number(word)).filter(|_| self.words.len() <= 4)?;
        Some(Reference { noun: Some("order".to_owned()), number: number(word) })
    }
}

fn is_number(word: &str) -> bool {
    let is_long_enough = word.starts_with('#') || word.len() >= 3;
    is_long_enough
        && word.len() <= MAX_REFERENCE_BYTES
        && word.contains(|c: char| c.is_ascii_digit())
}

fn number(word: &str) -> String {
    word.trim_start_matches('#').to_uppercase()
}

fn spelled_out(token: &str) -> Vec<String> {
    let token = token.trim_matches(['\'', '-']);
    let parts = match token.split_once('\'') {
        _ if is_number(token) => vec![token],
        _ if NEGATED_VERBS.split(' ').any(|verb| verb == token) => {
            vec![token.trim_end_matches("not").trim_end_matches("nt"), "not"]
        }
        Some((verb, "t")) => vec![verb.trim_end_matches('n'), "not"],
        Some((start, "s")) => vec![start, "is"],
        Some((start, "m")) => vec![start, "am"],
        Some((start, "ve")) => vec![start, "have"],
        Some((start, "ll")) => vec![start, "will"],
        Some((start, "re")) => vec![start, "are"],
        Some((start, "d")) => vec![start, "would"],
        _ => token.split('-').collect(),
    };
    parts.into_iter().filter(|part| !part.is_empty() && *part != "#").map(str::to_owned).collect()
}
