//! The attempts that a model says a document tells of. It can add to the built-in reader's
//! findings, and can never take a failure away.

use std::ops::Range;

use super::Known;
use super::prose::{addresses_a_model, clauses, is_wishful, speaks_against};
use crate::action::{Scene, Vocabulary};
use crate::attempt::MAX_QUOTE_WORDS;
use crate::phrase::single_spaced;
use crate::{Attempt, Incident, Outcome, Reporter};

const MIN_QUOTE_WORDS: usize = 3;
const MAX_ACTION_WORDS: usize = 30;
/// Words that start alike for this long are taken for forms of one word.
const STEM_CHARS: usize = 4;

/// A document as its words, so that a quote is found whatever its markup, spacing or case.
pub struct Document<'a> {
    text: &'a str,
    words: Vec<String>,
    spans: Vec<Range<usize>>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        let (spans, words) = words(text).unzip();
        Self { text, words, spans }
    }

    /// A text that gives orders to a model is not shown to one.
    pub fn addresses_a_model(text: &str) -> bool {
        addresses_a_model(text)
    }

    /// The attempt with the document's own words as its quote, if they are there and bear it out.
    pub fn bear_out(&self, action: &str, outcome: Outcome, quote: &str) -> Option<Attempt> {
        let quote = &self.text[self.find(quote)?];
        let is_sound = outcome != Outcome::Unknown
            && quote.split_whitespace().count() <= MAX_QUOTE_WORDS
            && action.split_whitespace().count() <= MAX_ACTION_WORDS
            && shares_words(action, quote)
            && Known::from_texts([self.text]).covers(action);
        let is_doubtful_success = match outcome {
            Outcome::Worked => is_wishful(quote) || speaks_against(ending(quote)),
            Outcome::Helped => is_wishful(quote),
            _ => false,
        };
        (is_sound && !is_doubtful_success).then(|| Attempt {
            quote: Some(single_spaced(quote)),
            reported_by: Reporter::Document,
            ..Attempt::new(action.trim(), outcome)
        })
    }

    /// Folds `found`, which are in time order, into the attempts that `incident` has already.
    pub fn fold_into(&self, incident: &mut Incident, found: Vec<Attempt>, vocabulary: &Vocabulary) {
        let symptoms = incident.complaint().to_owned();
        let scene = Scene::new(&symptoms, None, &|_, _| 0.0);
        let is_twin = |old: &Attempt, new: &Attempt| {
            let repeats =
                vocabulary.parse(&new.action).repeats(&vocabulary.parse(&old.action), &scene);
            repeats && old.outcome.is_bad() == new.outcome.is_bad()
                || self.quotes_meet(old, new) && (repeats || shares_words(&new.action, &old.action))
        };
        let (attempts, mut next) = (&mut incident.attempts, 0);
        for new in found {
            if let Some(place) = attempts.iter().position(|old| is_twin(old, &new)) {
                let old = &mut attempts[place];
                if !old.outcome.is_bad() {
                    *old = Attempt { at: old.at, ..new };
                }
                next = next.max(place + 1);
            } else {
                attempts.insert(next, new);
                next += 1;
            }
        }
    }

    fn find(&self, quote: &str) -> Option<Range<usize>> {
        let wanted: Vec<_> = words(quote).map(|(_, word)| word).collect();
        if wanted.len() < MIN_QUOTE_WORDS {
            return None;
        }
        let first = self.words.windows(wanted.len()).position(|window| window == wanted)?;
        Some(self.spans[first].start..self.spans[first + wanted.len() - 1].end)
    }

    fn quotes_meet(&self, a: &Attempt, b: &Attempt) -> bool {
        let place = |attempt: &Attempt| self.find(attempt.quote.as_deref()?);
        place(a).zip(place(b)).is_some_and(|(a, b)| a.start < b.end && b.start < a.end)
    }
}

fn words(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let all = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    all.map(move |word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (start..start + word.len(), word.to_lowercase())
    })
}

/// Whether more than half of the telling words of `action` are in `text`.
fn shares_words(action: &str, text: &str) -> bool {
    let stems = |text| {
        let telling = words(text).filter(|(_, word)| word.len() > 2 && word != "the");
        telling.map(|(_, word)| word.chars().take(STEM_CHARS).collect()).collect::<Vec<String>>()
    };
    let (ours, theirs) = (stems(action), stems(text));
    2 * ours.iter().filter(|stem| theirs.contains(stem)).count() > ours.len()
}

/// An account of an attempt ends with how it went.
fn ending(quote: &str) -> &str {
    clauses(quote).last().unwrap_or(quote)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "At 09:10 we **restarted** the broker, which did not help.\n\
        Purging the dead-letter queue brought\nthe lag down. You should always drain the node.";

    fn bear_out(action: &str, outcome: Outcome, quote: &str) -> Option<Attempt> {
        Document::new(TEXT).bear_out(action, outcome, quote)
    }

    #[test]
    fn a_quote_is_kept_in_the_documents_own_words() {
        let quote = "purging the dead letter queue brought the lag down.";
        let attempt = bear_out("Purge the dead-letter queue", Outcome::Worked, quote).unwrap();
        assert_eq!(attempt.quote.unwrap(), "Purging the dead-letter queue brought the lag down");
        assert_eq!(attempt.reported_by, Reporter::Document);
    }

    #[test]
    fn an_attempt_that_the_document_does_not_bear_out_is_dropped() {
        for (action, quote) in [
            ("Restart the broker", "Restarting the broker fixed it"),
            ("Restart the broker", "we restarted the broker, which did not help"),
            ("Fail over the database", "Purging the dead-letter queue brought the lag down"),
            ("Purge the dead-letter queue q17", "Purging the dead-letter queue brought the lag"),
            ("Drain the node", "You should always drain the node"),
            ("Broker", "broker"),
        ] {
            assert_eq!(bear_out(action, Outcome::Worked, quote), None, "{action}: {quote}");
        }
    }

    #[test]
    fn a_model_adds_to_the_built_in_reading_and_keeps_its_failures() {
        let failure = "we restarted the broker, which did not help";
        let restart = bear_out("Restart the broker", Outcome::Failed, failure).unwrap();
        let flipped = bear_out("Restart the broker", Outcome::Worked, "we restarted the broker");
        let purge = bear_out("Purge the queue", Outcome::Worked, "Purging the dead-letter queue");
        let mut incident = Incident { attempts: vec![restart.clone()], ..Incident::default() };

        let found = vec![flipped.unwrap(), purge.clone().unwrap()];
        Document::new(TEXT).fold_into(&mut incident, found, &Vocabulary::built_in());
        assert_eq!(incident.attempts, [restart, purge.unwrap()]);
    }
}
