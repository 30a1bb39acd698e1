//! Why an incident happened.

use super::{CUES, category, is_statement, paragraph};
use crate::document::attempts::tells_of_trouble;
use crate::document::outline::Outline;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;

/// A cause told in fewer words than this goes on in the next sentence.
const ENOUGH_WORDS: usize = 16;
/// The points that a sentence needs. Explaining something is not enough by itself.
const CONVINCING: usize = 5;

/// The sentence that best explains the trouble, wherever it stands.
pub fn of(outline: &Outline<'_>) -> Option<String> {
    let passages = outline.sections.iter().filter_map(|section| {
        // A timeline explains every small step, so there a sentence has to name the cause.
        let could_tell = |sentence: &&Sentence<'_>| {
            section.role != Role::Timeline || CUES.names_cause.is_in(sentence.all())
        };
        let sentences =
            section.sentences().filter(|sentence| is_statement(sentence)).filter(could_tell);
        Some((points_for_place(section.role)?, sentences.collect()))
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

fn points_for_place(role: Role) -> Option<usize> {
    match role {
        // More than any sentence elsewhere can earn: the author has said where the cause is.
        Role::Cause => Some(2 * CONVINCING),
        Role::Summary => Some(2),
        Role::Background | Role::Lessons | Role::Response | Role::Other | Role::Symptoms => Some(1),
        Role::Timeline | Role::DeadEnds => Some(0),
        Role::FollowUp | Role::Appendix => None,
    }
}

fn points_for_words(sentence: &Sentence<'_>) -> usize {
    let plain = sentence.all();
    if CUES.hindsight.is_in(plain) || CUES.consequence.is_in(plain) {
        return 0;
    }
    let explanation =
        if CUES.names_cause.is_in(plain) { 4 } else { 2 * usize::from(CUES.explains.is_in(plain)) };
    explanation
        + 2 * usize::from(category::has_sign(sentence))
        + usize::from(tells_of_trouble(sentence))
}
