//! Finds the deeds that a log tells without a verb: commands, and notes such as "pool 20 to 60".

use std::ops::Range;

use precedent_core::action::Vocabulary;

use super::frame::Frame;
use super::grammar::GRAMMAR;
use super::mention::Mention;
use super::{report, verbs};
use crate::document::sentence::{CODE, Sentence};

/// Anything longer is a script.
const LONGEST_COMMAND: usize = 200;
const NOTE_WORDS: usize = 8;

pub fn deed_in(sentence: &Sentence<'_>) -> Option<Mention> {
    let (target, words) = bare_command(sentence)
        .or_else(|| judged_note(sentence))
        .or_else(|| new_setting(sentence))?;
    Some(Mention {
        verb: &verbs::COMMAND,
        target,
        verb_at: words.start,
        words,
        frame: Frame::Terse,
        is_credited: false,
        by_command: None,
    })
}

/// The command that ends a deed's clause, as in "drained it with `kubectl drain n1`".
pub fn command_after<'a>(sentence: &Sentence<'a>, end: usize) -> Option<&'a str> {
    let (at, command) = command_in(sentence, end..sentence.clause_end(end) + 2)?;
    let is_how = at == end || GRAMMAR.with_command.is_in(sentence.before(at));
    (is_how && !only_looks(command)).then_some(command)
}

pub fn only_looks(command: &str) -> bool {
    Vocabulary::built_in().parse(command).is_read_only()
}

/// An entry that is a command and no more, but for who ran it and what came of it.
fn bare_command(sentence: &Sentence<'_>) -> Option<(String, Range<usize>)> {
    let (at, command) = command_in(sentence, 0..sentence.len())?;
    let opens = at == 0 || GRAMMAR.opening.is_in(sentence.before(at));
    opens.then(|| (format!("`{command}`"), at..at + 1))
}

/// A few words and a verdict on them: "pool 20 to 60 - no change", "FLUSHALL, made it worse".
fn judged_note(sentence: &Sentence<'_>) -> Option<(String, Range<usize>)> {
    let is_shouted = sentence.written(0..1).chars().all(char::is_uppercase);
    let is_break = |&at: &usize| match sentence.word(at) {
        "-" => at > 1 || is_shouted,
        "," => is_shouted,
        _ => false,
    };
    let end = (1..=NOTE_WORDS).find(is_break)?;
    let note = sentence.before(end);
    let is_prose =
        GRAMMAR.finite.is_in(note) || note.contains(" : ") || sentence.word_is(0, &GRAMMAR.looking);
    let is_judged = report::find(sentence).first().is_some_and(|report| {
        report.news.is_verdict() && (end..=end + 2).contains(&report.words.start)
    });
    (is_judged && !is_prose).then(|| (sentence.written(0..end).to_owned(), 0..end))
}

/// "Memory limit 2Gi -> 4Gi"
fn new_setting(sentence: &Sentence<'_>) -> Option<(String, Range<usize>)> {
    let is_change =
        |&at: &usize| sentence.word(at).contains("->") || sentence.word(at).contains('→');
    let at = (1..=NOTE_WORDS).find(is_change)?;
    let is_set = sentence.word_is(at - 1, &GRAMMAR.dial) && sentence.clause_start(at) == 0;
    is_set.then(|| (sentence.written(0..at + 1).to_owned(), 0..at + 1))
}

/// The first piece of code among these words, if it is a command line.
fn command_in<'a>(sentence: &Sentence<'a>, mut words: Range<usize>) -> Option<(usize, &'a str)> {
    let at = words.find(|&at| sentence.word(at) == CODE)?;
    let code = sentence.written(at..at + 1).trim_matches('`').trim_start_matches("$ ");
    let is_command = GRAMMAR.command.is_in(Sentence::whole(code).all());
    (is_command && code.len() <= LONGEST_COMMAND).then_some((at, code))
}
