//! Reads actions that are told in words.

mod clause;
mod opening;
mod roles;

use super::step::Step;
use super::vocabulary::verbs::{LOOK, RUN};
use super::word::{Grammar, Word};
use super::{MAX_ACTION_BYTES, Reading, Vocabulary, command};
use clause::Clause;
use opening::Mood;

pub fn read(vocabulary: &Vocabulary, text: &str) -> Reading {
    let words = vocabulary.words(text);
    let mut clauses = clause::split(vocabulary, &words);
    if clauses.is_empty() {
        clauses.extend(clause::headline(vocabulary, &words));
    }
    let read_only = text.is_empty() || only_looks(vocabulary, text, &words, &clauses);
    let done = clauses.iter().filter(|clause| clause.is_done());
    Reading { steps: done.flat_map(|clause| steps(vocabulary, text, clause)).collect(), read_only }
}

/// Each thing that a text proposes, with the words that propose it.
pub fn proposals(vocabulary: &Vocabulary, text: &str) -> Vec<(String, Reading)> {
    let mut proposals = Vec::new();
    for line in text.lines().flat_map(passages) {
        let line = line.trim_start_matches(|c: char| c.is_numeric() || " \t-*•>#.)".contains(c));
        if let Some(reading) = command::read(vocabulary, line) {
            proposals.push((line.to_owned(), reading));
            continue;
        }
        let clauses = clause::split(vocabulary, &vocabulary.words(line));
        for clause in clauses.iter().filter(|c| c.is_done() && c.mood == Mood::Proposed) {
            let reading = Reading { steps: steps(vocabulary, line, clause), read_only: false };
            proposals.push((
                line[clause.span.clone()].trim_end_matches(SENTENCE_ENDS).to_owned(),
                reading,
            ));
        }
    }
    proposals.dedup_by(|(text, later), (earlier_text, earlier)| {
        let is_one_clause = text == earlier_text;
        if is_one_clause {
            earlier.steps.append(&mut later.steps);
        }
        is_one_clause
    });
    proposals.retain(|(_, reading)| !reading.steps.is_empty());
    proposals
}

const SENTENCE_ENDS: [char; 5] = ['.', ',', ';', '?', '!'];

/// A line in pieces that are short enough to read, cut between sentences where there are any.
fn passages(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let head = super::start_of(line, MAX_ACTION_BYTES);
        let sentence_end = head.rfind(". ").filter(|_| head.len() < line.len());
        let (passage, rest) = line.split_at(sentence_end.map_or(head.len(), |at| at + 1));
        line = rest;
        (!passage.is_empty()).then_some(passage)
    })
}

/// A clause that quotes commands ("ran `helm rollback web`") does what they do.
fn steps(vocabulary: &Vocabulary, text: &str, clause: &Clause) -> Vec<Step> {
    let said = &text[clause.span.clone()];
    let quoted = said.split('`').skip(1).step_by(2).filter(|code| code.contains(' '));
    let unquoted = clause.command_start(vocabulary).map(|start| &text[start..clause.span.end]);
    let commands = quoted.chain(unquoted.filter(|_| !said.contains('`')));
    let commands: Vec<Reading> =
        commands.filter_map(|code| command::read(vocabulary, code)).collect();
    let step_of = |clause| roles::draft(vocabulary, text, clause).finish(vocabulary);
    // "Restarted the cache: `kubectl delete pod`" acts on no `kubectl`, nor on just any pod.
    let lead = said.find('`').filter(|_| !commands.is_empty());
    let lead = lead.map(|quote| clause.before(clause.span.start + quote));
    let aimed = lead.as_ref().map(step_of).filter(Step::has_target);
    let is_aimed = aimed.is_some();
    let step = aimed.unwrap_or_else(|| step_of(clause));
    // The "mount" of "switch the mount" is a command too, but one that would do nothing.
    let acts = |command: &Reading| step.verb.has(RUN) || !command.read_only;
    let only_quotes = vocabulary.verbs().is_vague(&step.verb) && commands.iter().any(acts);
    let own = (!only_quotes).then_some(step);
    let quoted = commands.into_iter().flat_map(|reading| reading.steps);
    own.into_iter().chain(quoted.filter(|step| step.has_target() || !is_aimed)).collect()
}

/// A guard also passes unknown commands through here, so the text must plainly be a sentence.
fn only_looks(vocabulary: &Vocabulary, text: &str, words: &[Word], clauses: &[Clause]) -> bool {
    let is_sentence = words.iter().any(|word| word.is(Grammar::Article))
        && !text.contains(['|', '&', ';', '<', '>', '$', '`', '(', '=', '\n'])
        && !text.contains(" -");
    let verbs = vocabulary.verbs();
    let intervenes = |at: usize| {
        verbs.is_base_form(&words[at])
            && !vocabulary.nouns().knows(&words[at])
            && verbs.opening(&words[at..]).is_some_and(|verb| verbs.is_remedial(&verb.senses))
    };
    is_sentence
        && !clauses.is_empty()
        && clauses.iter().all(|clause| clause.verb.has(LOOK))
        && !(0..words.len()).any(intervenes)
}
