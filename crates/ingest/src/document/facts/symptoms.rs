//! A few sentences on what was seen.

use super::{CUES, is_statement, paragraph};
use crate::document::attempts::{tells_of_outcome, tells_of_trouble};
use crate::document::outline::Outline;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;

const ENOUGH_WORDS: usize = 70;
/// The most sentences taken from one kind of section, so that a long summary leaves room.
const FROM_EACH: usize = 2;

pub fn of(outline: &Outline<'_>) -> Option<String> {
    let seen_in = |roles| outline.sentences(roles).filter(|s| is_symptom(s)).take(FROM_EACH);
    let told = seen_in(&[Role::Summary]).chain(seen_in(&[Role::Symptoms]));
    let first_statements =
        || outline.sentences(&[Role::Symptoms, Role::Summary]).filter(|s| is_statement(s));
    paragraph(told.chain(seen_in(&[Role::Timeline, Role::Other])), ENOUGH_WORDS)
        .or_else(|| outline.values(&CUES.description).next().map(str::to_owned))
        .or_else(|| paragraph(first_statements().take(FROM_EACH), ENOUGH_WORDS))
}

fn is_symptom(sentence: &Sentence<'_>) -> bool {
    let opening = sentence.plain(0..5);
    tells_of_trouble(sentence)
        && is_statement(sentence)
        && !CUES.names_cause.is_in(opening)
        && !tells_of_outcome(sentence)
}
