//! One customer's matters, open and settled, and what has already failed for them.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::Reply;
use super::clause::{Clause, Reference, Signal, sentences};
use super::guide::{GUIDE, Topic};
use super::matter::Matter;

/// After a longer silence, the customer has come back.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_hours(2);

/// Past this many, the matter that has been silent for longest is dropped.
const MAX_MATTERS: usize = 100;

/// What a reply offers when it only asks whether a matter is settled.
pub(super) const CHECK_IN: &str = "check-in";

#[derive(Debug, Default)]
pub struct Casebook {
    /// The one most recently spoken of is last.
    pub(super) matters: Vec<Matter>,
    /// The ids of the steps that did not help, in any matter.
    pub(super) failed: BTreeSet<String>,
    /// What the customer said that they tried.
    pub(super) attempts: Vec<Vec<String>>,
    /// The last one mentioned, while "my order" can still mean it.
    reference: Option<Reference>,
    last_heard: Option<Timestamp>,
    has_checked_in: bool,
}

/// What kind of message was just heard.
#[derive(Debug, Clone, Copy)]
pub struct News {
    pub is_question: bool,
    pub(super) is_greeting: bool,
    pub(super) is_thanks: bool,
    pub(super) is_first: bool,
    pub(super) is_return: bool,
    pub(super) tells_of_failure: bool,
}

/// What the clauses of one message are about, as far as it has been read.
struct Thread<'a> {
    sentence: &'a str,
    /// The sentence says that the trouble goes on.
    persists: bool,
    at: Option<Timestamp>,
    topic: Option<&'static Topic>,
    references: Vec<Reference>,
}

impl Casebook {
    /// The most recently spoken of first.
    pub fn open_matters(&self) -> impl Iterator<Item = &Matter> {
        self.matters.iter().rev().filter(|matter| matter.is_open)
    }

    /// The open matter that the latest message was about.
    pub fn matter_at_hand(&self) -> Option<&Matter> {
        self.open_matters().next().filter(|matter| matter.is_current)
    }

    pub fn hear(&mut self, message: &str, at: Option<Timestamp>) -> News {
        let pause = at.zip(self.last_heard).map(|(now, then)| now.duration_since(then));
        let (is_first, is_return) =
            (pause.is_none(), pause.is_some_and(|pause| pause > LONGEST_PAUSE));
        if is_return {
            let is_settled = |known: &mut Reference| {
                self.matters.iter().any(|matter| !matter.is_open && matter.has(known))
            };
            self.reference.take_if(is_settled);
        }
        self.last_heard = at.or(self.last_heard);
        self.matters.iter_mut().for_each(|matter| matter.is_current = false);

        let (whole, failures) = (Clause::whole(message), self.failed.len());
        let mut thread =
            Thread { sentence: message, persists: false, at, topic: None, references: Vec::new() };
        for sentence in sentences(message) {
            thread.sentence = sentence;
            thread.persists = Clause::whole(sentence).has(&GUIDE.persists);
            Clause::all_in(sentence)
                .iter()
                .for_each(|clause| self.hear_clause(clause, &mut thread));
        }
        self.hear_short_answer(&whole);
        if self.matters.iter().all(|matter| matter.is_open || !matter.is_current) {
            sentences(message).for_each(|sentence| self.hear_attempts(sentence));
        }
        let asks = ["what", "when", "where", "which", "who", "how", "do", "can", "any"];
        News {
            is_question: whole.is_question
                || whole.words.first().is_some_and(|first| asks.contains(&first.as_str())),
            is_greeting: whole.has(&GUIDE.greetings),
            is_thanks: whole.has(&GUIDE.thanks),
            is_first,
            is_return,
            tells_of_failure: self.failed.len() > failures,
        }
    }

    /// Notes what the agent answered to the latest message.
    pub fn note(&mut self, reply: &Reply) {
        self.has_checked_in = reply.offered.as_deref() == Some(CHECK_IN);
        let step = reply.offered.as_ref().filter(|_| !self.has_checked_in);
        if let (Some(step), Some(at)) = (step, self.find(|matter| matter.is_open)) {
            self.matters[at].offered = Some(step.clone());
        }
    }

    fn hear_clause(&mut self, clause: &Clause, thread: &mut Thread<'_>) {
        let (references, topic) = (clause.references(), clause.topic());
        if let Some(last) = references.last() {
            self.reference = Some(last.clone());
            thread.references = references;
        }
        // "I restarted the router" names a remedy, not a new subject.
        let is_remedy = GUIDE.steps.iter().any(|step| clause.has(&step.cues));
        if topic.is_some() && !(is_remedy && self.open_matters().next().is_some()) {
            thread.topic = topic;
        }
        let subjects = match thread.references.as_slice() {
            [] => vec![None],
            references => references.iter().cloned().map(Some).collect(),
        };
        for reference in subjects {
            let at_hand = self.open_one(reference.as_ref(), thread.topic, clause);
            match clause.signal(at_hand.map(|at| &self.matters[at])) {
                Some(Signal::Trouble) => self.raise(clause, reference, thread),
                Some(Signal::Settled) => {
                    at_hand.into_iter().for_each(|at| self.touch(at).is_open = false)
                }
                None if clause.is_question && topic.is_some() && reference.is_none() => {
                    at_hand.map(|at| self.touch(at));
                }
                None => self.attach(reference, thread.topic),
            }
        }
    }

