//! A policy's own memory: the real agent on a throwaway database, living in simulated time.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;
use precedent_agent::files::Haul;
use precedent_agent::{Agent, Author, Result};
use precedent_core::{BankName, Incident};
use precedent_llm::Model;
use precedent_memory::{Embedder, Memory, Store};
use tempfile::TempDir;

pub struct Notebook {
    pub agent: Agent,
    pub bank: BankName,
    pub author: Author,
    seconds: Arc<AtomicI64>,
    _folder: TempDir,
}

impl Notebook {
    pub fn new(embedder: Arc<dyn Embedder>, model: Option<Model>) -> Result<Self> {
        let folder =
            TempDir::new().map_err(|error| precedent_memory::Error::Database(error.into()))?;
        let store = Store::open(&folder.path().join("memory.db").to_string_lossy())?;
        let seconds = Arc::new(AtomicI64::new(0));
        let clock = Arc::clone(&seconds);
        // Each look at the clock takes a second, so that no two events share a time.
        let tick = move || Timestamp::constant(clock.fetch_add(1, Ordering::Relaxed), 0);
        let agent = Agent::new(Memory::new(store, embedder)).with_clock(tick);
        Ok(Self {
            agent: model.into_iter().fold(agent, Agent::with_model),
            bank: BankName::default(),
            author: Author::person("simulator"),
            seconds,
            _folder: folder,
        })
    }

    pub fn set_clock(&self, time: Timestamp) {
        self.seconds.store(time.as_second(), Ordering::Relaxed);
    }

    pub fn import(&self, incidents: &[Incident]) -> Result<()> {
        let haul = Haul { incidents: incidents.to_vec(), ..Haul::default() };
        self.agent.import(&self.bank, &self.author, haul, drop).map(drop)
    }
}
