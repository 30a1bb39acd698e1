//! Precedent's use cases. The command line, HTTP, pages, hooks and MCP all call these.
//!
//! Each module adds the methods of one job to [`Agent`].

pub mod act;
pub mod advise;
pub mod alerts;
mod author;
pub mod backup;
pub mod browse;
pub mod built_in;
pub mod correct;
pub mod doctor;
mod error;
pub mod files;
pub mod guard;
pub mod history;
pub mod import;
pub mod insights;
pub mod jobs;
pub mod memories;
pub mod model;
pub mod playbook;
pub mod process;
pub mod record;
pub mod reindex;
pub mod replay;
pub mod status;
pub mod support;
pub mod tokens;
pub mod upload;
pub mod write_up;

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use precedent_core::action::Vocabulary;
use precedent_core::{BankName, Incident};
use precedent_memory::embed::Remembered;
use precedent_memory::store::log::LogLine;
use precedent_memory::store::{Connection, incidents};
use precedent_memory::{Bank, Memory};

pub use author::Author;
pub use error::{Error, Result};

pub struct Agent {
    memory: Memory,
    /// Embeds the phrases that action identity cannot settle by parsing.
    phrases: Remembered,
    vocabulary: OnceLock<Vocabulary>,
    model: Option<precedent_llm::Model>,
    remote: Option<Arc<model::RemoteEmbedder>>,
    clock: Box<dyn Fn() -> Timestamp + Send + Sync>,
    bell: jobs::Bell,
}

impl Agent {
    pub fn new(memory: Memory) -> Self {
        Self {
            phrases: Remembered::new(Arc::clone(memory.embedder())),
            memory,
            vocabulary: OnceLock::new(),
            model: None,
            remote: None,
            clock: Box::new(Timestamp::now),
            bell: jobs::Bell::default(),
        }
    }

    pub fn with_vocabulary(self, vocabulary: Vocabulary) -> Self {
        Self { vocabulary: vocabulary.into(), ..self }
    }

    pub fn with_clock(self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    pub fn now(&self) -> Timestamp {
        (self.clock)()
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(Vocabulary::built_in)
    }

    /// Reads from a bank. One that was never written to holds nothing, and is not created.
    fn read<T: Default>(
        &self,
        bank: &BankName,
        work: impl FnOnce(&dyn Connection, &Bank) -> precedent_memory::Result<T>,
    ) -> Result<T> {
        let Some(bank) = self.memory.bank(bank)? else { return Ok(T::default()) };
        Ok(self.memory.store().read(|db| work(db, &bank))?)
    }

    pub fn incident(&self, bank: &BankName, id: &str) -> Result<Incident> {
        let stored = self.read(bank, |db, bank| incidents::by_id(db, bank, id))?;
        stored.map(|stored| stored.incident).ok_or_else(|| Error::no_incident(bank, id))
    }

    /// Changes an incident, and logs `event` with the detail that `change` returns.
    fn revise(
        &self,
        bank: &BankName,
        author: &Author,
        id: &str,
        event: &str,
        change: impl Fn(&mut Incident) -> Result<String>,
    ) -> Result<Incident> {
        let missing = || Error::no_incident(bank, id);
        let bank = self.memory.bank(bank)?.ok_or_else(missing)?;
        let logged = |incident: &mut Incident| {
            change(incident).map(|detail| self.log_line(author, event, Some(id), &detail))
        };
        self.memory.revise(&bank, id, logged)?.ok_or_else(missing)
    }

    fn log_line(&self, author: &Author, event: &str, id: Option<&str>, detail: &str) -> LogLine {
        LogLine {
            at: self.now(),
            author: author.name.clone(),
            event: event.to_owned(),
            subject: id.map(str::to_owned),
            detail: precedent_core::sanitize::clean(detail),
        }
    }
}
