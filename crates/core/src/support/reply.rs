//! Decides what to say. The agent can take no action, so no sentence here claims one.

use jiff::Timestamp;

use super::casebook::{CHECK_IN, Casebook, News};
use super::clause::Clause;
use super::guide::GUIDE;
use super::matter::Matter;
use crate::digest::digest;

const MAX_REMINDERS: usize = 3;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    /// The id of the step that it suggests, so that "that didn't work" can be understood.
    pub offered: Option<String>,
}

/// What memory holds that bears on a message.
#[derive(Debug, Default)]
pub struct Knowledge {
    /// Passages of the bank's published help, best first.
    pub articles: Vec<String>,
    /// What is on record for this customer that answers their question, and since when.
    pub record: Option<(String, Option<Timestamp>)>,
}

impl Reply {
    fn say(&mut self, sentence: impl AsRef<str>) {
        self.text = [self.text.as_str(), sentence.as_ref()].join(" ").trim_start().to_owned();
    }
}

impl Casebook {
    /// The answer to the message that was just heard.
    pub fn reply(&self, news: News, knowledge: &Knowledge) -> Reply {
        let mut reply = Reply::default();
        if news.is_return || (news.is_greeting && !news.is_first) {
            reply.say("Welcome back.");
        } else if news.is_greeting {
            reply.say("Hello.");
        }
        let settled: Vec<_> =
            self.matters.iter().filter(|it| it.is_current && !it.is_open).collect();
        for matter in &settled {
            reply.say(format!("I'm glad that {} is settled.", matter.name()));
        }
        match self.matter_at_hand() {
            Some(matter) => self.advise(matter, news, knowledge, &mut reply),
            None if !settled.is_empty() => self.remind(&mut reply),
            None if news.is_question => self.answer(news, knowledge, &mut reply),
            None if news.is_greeting || news.is_return => self.remind(&mut reply),
            None if news.is_thanks => reply.say("You're welcome."),
            None => reply.say("Thank you, I'll remember that."),
        }
        reply
    }

    fn advise(&self, matter: &Matter, news: News, knowledge: &Knowledge, reply: &mut Reply) {
        let current = self.open_matters().filter(|matter| matter.is_current).take(MAX_REMINDERS);
        let names: Vec<_> = current.map(Matter::name).collect();
        reply.say(format!("I'm sorry about {}.", names.join(" and ")));
        if news.is_question {
            reply.say("I know only what you have told me about it.");
        }
        if news.tells_of_failure {
            reply.say("I won't suggest again what you have already tried.");
        }
        match self.next_step(matter, knowledge) {
            Some((id, advice)) => {
                reply.say(advice);
                reply.offered = Some(id);
            }
            None => reply.say(
                "This needs a person: I can't look up or change orders, payments or accounts, so \
                 please contact the support team.",
            ),
        }
        if matter.awaits_reference() {
            reply.say("What is the order number?");
        }
    }

    /// The bank's own help comes before general advice.
    fn next_step(&self, matter: &Matter, knowledge: &Knowledge) -> Option<(String, String)> {
        let articles = knowledge.articles.iter().filter(|text| !self.repeats_a_failure(text));
        let articles = articles.map(|text| (digest(&[text]), format!("This may help: “{text}”")));
        let ids = matter.topic.iter().flat_map(|topic| &topic.steps);
        let steps = ids.filter_map(|id| GUIDE.steps.iter().find(|step| step.id == *id));
        let steps = steps.map(|step| (step.id.clone(), step.advice.clone()));
        articles.chain(steps).find(|(id, _)| !self.failed.contains(id))
    }

    /// Whether `advice` names a step that failed, or has two words of something that was tried.
    pub(super) fn repeats_a_failure(&self, advice: &str) -> bool {
        let advice = Clause::whole(advice);
        let stem = |word: &String| word.chars().take(5).collect::<String>();
        let is_telling = |word: &&String| {
            word.len() > 3
                && !["tried", "already", "have", "that", "help", "work"].contains(&word.as_str())
        };
        let stems: Vec<_> = advice.words.iter().map(stem).collect();
        let is_echoed = |attempt: &Vec<String>| {
            attempt.iter().filter(is_telling).filter(|word| stems.contains(&stem(word))).count()
                >= 2
        };
        GUIDE.steps.iter().any(|step| self.failed.contains(&step.id) && advice.has(&step.cues))
            || self.attempts.iter().any(is_echoed)
    }

    fn answer(&self, news: News, knowledge: &Knowledge, reply: &mut Reply) {
        let article = knowledge.articles.iter().find(|text| !self.repeats_a_failure(text));
        match (&knowledge.record, article) {
            (_, Some(article)) => reply.say(format!("This may help: “{article}”")),
            (Some((text, at)), None) => {
                reply.say(format!("I have this on record{}: “{text}”", since(*at)))
            }
            (None, None) if news.is_greeting => return self.remind(reply),
            (None, None) => {
                reply.say("I know only what you have told me, so please ask the support team.");
                if self.open_matters().next().is_some() {
                    self.remind(reply);
                }
                return;
            }
        }
        if news.is_return && self.open_matters().next().is_some() {
            self.remind(reply);
        }
    }

    /// Open matters come up by recency, whatever the message was like.
    fn remind(&self, reply: &mut Reply) {
        let open: Vec<_> = self.open_matters().take(MAX_REMINDERS).map(Matter::reminder).collect();
        if !open.is_empty() {
            reply.say(format!("Still open: {}.", open.join("; ")));
        }
        match open.len() {
            0 => reply.say("How can I help?"),
            1 => {
                reply.say("Has that been sorted out?");
                reply.offered = Some(CHECK_IN.to_owned());
            }
            _ => reply.say("Which of those still needs help?"),
        }
    }
}

impl Matter {
    fn reminder(&self) -> String {
        let complaint = &self.complaint;
        let unsaid =
            self.reference.as_ref().filter(|it| !complaint.to_uppercase().contains(&it.number));
        let about = unsaid.map(|reference| format!(" about {reference}")).unwrap_or_default();
        format!("“{complaint}”{about}{}", since(self.raised_at))
    }
}

fn since(time: Option<Timestamp>) -> String {
    time.map(|time| time.strftime(" from %-d %B %Y").to_string()).unwrap_or_default()
}
