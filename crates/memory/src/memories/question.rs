//! A query, taken apart into whom it asks about, when, and what.

use jiff::SignedDuration;
use precedent_core::memories::{Fact, Period};

use super::phrase::Phrase;
use super::{Label, View};
use crate::search::Filter;
use crate::store::{Connection, facts};
use crate::terms::{Term, Terms};
use crate::{Bank, Result};

/// Speakers are looked for among this many of the first words.
const MAX_WORDS_CHECKED: usize = 32;
/// People tell of an event for some days after it.
const AFTERMATH: SignedDuration = SignedDuration::from_hours(7 * 24);
const MONTH: SignedDuration = SignedDuration::from_hours(31 * 24);
const MAX_MONTHS_LISTED: i32 = 26;

/// What is wanted from memory.
#[derive(Debug, Clone, Default)]
pub struct Cues {
    pub text: String,
    /// The entities that the text names.
    pub names: Vec<String>,
    pub periods: Vec<Period>,
    /// How many candidates to take by meaning, by keywords and by time.
    pub depth: usize,
    /// Keeps the candidates that are far behind the best, too.
    pub is_thorough: bool,
}

pub(super) struct Question<'a> {
    pub cues: &'a Cues,
    /// The words that name somebody who speaks in the view, in lower case.
    pub speakers: Vec<String>,
    /// The text without them.
    pub subject: String,
    /// The terms of `subject`, then those of the speakers.
    pub terms: Vec<Term>,
    pub subject_terms: usize,
    pub asks_when: bool,
    pub phrase: Phrase<'a>,
}

impl<'a> Question<'a> {
    pub fn read(db: &dyn Connection, bank: &Bank, view: &View, cues: &'a Cues) -> Result<Self> {
        let (mut speakers, mut others) = (Vec::new(), Vec::new());
        for (position, token) in cues.text.split_whitespace().enumerate() {
            let word = bare(token);
            let may_be_name = position < MAX_WORDS_CHECKED
                && (word.starts_with(char::is_uppercase) || Terms::of(word).length() > 0);
            if may_be_name && !facts::labelled(db, bank, view, Label::Speaker(word), 1)?.is_empty()
            {
                speakers.push(word.to_lowercase());
            } else {
                others.push(token);
            }
        }
        let subject = if others.is_empty() { cues.text.clone() } else { others.join(" ") };
        let distinct =
            |text: &str| Terms::of(text).iter().map(|(term, _)| term).collect::<Vec<_>>();
        let mut terms = distinct(&subject);
        let subject_terms = terms.len();
        terms.extend(distinct(&speakers.join(" ")));

        let lower = cues.text.to_lowercase();
        let openings = ["when ", "how long ", "what year ", "what date ", "which year "];
        let asks_when = openings.iter().any(|opening| lower.starts_with(opening));
        let phrase = Phrase::of(&cues.text);
        Ok(Self { cues, speakers, subject, terms, subject_terms, asks_when, phrase })
    }

    /// Whether one of the speakers said it or, if nobody said it, it names one.
    pub fn is_about_speaker(&self, fact: &Fact) -> bool {
        let is_named = |name: &String| {
            name.split(' ').any(|word| self.speakers.contains(&word.to_lowercase()))
        };
        let statement = &fact.statement;
        !self.speakers.is_empty()
            && statement
                .speaker
                .as_ref()
                .map_or_else(|| statement.entities.iter().any(is_named), is_named)
    }

    /// The entries that may be about the time asked for.
    pub fn time_filter(&self) -> Option<Filter> {
        let mut filters = Vec::new();
        for period in &self.cues.periods {
            filters.push(Filter::During(period.start..period.extended(AFTERMATH).end));
            let steps =
                (0..MAX_MONTHS_LISTED).map_while(|n| period.start.checked_add(MONTH / 2 * n).ok());
            for time in steps.filter(|time| period.contains(*time)).chain([period.last()]) {
                let month = Filter::from(Label::Month(time));
                if filters.last() != Some(&month) {
                    filters.push(month);
                }
            }
        }
        (!filters.is_empty()).then_some(Filter::Any(filters))
    }

    /// How well the fact's time fits the time asked for, from 0 to 1.
    pub fn timeliness(&self, fact: &Fact) -> f32 {
        let (said, occurred) = (fact.origin.mentioned_at, fact.statement.occurred);
        let fit = |asked: &Period| {
            let is_said_in = |period: Period| said.is_some_and(|said| period.contains(said));
            match occurred {
                Some(then)
                    if then.overlaps(*asked) && then.length() <= asked.length().max(MONTH) =>
                {
                    1.0
                }
                None if is_said_in(*asked) => 1.0,
                Some(_) if is_said_in(*asked) => 0.8,
                None if is_said_in(asked.extended(AFTERMATH)) => 0.6,
                Some(then) if then.overlaps(*asked) || is_said_in(asked.extended(AFTERMATH)) => 0.4,
                _ => 0.0,
            }
        };
        self.cues.periods.iter().map(fit).fold(0.0, f32::max)
    }
}

/// A word without its punctuation or possessive ending.
fn bare(token: &str) -> &str {
    let word = token.trim_matches(|c: char| !c.is_alphanumeric());
    word.strip_suffix("'s").or_else(|| word.strip_suffix("’s")).unwrap_or(word)
}
