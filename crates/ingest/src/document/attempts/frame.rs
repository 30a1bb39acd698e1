//! Tells from the words around a verb whether, and in what grammar, somebody did it.

use super::grammar::GRAMMAR;
use super::mention::Mention;
use super::verbs::{self, Form, Kind, Usage};
use super::{report, target};
use crate::document::cue::Cue;
use crate::document::sentence::Sentence;

const HEADLINE_SUBJECT_WORDS: usize = 7;
/// How far past an opening word its real verb may stand, if that word is a noun after all.
const NOUN_PHRASE_WORDS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    /// "We restarted it", "decided to restart it"
    Active,
    /// "Restarted it", "restarting it", as logs and lists have it
    Terse,
    /// "Restart it", which only a log means as a deed
    Order,
    /// "It was restarted"
    Passive,
    /// "Proxy restarted"
    Headline,
    /// "By restarting it", "restarting it helped"
    Gerund,
    /// "A restart of it"
    Noun,
}

impl Frame {
    /// The grammar leaves no doubt that a person acted.
    pub fn is_personal(self) -> bool {
        matches!(self, Self::Active | Self::Terse | Self::Order)
    }
}

/// A verb in its sentence.
pub struct Setting<'s> {
    pub sentence: &'s Sentence<'s>,
    pub usage: &'s Usage,
    /// Where the verb begins, counting the adverbs before it.
    pub lead: usize,
    /// The sentence is in a timeline or a list, where subjects get left out.
    pub is_log: bool,
    /// The deed before this one in the sentence.
    pub earlier: Option<&'s Mention>,
}

