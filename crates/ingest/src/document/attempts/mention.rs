//! Finds where a sentence says that somebody changed something.

use std::ops::Range;

use super::frame::{Frame, Setting};
use super::grammar::GRAMMAR;
use super::verbs::{self, Form, Kind, Usage, Verb};
use super::{report, shorthand, target};
use crate::document::cue::Cue;
use crate::document::sentence::Sentence;

/// Anything longer is pasted output, not the name of a thing.
const LONGEST_TARGET: usize = 200;

#[derive(Debug, Clone)]
pub struct Mention {
    pub verb: &'static Verb,
    /// What was acted on, in the document's words. It may be empty or a pronoun.
    pub target: String,
    /// From the verb or its subject to the end of its object.
    pub words: Range<usize>,
    pub verb_at: usize,
    pub frame: Frame,
    /// The sentence names it as the fix, as in "resolved by restarting".
    pub is_credited: bool,
    /// The command that it was done with, where that is given besides the words.
    pub by_command: Option<String>,
}

impl Mention {
    /// The command, when all that was done was to run one.
    pub fn command(&self) -> Option<&str> {
        let code = self.target.strip_prefix('`')?.split('`').next()?;
        (self.verb.kind == Kind::Vague && code.contains(' ')).then_some(code)
    }
}

/// `is_log` says that the sentence is in a timeline or a list, where subjects get left out.
pub fn find(sentence: &Sentence<'_>, is_log: bool) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    if sentence.is_question() || GRAMMAR.machine_output.is_in(sentence.all()) {
        return mentions;
    }
    let mut index = 0;
    while index < sentence.len() {
        let found = usages(sentence, index).iter().find_map(|usage| {
            let lead = sentence.before_adverbs(index);
            read(&Setting { sentence, usage, lead, is_log, earlier: mentions.last() })
        });
        index = found.as_ref().map_or(index + 1, |mention| mention.words.end);
        mentions.extend(found);
    }
    if mentions.is_empty() && is_log {
        mentions.extend(shorthand::deed_in(sentence));
    }
    mentions.retain(|mention| {
        mention.target.len() <= LONGEST_TARGET
            && !mention.command().is_some_and(shorthand::only_looks)
    });
    mentions
}

/// Any verb will do where the sentence credits it, as in "resolved by widening the column" and
/// "we widened the column, and the errors stopped".
fn usages(sentence: &Sentence<'_>, index: usize) -> Vec<Usage> {
    let mut usages = verbs::usages(sentence, index);
    let word = sentence.word(index);
    let follows = |cue: &Cue| cue.is_in(sentence.before(sentence.before_adverbs(index)));
    let is_rewarded = || {
        GRAMMAR.responding.is_in(sentence.before(index))
            || report::find(sentence).iter().any(|it| it.news.is_good() && it.words.start > index)
    };
    let form = if word.ends_with("ing") && follows(&GRAMMAR.credit) {
        Some(Form::Gerund)
    } else {
        let is_past = word.ends_with("ed") && usages.is_empty();
        (is_past && follows(&GRAMMAR.actor) && is_rewarded()).then_some(Form::Past)
    };
    let form = form.filter(|_| !sentence.word_is(index, &GRAMMAR.looking));
    usages.extend(form.map(|form| Usage::unlisted(index, form)));
    usages
}

fn read(setting: &Setting<'_>) -> Option<Mention> {
    let &Setting { sentence, usage, lead, .. } = setting;
    let frame =
        setting.frame().filter(|&frame| was_done(setting, frame) && !is_detail(setting, frame))?;
    let (mut target, words) = match frame {
        Frame::Passive | Frame::Headline => target::of_passive(sentence, usage, lead)?,
        Frame::Noun => target::of_noun(sentence, usage)?,
        Frame::Active | Frame::Terse | Frame::Order | Frame::Gerund => {
            target::of_active(sentence, usage)?
        }
    };
    let could_be_unaided =
        usage.verb.can_be_unaided && (frame == Frame::Headline || target.is_empty());
    if could_be_unaided && !GRAMMAR.dial.is_in(sentence.plain(words.clone())) {
        return None;
    }
    if usage.verb.name.is_empty() {
        sentence.written(words.clone()).clone_into(&mut target);
    }
    let is_credited = frame != Frame::Passive && setting.follows(&GRAMMAR.credit)
        || setting.joined().is_some_and(|earlier| earlier.is_credited);
    Some(Mention {
        verb: usage.verb,
        target,
        by_command: shorthand::command_after(sentence, words.end).map(str::to_owned),
        words,
        verb_at: usage.words.start,
        frame,
        is_credited,
    })
}

/// It happened, on purpose, and in answer to the incident.
fn was_done(setting: &Setting<'_>, frame: Frame) -> bool {
    let &Setting { sentence, usage, lead, .. } = setting;
    let clause = sentence.clause_start(lead);
    let opened_by = clause.checked_sub(1).map_or("", |at| sentence.word(at));
    // "It would recover after restarting" is as unreal as its main clause.
    let is_dependent = frame == Frame::Gerund && clause == lead && opened_by == "after";
    // In "we thought that it was full and emptied it", the thought ends at "and".
    let goes_on =
        frame == Frame::Active && usage.form == Form::Past && setting.follows(&GRAMMAR.joiner);
    let scope = match (is_dependent, goes_on) {
        (true, _) => sentence.clause_start(clause - 1),
        (_, true) => lead,
        _ => clause,
    };
    let before = sentence.plain(scope..usage.words.start);
    let after = sentence.plain(usage.words.end..sentence.clause_end(usage.words.end));

    let is_subject = frame == Frame::Noun || usage.form == Form::Gerund && scope == lead;
    let is_thought = GRAMMAR.unreal.is_in(before) || is_subject && GRAMMAR.not_done.is_in(after);
    let is_option = !matches!(frame, Frame::Active | Frame::Passive)
        && GRAMMAR.passed_over.is_in(sentence.from(sentence.clause_end(usage.words.end)));
    let is_judged =
        || frame == Frame::Noun && before.contains(" earlier ") && setting.is_found_wanting();
    let is_backdrop = GRAMMAR.blamed.is_in(before) && !is_judged()
        || GRAMMAR.unrelated.is_in(sentence.plain(0..sentence.clause_end(usage.words.end)))
        || frame == Frame::Passive && matches!(opened_by, "because" | "before");
    let is_misstep = || frame == Frame::Gerund && setting.is_found_wanting();
    let is_accident = !frame.is_personal() && GRAMMAR.unintended.is_in(after) && !is_misstep();
    !(is_thought || is_option || is_backdrop || is_accident)
}

/// The purpose of the deed before it, or an aside in brackets after that deed.
fn is_detail(setting: &Setting<'_>, frame: Frame) -> bool {
    let &Setting { sentence, lead, earlier: Some(earlier), .. } = setting else { return false };
    let is_purpose = frame == Frame::Active
        && earlier.verb.kind != Kind::Delivery
        && sentence.before(lead).ends_with(" to ")
        && earlier.verb_at >= sentence.clause_start(lead);
    let bracket = (0..lead).map(|at| sentence.word(at)).rfind(|word| matches!(*word, "(" | ")"));
    is_purpose || bracket == Some("(")
}
