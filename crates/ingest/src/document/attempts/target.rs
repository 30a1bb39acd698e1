//! Cuts out what a verb acts on, leaving the actor, the time, the purpose and the result behind.

use std::ops::Range;

use super::grammar::{GRAMMAR, Grammar, is_article};
use super::verbs::{self, Form, Kind, Usage};
use crate::document::sentence::{CODE, Sentence};
use crate::document::stamp;

const MOST_WORDS: usize = 14;
/// "The cache and queue pods" is one target. A longer tail after "and" is a new clause.
const JOINED_WORDS: usize = 3;
/// How many words before a noun can be part of its name.
const QUALIFIERS: usize = 2;

/// A target, and all the words that it and its verb cover.
type Found = Option<(String, Range<usize>)>;

pub fn has_object(sentence: &Sentence<'_>, usage: &Usage) -> bool {
    let next = usage.words.end;
    let takes_preposition = usage.verb.name.contains(' ') && sentence.word(next) == "to";
    phrase_end(sentence, next) > next
        && (takes_preposition || !sentence.word_is(next, &GRAMMAR.preposition))
}

pub fn of_active(sentence: &Sentence<'_>, usage: &Usage) -> Found {
    let start = after_aside(sentence, usage.words.end);
    let is_repeat =
        sentence.word(start) == "again" && sentence.word_is(start + 1, &GRAMMAR.determiner);
    let is_nominal = sentence.word(start) == "of" && usage.verb.kind != Kind::Vague;
    let start = start + usize::from(is_repeat || is_nominal);
    let end = phrase_end(sentence, start);
    let is_process = || {
        let head = (start..end).take_while(|&at| !sentence.word_is(at, &GRAMMAR.preposition));
        usage.verb.acts_at_once
            && head.last().is_some_and(|at| sentence.word_is(at, &GRAMMAR.process))
    };
    if !is_object(sentence, usage, start..end) || !(is_system(sentence, start..end) || is_process())
    {
        return None;
    }
    let target = match usage.trailing_particle {
        // "Took the node out of service" reads best without its tail.
        Some(particle) if sentence.word(particle + 1) == "of" => {
            sentence.written(start..particle).to_owned()
        }
        Some(particle) if particle < end => join(sentence, start..particle, particle + 1..end),
        Some(_) => return None,
        None => sentence.written(start..end).to_owned(),
    };
    Some((target, usage.words.start..end))
}

fn is_object(sentence: &Sentence<'_>, usage: &Usage, words: Range<usize>) -> bool {
    let (verb, first) = (usage.verb, sentence.word(words.start));
    // "Started failing", "ran out" and "stopped to look" tell of no change.
    let is_aspect = first.ends_with("ing")
        || first == "out"
        || sentence.word_is(words.start, &GRAMMAR.preposition);
    match verb.name.as_str() {
        _ if words.is_empty() => verb.kind == Kind::Remedy,
        _ if stamp::split(sentence.written(words.clone())).is_some() => false,
        _ if is_light(sentence, usage, words.clone()) => false,
        _ if first == "off" => false,
        "force" if first.ends_with("ed") => false,
        "make" => GRAMMAR.fix.is_in(sentence.plain(words)),
        name => !is_aspect || verb.kind != Kind::Vague && name != "stop",
    }
}

/// In "started a rolling restart" and "merged the revert" the noun tells what was done.
fn is_light(sentence: &Sentence<'_>, usage: &Usage, object: Range<usize>) -> bool {
    let is_deed = |at| {
        verbs::usages(sentence, at).iter().any(|it| it.form == Form::Noun)
            && GRAMMAR.before_noun.is_in(sentence.before(at))
    };
    matches!(usage.verb.kind, Kind::Vague | Kind::Delivery)
        && object.take(JOINED_WORDS).any(is_deed)
}

pub fn of_passive(sentence: &Sentence<'_>, usage: &Usage, lead: usize) -> Found {
    let auxiliary = GRAMMAR.passive.find_in(sentence.before(lead)).next();
    let verb_start = auxiliary.map_or(lead, |found| sentence.words_at(found).start);
    let subject = subject_before(sentence, sentence.before_adverbs(verb_start));
    let next = usage.words.end;
    if !is_acted_on(sentence, subject.clone()) || !is_persons_doing(sentence, usage) {
        return None;
    }
    let has_complement =
        sentence.word_is(next, &GRAMMAR.preposition) && sentence.word(next) != "by";
    let complement = next..if has_complement { phrase_end(sentence, next) } else { next };
    let words = subject.start..complement.end;
    Some((name(sentence, subject, complement), words))
}

fn is_acted_on(sentence: &Sentence<'_>, subject: Range<usize>) -> bool {
    let plain = sentence.plain(subject.clone());
    let is_thing = !GRAMMAR.victim.is_in(plain) && !GRAMMAR.finite.is_in(plain);
    is_thing && !subject.is_empty() && is_system(sentence, subject)
}