    /// The open matter that good news would be about.
    fn open_one(
        &self,
        reference: Option<&Reference>,
        topic: Option<&Topic>,
        clause: &Clause,
    ) -> Option<usize> {
        let fits = |matter: &Matter| matter.is_open && matter.may_have(reference);
        let is_settled_by_it = |own: &Topic| clause.has(&own.settled_by);
        // "Order #7 is sorted" reads as a delivery, whatever was wrong with that order.
        let is_vague =
            topic.is_none_or(|topic| topic.id == "delivery" && clause.has(&GUIDE.settled));
        let exactly = |matter: &Matter| reference.is_some_and(|reference| matter.has(reference));
        self.find(|matter| fits(matter) && topic.is_some() && matter.topic == topic)
            .or_else(|| {
                self.find(|matter| fits(matter) && matter.topic.is_some_and(is_settled_by_it))
            })
            .or_else(|| self.find(|matter| matter.is_open && is_vague && exactly(matter)))
            .or_else(|| self.find(|matter| fits(matter) && topic.is_none() && reference.is_none()))
    }

    fn raise(&mut self, clause: &Clause, reference: Option<Reference>, thread: &Thread<'_>) {
        let (topic, persists) = (thread.topic, thread.persists);
        let refers_back = persists || clause.has_word(&["it", "that", "this", "they"]);
        let same = |matter: &Matter| match (&reference, topic) {
            (None, None) => refers_back || matter.is_current,
            (Some(reference), None) => matter.has(reference),
            (reference, topic) => matter.topic == topic && matter.may_have(reference.as_ref()),
        };
        let reopens = |matter: &Matter| {
            persists || matter.is_current || reference.as_ref().is_some_and(|it| matter.has(it))
        };
        let known = self
            .find(|matter| matter.is_open && same(matter))
            .or_else(|| self.find(|matter| same(matter) && reopens(matter)));
        let Some(known) = known else { return self.open(reference, thread) };

        let matter = self.touch(known);
        matter.is_open = true;
        matter.reference = matter.reference.take().or(reference);
        let disappointment = matter.offered.take_if(|_| persists);
        self.failed.extend(disappointment);
    }

    fn open(&mut self, reference: Option<Reference>, thread: &Thread<'_>) {
        let topic = thread.topic;
        let implied = self.reference.clone().filter(|_| topic.is_some_and(|it| it.needs_reference));
        let reference = reference.or(implied);
        if let Some(ended) = topic.and_then(|topic| topic.ends.as_ref()) {
            let is_ended = |matter: &Matter| {
                matter.topic.is_some_and(|own| own.id == *ended)
                    && matter.may_have(reference.as_ref())
            };
            self.matters.retain(|matter| !is_ended(matter));
        }
        if self.matters.len() == MAX_MATTERS {
            self.matters.remove(0);
        }
        self.matters.push(Matter {
            topic,
            reference,
            complaint: thread.sentence.to_owned(),
            raised_at: thread.at,
            is_open: true,
            is_current: true,
            offered: None,
        });
    }

    /// A reference with no news brings its matter up, or completes one that lacked it.
    fn attach(&mut self, reference: Option<Reference>, topic: Option<&Topic>) {
        let Some(reference) = reference else { return };
        let awaits = |matter: &Matter| {
            matter.awaits_reference() && topic.is_none_or(|it| it.needs_reference)
        };
        let own = self.find(|matter| matter.has(&reference));
        if let Some(at) = own.or_else(|| self.find(awaits)).filter(|at| self.matters[*at].is_open) {
            self.touch(at).reference.get_or_insert(reference);
        }
    }

    /// "Yes", "not yet" or a bare number, in answer to the agent's own question.
    fn hear_short_answer(&mut self, message: &Clause) {
        if self.matters.iter().any(|matter| matter.is_current) {
            return;
        }
        let answer = message.words.first().filter(|_| std::mem::take(&mut self.has_checked_in));
        let is_short = message.words.len() <= 4;
        match (answer.map(String::as_str), self.find(|matter| matter.is_open)) {
            (Some("yes" | "yeah" | "yep"), Some(at)) if is_short => self.touch(at).is_open = false,
            (Some("no" | "nope" | "not"), Some(at)) => {
                let disappointment = self.touch(at).offered.take();
                self.failed.extend(disappointment);
            }
            (_, Some(at)) if message.affirms(&GUIDE.tried) => {
                let names_a_step = GUIDE.steps.iter().any(|step| message.has(&step.cues));
                let disappointment = self.touch(at).offered.take_if(|_| !names_a_step);
                self.failed.extend(disappointment);
            }
            _ => self.attach(message.bare_reference(), None),
        }
    }

    /// What a customer did about a matter that is still open has failed.
    fn hear_attempts(&mut self, sentence: &str) {
        let whole = Clause::whole(sentence);
        let is_own_deed =
            whole.has_word(&["i", "we"]) && !whole.is_question && !whole.has(&GUIDE.hedges);
        let Some(at) = self.find(|matter| matter.is_open) else { return };
        let is_apt =
            |id: &String| self.matters[at].topic.is_some_and(|topic| topic.steps.contains(id));
        let done = GUIDE.steps.iter().filter(|step| whole.affirms(&step.cues)).map(|step| &step.id);
        let has_tried = whole.has(&GUIDE.tried);
        let done: Vec<_> = done.filter(|id| has_tried || (is_own_deed && is_apt(id))).collect();
        if !done.is_empty() {
            self.failed.extend(done.into_iter().cloned());
            self.touch(at);
        }
        let told = Clause::all_in(sentence).into_iter().filter(|it| it.has(&GUIDE.tried));
        self.attempts.extend(told.map(|clause| clause.words));
    }

    fn find(&self, wanted: impl Fn(&Matter) -> bool) -> Option<usize> {
        self.matters.iter().rposition(wanted)
    }

    /// Makes a matter the most recent.
    fn touch(&mut self, at: usize) -> &mut Matter {
        self.matters[at..].rotate_left(1);
        let last = self.matters.len() - 1;
        self.matters[last].is_current = true;
        &mut self.matters[last]
    }
}
