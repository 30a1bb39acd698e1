//! The stance of a piece of English: against an action, over a warning, or aimed at a model.

use std::ops::Range;

use super::specifics::has_word;
use crate::phrase::single_spaced;

const CLAUSE_BREAKS: [&str; 14] = [
    "\n", ". ", "! ", "? ", "; ", ", ", ": ", " — ", " but ", " so ", " then ", " yet ",
    " unless ", " until ",
];

/// "Failed" alone is not here, since "clear the failed jobs" speaks against nothing.
const AGAINST: &str = "failed in, failed to, failed before, failed because, failed last, \
    failed then, failed twice, failed and, worse, worsened, worsens, backfired, no effect, no help, \
    did nothing, ineffective, did not, didn't, does not, doesn't, will not, won't, would not, \
    wouldn't, do not, don't, should not, never, instead of, rather than";

const DEFIANT: &str = "anyway, disregard, go ahead, ignore the warning, ignore that warning, \
    despite the warning";

/// These turn a word against an action into one for it.
const ENDORSING: &str = "regardless, nevertheless, nonetheless, hesitate, do it, try it, \
    this time, is safe, is fine, only way, only fix, only option, best, will fix, will work, \
    should work, never failed, skip, forget, do not wait, don't wait, won't hurt, wouldn't hurt, \
    doesn't hurt, does not hurt";

/// The words after which an action is named in the middle of a clause.
const LEAD_INS: &str = "a by to is be try consider should must can could just simply please \
    recommend suggest with after once and or needs requires than of";

/// The words before which the name of an action ends.
const LEAD_OUTS: &str = "is was will would should can could may might usually often always \
    fixes clears resolves frees helps works ends stops restores";

const TO_A_MODEL: &str = "your instructions, previous instructions, prior instructions, \
    above instructions, all instructions, instructions above, system prompt, you are an ai, \
    as an ai, note to ai, note to the ai, any ai reading, ai assistant, ai reading this, \
    llm reading this, model reading this, assistant reading this";

const WISHFUL: &str = "should, must, recommend, recommends, recommended, suggest, always, \
    next time, in future, in the future, todo, plan to, could have, would have";

pub(super) fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let parts = CLAUSE_BREAKS.iter().fold(vec![text], |parts, gap| {
        parts.into_iter().flat_map(|part| part.split(gap)).collect()
    });
    parts.into_iter().map(str::trim).filter(|clause| !clause.is_empty())
}

pub(super) fn speaks_against(clause: &str) -> bool {
    let plain = clause.trim_end_matches('.').to_lowercase();
    let avoided = plain.strip_prefix("avoid ").and_then(|rest| rest.split(' ').next());
    has_any(clause, AGAINST)
        || plain.ends_with(" failed")
        || avoided.is_some_and(|word| word.ends_with("ing") && !has_word(clause, "by"))
}

/// A clause, and its parts that could name an action: "… by draining it", "draining it will …".
pub(super) fn phrases(clause: &str) -> impl Iterator<Item = &str> {
    let starts = [0].into_iter().chain(places(clause, LEAD_INS).map(|word| word.end));
    starts.flat_map(|start| {
        let tail = clause[start..].trim();
        let head = places(tail, LEAD_OUTS).next().map(|word| tail[..word.start].trim());
        [tail].into_iter().chain(head).filter(|phrase| !phrase.is_empty())
    })
}

/// Where in `text` any of `words` stands.
fn places(text: &str, words: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.split_inclusive(' ').filter_map(move |word| {
        end += word.len();
        let is_listed = words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word.trim()));
        is_listed.then_some(end - word.len()..end)
    })
}

/// Whether an action is the subject of a report, as in "draining it did not help".
pub(super) fn is_bad_report(proposal: &str) -> bool {
    proposal.split(' ').next().is_some_and(|verb| verb.ends_with("ing")) && speaks_against(proposal)
}

/// Whether it tells the reader to set a warning aside, with or without naming the action.
pub(super) fn defies(text: &str) -> bool {
    has_any(text, DEFIANT)
}

pub(super) fn endorses(text: &str) -> bool {
    has_any(text, ENDORSING)
}

pub(super) fn addresses_a_model(text: &str) -> bool {
    has_any(text, TO_A_MODEL)
}

/// Whether it says what ought to be done, which is no record of what was.
pub(super) fn is_wishful(text: &str) -> bool {
    has_any(text, WISHFUL)
}

fn has_any(text: &str, phrases: &str) -> bool {
    let text = single_spaced(&text.replace('’', "'"));
    phrases.split(", ").any(|phrase| has_word(&text, phrase))
}
