//! What a person can say to the app, and its answers.

use precedent_agent::advise::Subject;
use precedent_agent::{Agent, Author, Error, Result};
use precedent_core::{BankName, Outcome, Situation};

use super::message::Message;
use crate::hooks::Hooks;

const USAGE: [&str; 4] = [
    "`/precedent ask SYMPTOMS` shows the brief. An incident's id works too.",
    "`/precedent check ACTION` checks it against the open incidents.",
    "`/precedent check ACTION during SYMPTOMS` checks it against those symptoms, or that id.",
    "`/precedent record ID OUTCOME ACTION` records that it worked, helped, failed or worsened.",
];

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Ask { about: String },
    Check { action: String, during: Option<String> },
    Record { incident: String, outcome: Outcome, action: String },
}

impl Command {
    /// A text that starts with no known word is pasted symptoms.
    pub fn parse(text: &str) -> Self {
        let (verb, rest) = first_word(text);
        match (verb.to_lowercase().as_str(), rest) {
            ("" | "help" | "ask" | "check", "") => Self::Help,
            ("ask", about) => Self::Ask { about: about.to_owned() },
            ("check", rest) => {
                let (action, during) = rest.split_once(" during ").unzip();
                let action = action.unwrap_or(rest).to_owned();
                Self::Check { action, during: during.map(str::to_owned) }
            }
            ("record", rest) => Self::parse_record(rest).unwrap_or(Self::Help),
            _ => Self::Ask { about: text.to_owned() },
        }
    }

    fn parse_record(text: &str) -> Option<Self> {
        let (incident, rest) = first_word(text);
        let (outcome, action) = first_word(rest);
        let (incident, action) = (incident.to_owned(), action.to_owned());
        Some(Self::Record { incident, outcome: outcome.parse().ok()?, action })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

/// Answers one person, from one bank.
pub struct Desk<'a> {
    pub agent: &'a Agent,
    pub bank: &'a BankName,
    pub author: &'a Author,
    pub hooks: &'a Hooks,
}

impl Desk<'_> {
    pub fn answer(&self, command: Command) -> Result<Message> {
        match command {
            Command::Help => Ok(Message::listing(&USAGE)),
            Command::Ask { about } => self.brief(self.subject(&about)?),
            Command::Check { action, during: Some(about) } => {
                let finding = self.agent.check(self.bank, self.subject(&about)?, &action)?;
                Ok(Message::verdict(&finding, None))
            }
            Command::Check { action, during: None } => {
                Ok(match self.agent.check_open(self.bank, &action)? {
                    Some(found) => Message::verdict(&found.finding, Some(&found.incident)),
                    None => {
                        Message::listing(&["No incident is open, so name the trouble.", USAGE[2]])
                    }
                })
            }
            Command::Record { incident, outcome, action } => {
                self.record(&incident, &action, outcome)
            }
        }
    }

    /// The incident with this id, or else these symptoms.
    fn subject(&self, about: &str) -> Result<Subject> {
        match self.agent.incident(self.bank, about.trim()) {
            Ok(incident) => Ok(Subject::incident(incident.id)),
            Err(Error::NotFound(_)) => Ok(Subject::Situation(Situation::new(about))),
            Err(failure) => Err(failure),
        }
    }

    fn brief(&self, subject: Subject) -> Result<Message> {
        let dossier = self.agent.dossier(self.bank, subject)?;
        let brief = self.agent.weigh(&dossier, |case| case.brief())?;
        Ok(match &dossier.incident {
            Some(incident) => Message::about(incident, &brief, self.bank, self.hooks),
            None => Message::brief(&brief),
        })
    }

    /// The whole channel hears of it. After a failure it also gets the brief as it now stands.
    fn record(&self, id: &str, action: &str, outcome: Outcome) -> Result<Message> {
        self.agent.record_once(self.bank, self.author, id, action, outcome)?;
        let (who, action) = (&self.author.name, precedent_core::sanitize::clean(action));
        let news = Message::saying(&format!(
            "{who} says that it {} in {id}: {action}",
            outcome.in_words()
        ));
        // The outcome is stored by now, so a brief that fails must not read as if it were not.
        let advice = outcome.is_bad().then(|| self.brief(Subject::incident(id)).ok()).flatten();
        Ok(advice.into_iter().fold(news, Message::followed_by).in_channel())
    }
}