/// "It is fixed" is news, and "it was blocked by the backlog" is trouble.
fn is_persons_doing(sentence: &Sentence<'_>, usage: &Usage) -> bool {
    let agent = usage.words.end + 1;
    let is_by_condition = sentence.word(agent - 1) == "by"
        && !sentence.word(agent).ends_with("ing")
        && GRAMMAR.condition.is_in(sentence.plain(agent..sentence.clause_end(agent)));
    let is_state = matches!(usage.verb.name.as_str(), "fix" | "make");
    !is_by_condition && !is_state && usage.trailing_particle.is_none()
}

/// "A restart of the broker", "a broker restart"
pub fn of_noun(sentence: &Sentence<'_>, usage: &Usage) -> Found {
    let next = usage.words.end;
    let lead = sentence.before_adverbs(usage.words.start);
    let qualifiers = name_start(sentence, lead)..lead;
    let (target, place) = match sentence.word(next) {
        "of" => (next + 1..phrase_end(sentence, next + 1), next..next),
        "to" | "on" => (qualifiers, next..phrase_end(sentence, next)),
        _ => (qualifiers, next..next),
    };
    let words = usage.words.start..target.end.max(place.end);
    is_system(sentence, target.clone()).then(|| (name(sentence, target, place), words))
}

/// Where the words that qualify the noun at `noun` begin.
pub fn name_start(sentence: &Sentence<'_>, noun: usize) -> usize {
    let qualifiers = (noun.saturating_sub(QUALIFIERS)..noun).rev();
    qualifiers.take_while(|&at| could_be_in_name(sentence, at)).last().unwrap_or(noun)
}

pub fn could_be_in_name(sentence: &Sentence<'_>, at: usize) -> bool {
    let Grammar { finite, determiner, boundary, preposition, joiner, .. } = &*GRAMMAR;
    let is_inflected = |usage: &Usage| !matches!(usage.form, Form::Bare | Form::Noun);
    let is_verb =
        sentence.word(at).ends_with("ed") || verbs::usages(sentence, at).iter().any(is_inflected);
    let follows_article = at > 0 && sentence.word_is(at - 1, determiner);
    let is_grammar = [finite, determiner, boundary, preposition, joiner]
        .iter()
        .any(|kind| sentence.word_is(at, kind));
    at < sentence.len() && !is_grammar && (follows_article || !is_verb)
}

fn after_aside(sentence: &Sentence<'_>, start: usize) -> usize {
    let close = (start..sentence.len()).find(|&at| sentence.word(at) == ")");
    close.filter(|_| sentence.word(start) == "(").map_or(start, |close| close + 1)
}

pub fn phrase_end(sentence: &Sentence<'_>, start: usize) -> usize {
    let clause_end = sentence.clause_end(start);
    let limit = list_end(sentence, clause_end).unwrap_or(clause_end).min(start + MOST_WORDS);
    let ends_here = |&at: &usize| match sentence.word(at) {
        "+" | "…" => true,
        "and"
            if sentence.plain(start..at).contains(" both ") && sentence.word(at - 1) != "both" =>
        {
            false
        }
        "and" | "&" | "or" => starts_clause(sentence, at + 1),
        "to" if verbs::is_bare_verb(sentence.word(at + 1)) => true,
        "that" => at > start,
        "by" if sentence.is_capitalised(at + 1) => true,
        "with" if sentence.word(at + 1) == CODE => true,
        _ if at > start && is_article(sentence.word(at - 1)) => false,
        CODE => at > start && sentence.written(at..at + 1).contains(' '),
        _ => GRAMMAR.adjunct.is_in(sentence.from(at)) || GRAMMAR.predicate.is_in(sentence.from(at)),
    };
    let end = (start..limit).find(ends_here).unwrap_or(limit);
    let dangles =
        |&at: &usize| sentence.word_is(at, &GRAMMAR.preposition) && sentence.word(at) != "back";
    (start..end)
        .rfind(|at| !dangles(at) && !is_article(sentence.word(*at)) && sentence.word(*at) != ",")
        .map_or(start, |at| at + 1)
}

/// Where a list of things ends that goes on at this comma: "nginx, php-fpm and redis".
fn list_end(sentence: &Sentence<'_>, comma: usize) -> Option<usize> {
    let mut end = comma;
    while sentence.word(end) == "," && !starts_clause(sentence, end + 1) {
        let item = end + 1;
        end = sentence.clause_end(item);
        let reach = if sentence.word(end) == "," { end + 2 } else { end };
        if let Some(and) = (item..reach).find(|&at| sentence.word(at) == "and") {
            let is_list = is_system(sentence, item..and) && !starts_clause(sentence, and + 1);
            return is_list.then(|| sentence.clause_end(and));
        }
    }
    None
}