impl Setting<'_> {
    pub fn frame(&self) -> Option<Frame> {
        match self.usage.form {
            Form::Noun => self.is_done_noun().then_some(Frame::Noun),
            Form::Gerund => self.frame_of_gerund(),
            Form::Bare => self.frame_of_bare(),
            Form::Present => self.frame_of_present(),
            Form::Past => self.frame_of_past(),
        }
    }

    pub fn follows(&self, cue: &Cue) -> bool {
        cue.is_in(self.sentence.before(self.lead))
    }

    /// The deed that this verb is joined to, as in "drained the node and rebooted it".
    pub fn joined(&self) -> Option<&Mention> {
        // In "set it to ease the load and restore service", "and" joins two purposes.
        let is_in_purpose = |earlier: &&Mention| {
            let end = earlier.words.end;
            self.sentence.word(end) == "to" && self.sentence.clause_end(end) >= self.lead
        };
        self.earlier.filter(|earlier| self.follows(&GRAMMAR.joiner) && !is_in_purpose(earlier))
    }

    /// The rest of the sentence says that something did no good, or did harm.
    pub fn is_found_wanting(&self) -> bool {
        report::find(self.sentence).iter().any(|report| {
            report.news.is_verdict() && report.news.is_bad() && report.words.start > self.lead
        })
    }

    fn frame_of_gerund(&self) -> Option<Frame> {
        let verb = self.usage.verb;
        if self.names_a_condition() {
            return None;
        }
        if self.is_log && self.opens_clause(self.lead) {
            return (!self.is_subject_of_headline()).then_some(Frame::Terse);
        }
        let is_next_deed = self.follows_comma_in_log() && !verb.can_be_unaided && self.has_object();
        if is_next_deed || self.follows_initials() {
            return Some(Frame::Terse);
        }
        if self.follows(&GRAMMAR.beginning) {
            return self.is_begun_by_person().then_some(Frame::Active);
        }
        // "In hindsight, restarting it was a mistake"
        let is_judged =
            || self.follows(&GRAMMAR.joiner) && !verb.can_be_unaided && self.is_found_wanting();
        let is_subject = self.opens_clause(self.lead)
            || verb.kind == Kind::Remedy && (self.follows(&GRAMMAR.conjunction) || is_judged());
        // "Recovery involved a restart, raising the quota and moving the queue"
        let is_listed = self.follows(&GRAMMAR.joiner)
            && GRAMMAR.responding.is_in(self.sentence.before(self.lead));
        if is_subject || is_listed || self.follows(&GRAMMAR.means) || self.follows(&GRAMMAR.credit)
        {
            return Some(Frame::Gerund);
        }
        let joined = self.joined().map(|earlier| earlier.frame);
        joined.filter(|frame| matches!(frame, Frame::Gerund | Frame::Terse))
    }

    fn frame_of_bare(&self) -> Option<Frame> {
        if self.follows(&GRAMMAR.intent) || self.follows(&GRAMMAR.actor) {
            return Some(Frame::Active);
        }
        if self.is_log && self.opens_clause(self.lead) && !self.opens_noun_phrase() {
            return Some(Frame::Order);
        }
        let is_in_haste = self.is_log && self.usage.verb.acts_at_once && self.has_named_actor();
        let was_decided = self.earlier.is_none()
            && self.sentence.before(self.lead).ends_with(" and ")
            && self.follows(&GRAMMAR.decision);
        (is_in_haste || was_decided).then_some(Frame::Active).or_else(|| self.going_on())
    }

    /// A table's row gives who acted in one cell, and "Blocks the crawler" in the next.
    fn frame_of_present(&self) -> Option<Frame> {
        let opens_entry = self.is_log && self.opens_clause(self.lead) && !self.opens_noun_phrase();
        self.with_subject().or((opens_entry && self.has_object()).then_some(Frame::Terse))
    }

    fn frame_of_past(&self) -> Option<Frame> {
        let is_vague = self.usage.verb.kind == Kind::Vague;
        if self.follows(&GRAMMAR.passive) {
            return Some(Frame::Passive);
        }
        if self.follows(&GRAMMAR.actor) || self.has_named_actor() {
            return Some(Frame::Active);
        }
        let is_headline = !is_vague && self.is_headline();
        let goes_somewhere = self.sentence.word(self.usage.words.end) == "to";
        if !self.has_object() || is_headline && goes_somewhere {
            let curt = || self.is_curt_entry().then_some(Frame::Terse);
            return is_headline.then_some(Frame::Headline).or_else(curt);
        }
        let is_terse =
            self.opens_clause(self.lead) || self.follows_comma_in_log() || self.is_second_verb();
        self.going_on().or(is_terse.then_some(Frame::Terse)).or_else(|| self.with_subject())
    }

    /// "Removed and reinstalled the driver"
    fn is_second_verb(&self) -> bool {
        self.sentence.before(self.lead).ends_with("ed and ") && self.opens_clause(self.lead - 2)
    }

    /// "Rebooted", "switched to the standby"
    fn is_curt_entry(&self) -> bool {
        let verb = self.usage.verb;
        let has_place = self.sentence.word_is(self.usage.words.end, &GRAMMAR.preposition);
        let is_whole = verb.acts_at_once || verb.kind == Kind::Remedy && has_place;
        is_whole && self.is_log && self.opens_clause(self.lead)
    }

    fn with_subject(&self) -> Option<Frame> {
        let shares_subject =
            || self.follows(&GRAMMAR.joiner) && self.has_object() && self.is_about_person();
        let is_active = self.follows(&GRAMMAR.actor) || self.has_named_actor() || shares_subject();
        is_active.then_some(Frame::Active).or_else(|| self.going_on())
    }

    fn going_on(&self) -> Option<Frame> {
        self.joined().map(|earlier| earlier.frame).filter(|frame| frame.is_personal())
    }

    fn is_done_noun(&self) -> bool {
        let (sentence, words) = (self.sentence, &self.usage.words);
        let opens_entry = self.is_log && (words.start <= 2 || self.opens_clause(self.lead));
        let before = sentence.before(words.start);
        GRAMMAR.before_noun.is_in(before) && !before.ends_with(" to ")
            || GRAMMAR.after_noun.is_in(sentence.from(words.end))
            || opens_entry && self.ends_note()
    }

    /// "Restart of the proxy", "proxy restart on web1", "proxy restart"
    fn ends_note(&self) -> bool {
        let (sentence, words) = (self.sentence, &self.usage.words);
        let has_bare_name = self.lead > 0
            && !sentence.word_is(self.lead - 1, &GRAMMAR.determiner)
            && !sentence.word_is(0, &GRAMMAR.preposition);
        let is_note = has_bare_name
            && self.usage.verb.acts_at_once
            && !sentence.word(words.start).ends_with('s')
            && !GRAMMAR.finite.is_in(sentence.all());
        let next = sentence.word(words.end);
        next == "of" || is_note && matches!(next, "on" | "")
    }

    fn opens_clause(&self, index: usize) -> bool {
        self.sentence.before_aside(index) == 0 || GRAMMAR.opening.is_in(self.sentence.before(index))
    }

    fn follows_comma_in_log(&self) -> bool {
        let is_remedy = self.usage.verb.kind == Kind::Remedy;
        self.is_log && is_remedy && self.sentence.before(self.lead).ends_with(", ")
    }

    fn has_object(&self) -> bool {
        target::has_object(self.sentence, self.usage)
    }

    /// "Sam began draining it" is a deed, and "the queue began draining" is not.
    fn is_begun_by_person(&self) -> bool {
        let begin = self.sentence.before_adverbs(self.lead - 1);
        let before = self.sentence.before(begin);
        self.opens_clause(begin)
            || GRAMMAR.joiner.is_in(before) && (self.is_log || self.is_about_person())
            || GRAMMAR.actor.is_in(before)
            || self.is_name(begin - 1)
    }

    /// "Throttling continued"
    fn names_a_condition(&self) -> bool {
        GRAMMAR.course.is_in(self.sentence.from(self.usage.words.end))
    }

    /// "Rate limiting disabled", "rate limiting turned on"
    fn is_subject_of_headline(&self) -> bool {
        let next = self.usage.words.end;
        let is_last = self.sentence.clause_end(next) == next + 1;
        let has_particle = |it: &Usage| it.form == Form::Past && it.words.len() > 1;
        self.sentence.word(next).ends_with("ed") && is_last
            || verbs::usages(self.sentence, next).iter().any(has_particle)
    }

    /// "Route tables were rebuilt", "change pushed to the edge" and "fix for the leak" open with no order.
    fn opens_noun_phrase(&self) -> bool {
        let (sentence, next) = (self.sentence, self.usage.words.end);
        let ends_phrase = |at: usize| {
            at >= sentence.clause_end(at)
                || sentence.word_is(at, &GRAMMAR.preposition)
                || matches!(sentence.word(at), "and" | "that")
        };
        let has_form = |at, form| verbs::usages(sentence, at).iter().any(|it| it.form == form);
        let is_verb = |at: usize| {
            let is_past = sentence.word(at).ends_with("ed") || has_form(at, Form::Past);
            let is_participle = at < next + 2
                && is_past
                && (ends_phrase(at + 1) || sentence.word_is(at + 1, &GRAMMAR.determiner));
            let takes_object = has_form(at, Form::Present) && !ends_phrase(at + 1);
            let is_finite =
                sentence.word_is(at, &GRAMMAR.finite) || sentence.word_is(at, &GRAMMAR.beginning);
            is_finite || is_participle || takes_object
        };
        sentence.word(next) == "for"
            || (next..next + NOUN_PHRASE_WORDS).take_while(|&at| !ends_phrase(at)).any(is_verb)
    }

    /// "Sam restarted it", "Sam (on call) restarted it", "sam restarted it"
    fn has_named_actor(&self) -> bool {
        let is_perfect = self.sentence.before(self.lead).ends_with(" has ");
        let lead = self.lead - usize::from(is_perfect && !self.usage.verb.can_be_unaided);
        let Some(name) = self.sentence.before_aside(lead).checked_sub(1) else { return false };
        let could_be_handle = name == 0
            && self.usage.form == Form::Past
            && self.usage.verb.acts_at_once
            && !self.sentence.word_is(name, &GRAMMAR.machine);
        // In "Sam rolled back" the name is who did it, and in "Postgres restarted" it is not.
        let needs_no_object = self.usage.verb.undoes
            && self.sentence.clause_start(name) == name
            && self.sentence.is_capitalised(name);
        (could_be_handle || self.is_name(name)) && (self.has_object() || needs_no_object)
    }

    fn is_name(&self, at: usize) -> bool {
        let (sentence, word) = (self.sentence, self.sentence.word(at));
        let tells_of_remedy =
            self.usage.form == Form::Present && self.usage.verb.kind == Kind::Remedy;
        let is_subject = at == 0
            || at == 2 && matches!(sentence.word(1), "and" | "&")
            || tells_of_remedy && sentence.clause_start(at) == at;
        let is_handle = word.split('/').all(|name| name.chars().all(char::is_alphanumeric));
        let is_speaker = self.is_log && is_subject && is_handle;
        let is_proper = sentence.is_capitalised(at) && word.chars().all(char::is_alphabetic);
        let is_thing = sentence.word_is(at, &GRAMMAR.machine)
            || at > 0 && sentence.word_is(at - 1, &GRAMMAR.determiner);
        (word.starts_with('@') || is_speaker || is_proper) && !is_thing
    }

    /// "SK restarting it", "@sam restarting it"
    fn follows_initials(&self) -> bool {
        let word = self.sentence.written(0..1);
        let is_initials = word.len() == 2 && word.chars().all(char::is_uppercase);
        let is_handle = self.sentence.word(0).starts_with('@');
        self.is_log && self.lead == 1 && (is_initials || is_handle) && self.is_name(0)
    }

    /// "We found the lock and removed it", "Sam joins, restarts it", "Found it and removed it"
    fn is_about_person(&self) -> bool {
        let opening = self.sentence.plain(0..self.lead.min(NOUN_PHRASE_WORDS));
        self.is_log && GRAMMAR.personal_deed.is_in(opening)
            || (1..self.lead).any(|end| GRAMMAR.actor.is_in(self.sentence.before(end)))
    }

    /// A short subject that is a whole clause with its verb: "Faulty node drained".
    fn is_headline(&self) -> bool {
        let sentence = self.sentence;
        let subject = sentence.clause_start(self.lead)..self.lead;
        let follows_passive = self.earlier.is_some_and(|earlier| earlier.frame == Frame::Passive);
        if !(self.is_log || follows_passive)
            || !(1..=HEADLINE_SUBJECT_WORDS).contains(&subject.len())
        {
            return false;
        }
        let is_main_clause =
            !sentence.before(subject.start).trim_end().ends_with(char::is_alphabetic);
        // "Compared the size allocated" and "the number of pods added" only describe a noun.
        let is_of_a_change = sentence.word_is(subject.start, &GRAMMAR.change)
            || sentence.word_is(subject.start, &GRAMMAR.fix);
        let next = self.usage.words.end;
        let is_plain_note = self.usage.verb.acts_at_once && sentence.clause_end(next) == next;
        let is_one_phrase = (is_of_a_change
            || is_plain_note
            || !sentence.plain(subject.start + 1..subject.end).contains(" the "))
            && !sentence.word_is(subject.end - 1, &GRAMMAR.determiner)
            && !sentence.word_is(subject.end - 1, &GRAMMAR.preposition);
        is_main_clause && is_one_phrase && self.joined().is_none()
    }
}
