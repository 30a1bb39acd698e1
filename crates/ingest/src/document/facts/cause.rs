//! Why an incident happened.

use super::{CUES, category, is_statement, paragraph};
use crate::document::attempts::{tells_of_trouble, tells_of_verdict};
use crate::document::outline::Outline;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;

/// A cause told in fewer words than this goes on in the next sentence.
const ENOUGH_WORDS: usize = 16;
const OPENING_WORDS: usize = 8;
/// The points that a sentence needs. Explaining something is not enough by itself.
const CONVINCING: usize = 5;

/// The sentence that best explains the trouble, wherever it stands.
pub fn of(outline: &Outline<'_>) -> Option<String> {
    let passages = outline.sections.iter().filter_map(|section| {
        let sentences = section.sentences().filter(|sentence| is_statement(sentence));
        let could_tell = |sentence: &&Sentence<'_>| could_name_cause(section.role, sentence);
        Some((points_for_place(section.role)?, sentences.filter(could_tell).collect()))
    });
    best(passages).or_else(|| outline.values(&CUES.root_cause).next().map(str::to_owned))
}

/// The cause in an incident's updates, of which the latest knows most.
pub fn among(updates: &[Outline<'_>]) -> Option<String> {
    updates.iter().rev().find_map(of)
}

/// Each passage comes with the points that its place gives. Among equals the first wins.
fn best<'a>(passages: impl Iterator<Item = (usize, Vec<&'a Sentence<'a>>)>) -> Option<String> {
    let mut best: Option<(usize, Option<String>)> = None;
    for (place, sentences) in passages {
        for (index, sentence) in sentences.iter().enumerate() {
            let points = place + points_for_words(sentence);
            if points >= CONVINCING && best.as_ref().is_none_or(|&(most, _)| points > most) {
                let goes_on = place >= CONVINCING || sentence.all().ends_with(": ");
                let told =
                    sentences[index..].iter().copied().take(if goes_on { usize::MAX } else { 1 });
                best = Some((points, paragraph(told, ENOUGH_WORDS)));
            }
        }
    }
    best?.1
}

/// A timeline explains every small step, and follow-ups mostly speak of what is to come.
fn could_name_cause(role: Role, sentence: &Sentence<'_>) -> bool {
    let plain = sentence.all();
    match role {
        Role::Timeline => CUES.names_cause.is_in(plain) || CUES.finding.is_in(plain),
        Role::FollowUp => CUES.names_cause.is_in(sentence.plain(0..OPENING_WORDS)),
        _ => true,
    }
}

fn points_for_place(role: Role) -> Option<usize> {
    match role {
        // More than any sentence elsewhere can earn: the author has said where the cause is.
        Role::Cause => Some(2 * CONVINCING),
        Role::Summary | Role::Background => Some(2),
        Role::Timeline | Role::DeadEnds => Some(0),
        Role::Appendix => None,
        _ => Some(1),
    }
}

fn points_for_words(sentence: &Sentence<'_>) -> usize {
    let plain = sentence.all();
    if CUES.hindsight.is_in(plain) || CUES.consequence.is_in(plain) {
        return 0;
    }
    let explains = CUES.explains.is_in(plain) || CUES.finding.is_in(plain);
    let explanation = if CUES.names_cause.is_in(plain) { 4 } else { 2 * usize::from(explains) };
    let points = explanation
        + 2 * usize::from(category::has_sign(sentence))
        + usize::from(tells_of_trouble(sentence));
    if points > 0 && tells_of_verdict(sentence) { 0 } else { points }
}
