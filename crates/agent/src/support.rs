//! The support agent. Each message is recall, respond, retain.

use jiff::Timestamp;
use precedent_core::BankName;
use precedent_core::memories::{Customer, Kind, Reach};
use precedent_core::support::{Casebook, Knowledge, Matter, News, Reply};
use precedent_ingest::facts::{Passage, gist, names, statement};
use precedent_llm::{Question, Shape};
use precedent_memory::memories::{Draft, Label, View};
use precedent_memory::store::replies;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use crate::error::require_field;
use crate::memories::{Item, Recall, attributed};
use crate::{Agent, Error, Result};

/// Shared memories with this tag are the only ones that a customer is ever shown.
const HELP_TAG: &str = "help";
const MAX_MESSAGE_BYTES: usize = 8 * 1024;
/// How many of a customer's latest memories are heard again for each reply.
const HISTORY: usize = 2000;

const INSTRUCTIONS: &str = "You are a support agent who can take no action. Reword the draft as a \
    warm, natural reply to the customer's message, in a few sentences. Keep its numbers, its advice \
    and its questions. Add no advice, question, fact or promise, and never say that anything was or \
    will be done.";

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Turn {
    pub reply: String,
    /// The most recently spoken of first.
    pub open_matters: Vec<OpenMatter>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct OpenMatter {
    pub name: String,
    /// The customer's own words.
    pub complaint: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub raised_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Conversation {
    /// Oldest first.
    pub exchanges: Vec<Exchange>,
    pub open_matters: Vec<OpenMatter>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Exchange {
    #[schema(value_type = Option<String>, format = DateTime)]
    pub at: Option<Timestamp>,
    pub message: String,
    pub reply: String,
}

impl Agent {
    pub fn chat(&self, bank: &BankName, customer: &Customer, message: &str) -> Result<Turn> {
        if message.len() > MAX_MESSAGE_BYTES {
            return Err(Error::TooLarge { field: "message", limit: MAX_MESSAGE_BYTES });
        }
        require_field("message", message)?;
        let reach = Reach::Customer(customer.clone());
        let item =
            Item { content: message.to_owned(), ..Item::default() }.admit(&reach, self.now())?;

        let (mut casebook, _) = self.casebook(bank, customer)?;
        let news = casebook.hear(&item.text, item.origin.mentioned_at);
        let knowledge = self.knowledge(bank, &reach, &casebook, news, &item.text)?;
        let reply = self.reworded(casebook.reply(news, &knowledge), &casebook, &item.text);

        // The message is kept word for word, and the reply beside it as no fact at all.
        let said = statement(
            Passage { speaker: None, words: item.text.clone() },
            item.origin.mentioned_at,
        );
        let statements = vec![attributed(said, &item.origin)];
        self.keep_exchange(
            bank,
            Draft { text: item.text, origin: item.origin, statements },
            &reply,
        )?;
        Ok(Turn { reply: reply.text, open_matters: open_matters(&casebook) })
    }

    pub fn conversation(&self, bank: &BankName, customer: &Customer) -> Result<Conversation> {
        let (casebook, exchanges) = self.casebook(bank, customer)?;
        Ok(Conversation { exchanges, open_matters: open_matters(&casebook) })
    }

    fn casebook(&self, bank: &BankName, customer: &Customer) -> Result<(Casebook, Vec<Exchange>)> {
        let (mut casebook, mut exchanges) = (Casebook::default(), Vec::new());
        for (fact, reply) in
            self.read(bank, |db, bank| replies::history(db, bank, customer, HISTORY))?
        {
            let at = fact.origin.mentioned_at;
            casebook.hear(fact.statement.words(), at);
            if let Some(reply) = reply {
                casebook.note(&reply);
                exchanges.push(Exchange { at, message: fact.statement.text, reply: reply.text });
            }
        }
        Ok((casebook, exchanges))
    }

    fn knowledge(
        &self,
        bank: &BankName,
        reach: &Reach,
        casebook: &Casebook,
        news: News,
        message: &str,
    ) -> Result<Knowledge> {
        let matter = casebook.matter_at_hand();
        if matter.is_none() && !news.is_question {
            return Ok(Knowledge::default());
        }
        let asked = matter.map_or(message, |matter| &matter.complaint);
        let question = Recall { kinds: vec![Kind::World], ..Recall::new(asked) };
        let current = |view: &View, question: &Recall| -> Result<_> {
            let found = self.memories(bank, reach).evidence(view, question)?;
            Ok(found.answers.into_iter().filter(|memory| memory.superseded_by.is_none()))
        };
        let help = View::whole_bank().labelled(Label::Owner(None)).labelled(Label::Tag(HELP_TAG));
        // Help is for everybody, so this customer's order number or dates are no part of the search.
        let general = gist(asked, &references(asked));
        let mut knowledge = Knowledge::default();
        if !general.is_empty() {
            let found = current(&help, &Recall { query: general, ..question.clone() })?;
            knowledge.articles = found.map(|article| article.text).collect();
        }
        if matter.is_none() {
            let told =
                current(&View::of(reach), &question)?.find(|memory| !memory.text.contains('?'));
            knowledge.record = told.map(|memory| (memory.text, memory.mentioned_at));
        }
        Ok(knowledge)
    }

    /// Code has decided what to say. A model may only say it more kindly.
    fn reworded(&self, draft: Reply, casebook: &Casebook, message: &str) -> Reply {
        #[derive(Deserialize)]
        struct Reworded {
            reply: String,
        }

        let Some(model) = self.model() else { return draft };
        let data = json!({ "message": message, "draft": draft.text });
        match model.ask(&Question::new(
            INSTRUCTIONS,
            data,
            Shape::object([("reply", Shape::text())]),
        )) {
            Ok(Reworded { reply }) if casebook.allows(&draft.text, &reply) => {
                Reply { text: precedent_core::sanitize::clean(&reply), ..draft }
            }
            Ok(_) => draft,
            Err(error) => {
                tracing::warn!(%error, "replied without the language model");
                draft
            }
        }
    }

    fn keep_exchange(&self, bank: &BankName, message: Draft, reply: &Reply) -> Result<()> {
        let bank = self.memory.bank_or_create(bank)?;
        let embedded = self.memory.embed_drafts(&bank, vec![message])?;
        self.memory.store().write(|db| {
            for message in embedded {
                for fact in message.keep(db, &bank, self.now())? {
                    replies::add(db, fact, reply)?;
                }
            }
            Ok(())
        })
    }
}

fn references(text: &str) -> Vec<String> {
    let names = names(text).into_iter();
    names.filter(|name| name.contains(char::is_numeric)).collect()
}

fn open_matters(casebook: &Casebook) -> Vec<OpenMatter> {
    let open = |matter: &Matter| OpenMatter {
        name: matter.name(),
        complaint: matter.complaint.clone(),
        raised_at: matter.raised_at,
    };
    casebook.open_matters().map(open).collect()
}
