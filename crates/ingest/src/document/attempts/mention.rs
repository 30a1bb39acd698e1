//! Finds where a sentence says that somebody changed something.

use std::ops::Range;

use super::super::sentence::Sentence;
use super::grammar::GRAMMAR;
use super::target;
use super::verbs::{self, Form, Kind, Usage, Verb};

const HEADLINE_SUBJECT_WORDS: usize = 7;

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
}

/// The grammar that a verb stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    /// "We restarted it", "decided to restart it"
    Active,
    /// "Restarted it", "restart it", as logs and lists have it
    Terse,
    /// "It was restarted"
    Passive,
    /// "Proxy restarted"
    Headline,
    /// "By restarting it", "restarting it helped"
    Gerund,
    /// "A restart of it"
    Noun,
}

/// `is_log` says that the sentence is in a timeline or a list, where subjects get left out.
pub fn find(sentence: &Sentence<'_>, is_log: bool) -> Vec<Mention> {
    let mut finder = Finder { sentence, is_log, mentions: Vec::new() };
    let mut index = 0;
    while index < sentence.len() && !sentence.is_question() {
        let found = verbs::usages(sentence, index).iter().find_map(|usage| finder.read(usage));
        index = found.as_ref().map_or(index + 1, |mention| mention.words.end);
        finder.mentions.extend(found);
    }
    finder.mentions
}

struct Finder<'s> {
    sentence: &'s Sentence<'s>,
    is_log: bool,
    mentions: Vec<Mention>,
}

impl Finder<'_> {
    fn read(&self, usage: &Usage) -> Option<Mention> {
        let sentence = self.sentence;
        let lead = sentence.before_adverbs(usage.words.start);
        let frame = self.frame(usage, lead)?;
        let clause = sentence.plain(sentence.clause_start(lead)..usage.words.start);
        if GRAMMAR.unreal.is_in(clause) || GRAMMAR.blamed.is_in(clause) {
            return None;
        }
        let (target, words) = match frame {
            Frame::Passive | Frame::Headline => target::of_passive(sentence, usage, lead)?,
            Frame::Noun => target::of_noun(sentence, usage)?,
            Frame::Active | Frame::Terse | Frame::Gerund => target::of_active(sentence, usage)?,
        };
        let rest = sentence.plain(usage.words.end..sentence.clause_end(usage.words.end));
        if GRAMMAR.unintended.is_in(rest) && !matches!(frame, Frame::Active | Frame::Terse) {
            return None;
        }
        let is_credited = GRAMMAR.credit.is_in(sentence.before(lead))
            || self.joined_mention(lead).is_some_and(|earlier| earlier.is_credited);
        Some(Mention {
            verb: usage.verb,
            target,
            words,
            verb_at: usage.words.start,
            frame,
            is_credited,
        })
    }

    fn frame(&self, usage: &Usage, lead: usize) -> Option<Frame> {
        let before = self.sentence.before(lead);
        let opens = lead == 0 || GRAMMAR.opening.is_in(before);
        let joined = self.joined_mention(lead).map(|earlier| earlier.frame);
        let goes_on = joined.filter(|frame| matches!(frame, Frame::Active | Frame::Terse));
        let is_vague = usage.verb.kind == Kind::Vague;
        match usage.form {
            Form::Noun => self.is_done_noun(usage, opens).then_some(Frame::Noun),
            Form::Gerund if opens && self.is_log => Some(Frame::Terse),
            Form::Gerund if GRAMMAR.means.is_in(before) => Some(Frame::Gerund),
            Form::Gerund if opens || self.is_subject(usage, lead) => Some(Frame::Gerund),
            Form::Gerund => joined.filter(|frame| matches!(frame, Frame::Gerund | Frame::Terse)),
            Form::Bare if GRAMMAR.intent.is_in(before) => Some(Frame::Active),
            Form::Bare if opens && self.is_log => Some(Frame::Terse),
            Form::Past if GRAMMAR.passive.is_in(before) => (!is_vague).then_some(Frame::Passive),
            _ if GRAMMAR.actor.is_in(before) => Some(Frame::Active),
            Form::Bare => goes_on,
            _ if self.is_named_actor(usage, lead) => Some(Frame::Active),
            Form::Present => goes_on,
            Form::Past if target::has_object(self.sentence, usage) => {
                let shares_subject = GRAMMAR.joiner.is_in(before) && self.has_human_subject(lead);
                goes_on
                    .or(opens.then_some(Frame::Terse))
                    .or(shares_subject.then_some(Frame::Active))
            }
            Form::Past => (!is_vague && self.is_headline(lead, joined)).then_some(Frame::Headline),
        }
    }

    /// The mention that this verb is joined to, as in "drained the node and rebooted it".
    fn joined_mention(&self, lead: usize) -> Option<&Mention> {
        self.mentions.last().filter(|_| GRAMMAR.joiner.is_in(self.sentence.before(lead)))
    }

    fn is_done_noun(&self, usage: &Usage, opens: bool) -> bool {
        let next = usage.words.end;
        GRAMMAR.before_noun.is_in(self.sentence.before(usage.words.start))
            || GRAMMAR.after_noun.is_in(self.sentence.from(next))
            || opens && self.is_log && self.sentence.word(next) == "of"
    }

    /// "…, but restarting it helped"
    fn is_subject(&self, usage: &Usage, lead: usize) -> bool {
        usage.verb.kind == Kind::Remedy
            && matches!(self.sentence.word(lead - 1), "but" | "so" | "because")
    }

    fn is_named_actor(&self, usage: &Usage, lead: usize) -> bool {
        let sentence = self.sentence;
        let Some(name) = lead.checked_sub(1) else { return false };
        let word = sentence.word(name);
        let is_handle = word.starts_with('@') || self.is_log && name == 0;
        let is_name = sentence.is_capitalised(name) && word.chars().all(char::is_alphabetic);
        let is_thing = sentence.word_is(name, &GRAMMAR.machine)
            || name > 0 && sentence.word_is(name - 1, &GRAMMAR.determiner);
        (is_name || is_handle) && !is_thing && target::has_object(sentence, usage)
    }

    /// "We found the lock and removed it", "Found the lock and removed it"
    fn has_human_subject(&self, lead: usize) -> bool {
        let first = self.sentence.word(0);
        self.is_log && (first.ends_with("ed") || first == "found")
            || (1..lead).any(|end| GRAMMAR.actor.is_in(self.sentence.before(end)))
    }

    fn is_headline(&self, lead: usize, joined: Option<Frame>) -> bool {
        let subject = lead - self.sentence.clause_start(lead);
        let follows_passive = self.mentions.last().is_some_and(|last| last.frame == Frame::Passive);
        (self.is_log || follows_passive)
            && joined.is_none()
            && (1..=HEADLINE_SUBJECT_WORDS).contains(&subject)
            && !self.sentence.word_is(lead - 1, &GRAMMAR.determiner)
            && !self.sentence.word_is(lead - 1, &GRAMMAR.preposition)
    }
}