/// Whether what follows "and" is a clause of its own, and no second half of the target.
fn starts_clause(sentence: &Sentence<'_>, start: usize) -> bool {
    let ends_phrase = |&at: &usize| {
        sentence.word_is(at, &GRAMMAR.preposition)
            || sentence.word(at) == "and"
            || GRAMMAR.adjunct.is_in(sentence.from(at))
    };
    let end = sentence.clause_end(start);
    let end = (start..end).find(ends_phrase).unwrap_or(end);
    let is_verb = |at: usize| {
        // With no object after it, the "changes" of "and DNS changes" is a noun.
        let could_be_noun = at + 1 == end
            && (sentence.word_is(at, &GRAMMAR.change) || sentence.word_is(at, &GRAMMAR.dial));
        sentence.word(at).ends_with("ed")
            || sentence.word_is(at, &GRAMMAR.finite)
            || sentence.word_is(at, &GRAMMAR.pronoun)
            || GRAMMAR.actor.is_in(sentence.before(at + 1))
            || GRAMMAR.predicate.is_in(sentence.from(at))
            || !could_be_noun && !verbs::usages(sentence, at).is_empty()
    };
    // One word before a preposition is a verb, as in "and talk to the vendor".
    let is_lone_verb = end - start == 1
        && sentence.word(start).chars().all(char::is_alphabetic)
        && !matches!(sentence.word(end), "" | "." | "," | "on" | "in" | "and");
    is_lone_verb || !(1..=JOINED_WORDS).contains(&(end - start)) || (start..end).any(is_verb)
}

/// The subject that ends at `end`, without an aside in brackets or a "that" clause.
fn subject_before(sentence: &Sentence<'_>, end: usize) -> Range<usize> {
    let end = sentence.before_aside(end);
    let start = subject_start(sentence, end);
    let is_relative = start > 1
        && sentence.word(start - 1) == "that"
        && !sentence.word_is(start, &GRAMMAR.determiner)
        && (start == end || sentence.word(start).ends_with("ed"));
    if is_relative {
        return subject_start(sentence, start - 1)..start - 1;
    }
    match sentence.word(start) {
        "of" => subject_start(sentence, sentence.before_aside(start))..end,
        _ => start..end,
    }
}

fn subject_start(sentence: &Sentence<'_>, end: usize) -> usize {
    let clause = sentence.clause_start(end).max(end.saturating_sub(MOST_WORDS));
    let ends_other_clause = |&at: &usize| match sentence.word(at) {
        "and" | "&" => at > clause + JOINED_WORDS || at == clause || at + 1 == end,
        "that" | "as" | "utc" => true,
        word => word.contains(':'),
    };
    let start = (clause..end).rfind(ends_other_clause).map_or(clause, |at| at + 1);
    // In "to free memory the node was rebooted", the purpose has no comma after it.
    let after_purpose = (start..end).rfind(|&at| sentence.word(at) == "the");
    let start = after_purpose.filter(|_| sentence.word(start) == "to").unwrap_or(start);
    (start..end)
        .find(|&at| !sentence.word_is(at, &GRAMMAR.adverb) || sentence.word(at) == "all")
        .unwrap_or(end)
}

/// Whether the words before the first preposition name part of a system. Timeouts are a symptom,
/// and a timeout is a setting.
pub fn is_system(sentence: &Sentence<'_>, words: Range<usize>) -> bool {
    let ends_head = |&at: &usize| {
        sentence.word_is(at, &GRAMMAR.preposition) && !sentence.before(at).ends_with(" number ")
    };
    let end = words.clone().find(ends_head);
    let head = sentence.plain(words.start..end.unwrap_or(words.end));
    let is_condition = GRAMMAR.condition.is_in(head) && !head.ends_with(" timeout ");
    !GRAMMAR.paperwork.is_in(head) && !is_condition
}

/// A thing and its place, as they would be written in the middle of a sentence.
fn name(sentence: &Sentence<'_>, thing: Range<usize>, place: Range<usize>) -> String {
    let opens = sentence.clause_start(thing.start) == thing.start;
    let name = join(sentence, thing, place);
    if opens { uncapitalised(&name) } else { name }
}

fn join(sentence: &Sentence<'_>, first: Range<usize>, second: Range<usize>) -> String {
    format!("{} {}", sentence.written(first), sentence.written(second)).trim().to_owned()
}

/// Lowers the capital that only opened the sentence. `DNS` and `PgBouncer` keep theirs.
pub fn uncapitalised(text: &str) -> String {
    let (first, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    if first.chars().skip(1).all(char::is_lowercase) {
        return first.to_lowercase() + rest;
    }
    text.to_owned()
}
