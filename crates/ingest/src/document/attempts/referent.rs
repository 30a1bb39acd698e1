//! Finds the things that a sentence names, which a later one may refer to in fewer words.

use std::ops::Range;

use super::grammar::{GRAMMAR, is_article};
use super::{report, target, verbs};
use crate::document::sentence::Sentence;

const DESCRIPTION_WORDS: usize = 12;

/// The last "the …" before a word, which a pronoun there may stand for.
pub fn last_thing<'a>(sentence: &Sentence<'a>, before: usize) -> Option<&'a str> {
    let start = (0..before).rfind(|&at| is_article(sentence.word(at)))?;
    let is_noun = |&at: &usize| {
        !sentence.word_is(at, &GRAMMAR.preposition)
            && (at == start + 1 || !sentence.word(at).ends_with("ed"))
    };
    let words = start + 1..target::phrase_end(sentence, start).min(before);
    let end = words.take_while(is_noun).last()? + 1;
    // In "checked the proxy logs and restarted it", it is the proxy.
    let is_view = end > start + 2
        && sentence.word_is(end - 1, &GRAMMAR.view)
        && sentence.from(before).contains(" it ");
    let name = if is_view { start + 1..end - 1 } else { start..end };
    target::is_system(sentence, name.clone()).then(|| sentence.written(name))
}

/// What the sentence says something of: the "mailer pods" of "we saw that mailer pods are down".
pub fn subject<'a>(sentence: &Sentence<'a>) -> Option<&'a str> {
    let verb = (1..sentence.len()).find(|&at| sentence.word_is(at, &GRAMMAR.copula))?;
    let start = target::name_start(sentence, verb);
    let opens_clause = start == sentence.clause_start(verb) || sentence.word(start - 1) == "that";
    let is_thing = !sentence.word_is(start, &GRAMMAR.pronoun)
        && !GRAMMAR.victim.is_in(sentence.before(verb))
        && target::is_system(sentence, start..verb);
    (start < verb && opens_clause && is_thing).then(|| sentence.written(start..verb))
}

/// The last word that is plainly the name of a system, as `web3` and `PgBouncer` are.
pub fn last_identifier<'a>(sentence: &Sentence<'a>) -> Option<&'a str> {
    (0..sentence.len()).map(|at| sentence.written(at..at + 1)).rfind(|word| is_identifier(word))
}

pub fn is_identifier(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word.contains(char::is_lowercase)
        && !word.contains("://")
        && word.chars().skip(1).any(|mark| mark.is_ascii_digit() || mark.is_uppercase())
}

/// A change that the sentence names: "the pricing release", "a patch to retry faster".
pub fn change_in(sentence: &Sentence<'_>) -> Option<String> {
    let mut nouns = GRAMMAR.change.find_in(sentence.all());
    nouns.find_map(|found| name_at(sentence, sentence.words_at(found).start))
}

/// The thing before a word that is of this sort and has a name, unless there are two.
pub fn named_in(sentence: &Sentence<'_>, noun: &str, before: usize) -> Option<String> {
    // "The database password" names no database.
    let is_head = |at: usize| {
        let next = sentence.word(at + 1);
        let is_verb_next = noun.ends_with('s') || next.ends_with('s') || next.ends_with("ing");
        is_verb_next || is_label(sentence, at + 1) || !target::could_be_in_name(sentence, at + 1)
    };
    let nouns = (0..before).rev().filter(|&at| sentence.word(at) == noun && is_head(at));
    let mut names = nouns.filter_map(|at| name_at(sentence, at));
    let last = names.next()?;
    names.all(|other| other.eq_ignore_ascii_case(&last)).then_some(last)
}

/// The words from `start` on, if they say what a change does: "that added the index".
pub fn description(sentence: &Sentence<'_>, start: usize) -> Option<Range<usize>> {
    let is_purpose = sentence.word(start) == "to" && verbs::is_bare_verb(sentence.word(start + 1));
    if !is_purpose && !GRAMMAR.description.is_in(sentence.from(start)) {
        return None;
    }
    let end = target::phrase_end(sentence, start + 2).min(start + DESCRIPTION_WORDS);
    let is_result = report::find(sentence)
        .iter()
        .any(|report| report.news.is_outcome() && (start..end).contains(&report.words.start));
    (end > start + 2 && !is_result && target::is_system(sentence, start + 2..end))
        .then_some(start..end)
}

/// The noun at `noun` with the words that tell it from others of its sort, if there are any.
fn name_at(sentence: &Sentence<'_>, noun: usize) -> Option<String> {
    let start = target::name_start(sentence, noun);
    let has_article = start > 0 && is_article(sentence.word(start - 1));
    let first = (start..noun).find(|&at| !sentence.word_is(at, &GRAMMAR.adjective));
    let the = |words| format!("the {}", sentence.written(words));
    let is_change = sentence.word_is(noun, &GRAMMAR.change) || sentence.word_is(noun, &GRAMMAR.fix);
    let described = description(sentence, after_making(sentence, noun + 1)).filter(|_| is_change);
    match (first, described) {
        (_, Some(words)) if has_article => {
            Some(format!("{} {}", the(first.unwrap_or(noun)..noun + 1), sentence.written(words)))
        }
        (Some(first), _) if has_article => Some(the(first..noun + 1)),
        // "Change" and "release" are verbs too, unless an article says otherwise.
        _ if is_change && !sentence.word(noun + 1).starts_with('#') => None,
        _ if is_label(sentence, noun + 1) => {
            Some(target::uncapitalised(sentence.written(noun..noun + 2)))
        }
        (Some(_), _) if is_label(sentence, noun - 1) => Some(the(noun - 1..noun + 1)),
        _ => None,
    }
}

/// Whether a word can only be the name of something: `web3`, `new_ranking`, `#812`.
fn is_label(sentence: &Sentence<'_>, at: usize) -> bool {
    let word = sentence.written(at..at + 1);
    let is_joined = word.len() > 2 && word.contains(['-', '_', '#']) && !word.contains([' ', ':']);
    is_joined || is_identifier(word)
}

/// Steps over the verb in "a patch was written to retry faster".
fn after_making(sentence: &Sentence<'_>, at: usize) -> usize {
    if GRAMMAR.making.is_in(sentence.from(at)) { at + 2 } else { at }
}
