//! A few sentences on what users and alerts saw.

use std::cmp::Reverse;

use super::{CUES, is_statement, paragraph};
use crate::document::attempts::{tells_of_outcome, tells_of_trouble};
use crate::document::outline::Outline;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;

/// Search takes symptoms up to this size in one piece, and also sentence by sentence.
const MOST_BYTES: usize = 590;
const MOST_SENTENCES: usize = 4;
/// Where symptoms are told, and the points that the first sentence of trouble there starts with.
const PLACES: [(Role, i32); 6] = [
    (Role::Summary, 6),
    (Role::Symptoms, 6),
    (Role::Timeline, 3),
    (Role::Other, 3),
    (Role::Background, 1),
    (Role::Cause, 0),
];
/// Later in a section, trouble is mostly what responders ran into.
const FIRST_SENTENCES: usize = 8;
const ENOUGH_POINTS: i32 = 2;

pub fn of(outline: &Outline<'_>) -> Option<String> {
    let first_statements = || {
        outline.sentences(&[Role::Symptoms, Role::Summary]).filter(|it| is_statement(it)).take(2)
    };
    paragraph(most_telling(outline), usize::MAX)
        .or_else(|| outline.values(&CUES.description).next().map(str::to_owned))
        .or_else(|| paragraph(first_statements(), usize::MAX))
}

/// The best sentences that fit, in the order of [`PLACES`].
fn most_telling<'a>(outline: &'a Outline<'a>) -> Vec<&'a Sentence<'a>> {
    let mut candidates: Vec<_> =
        PLACES.iter().flat_map(|place| candidates(outline, place)).enumerate().collect();
    candidates.sort_by_key(|&(_, (points, _))| Reverse(points));
    let (mut chosen, mut bytes) = (Vec::new(), 0);
    for (order, (points, sentence)) in candidates {
        let longer = bytes + sentence.text().len() + 2;
        if chosen.is_empty()
            || points >= ENOUGH_POINTS && longer <= MOST_BYTES && chosen.len() < MOST_SENTENCES
        {
            chosen.push((order, sentence));
            bytes = longer;
        }
    }
    chosen.sort_by_key(|&(order, _)| order);
    chosen.into_iter().map(|(_, sentence)| sentence).collect()
}

fn candidates<'a>(
    outline: &'a Outline<'a>,
    (role, points): &'a (Role, i32),
) -> impl Iterator<Item = (i32, &'a Sentence<'a>)> {
    let sentences = outline.sentences(std::slice::from_ref(role));
    let of_trouble = sentences.filter(|it| tells_of_trouble(it) && is_statement(it));
    (0..)
        .zip(of_trouble.take(FIRST_SENTENCES))
        .map(move |(earlier, sentence)| (points - earlier + points_for_words(sentence), sentence))
}

fn points_for_words(sentence: &Sentence<'_>) -> i32 {
    let plain = sentence.all();
    let signs = [
        (CUES.observer.is_in(plain), 2),
        (CUES.error_message.is_in(plain), 2),
        (CUES.failing.is_in(plain), 2),
        (CUES.names_cause.is_in(sentence.plain(0..5)), -4),
        (CUES.hindsight.is_in(plain) || CUES.response.is_in(plain), -6),
        (tells_of_outcome(sentence), -3),
        (sentence.len() < 7, -2),
    ];
    signs.into_iter().filter_map(|(holds, points)| holds.then_some(points)).sum()
}
