//! What a command runs in: the agent built from the settings, and where results go.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use precedent_agent::{Agent, Author};
use precedent_core::BankName;
use precedent_core::action::Vocabulary;
use precedent_memory::embed::{LocalEmbedder, ModelFiles};
use precedent_memory::entry::Kind;
use precedent_memory::search::Searches;
use precedent_memory::{Embedder, Memory, Store};
use serde::Serialize;

use crate::progress;
use crate::render::{self, Screen};
use crate::settings::{Flags, HookTables, Settings, read_config};

pub struct Context {
    pub agent: Arc<Agent>,
    pub bank: BankName,
    pub author: Author,
    pub json: bool,
    pub config_dir: PathBuf,
    pub hooks: HookTables,
}

impl Context {
    pub fn open(flags: Flags) -> Result<Self> {
        let json = flags.json;
        Self::new(Settings::load(flags)?, json)
    }

    pub fn new(settings: Settings, json: bool) -> Result<Self> {
        let mut agent = Agent::new(Memory::new(Store::open(&settings.db)?, embedder(&settings)));
        let additions = settings.config_dir.join("actions.toml");
        if let Some(vocabulary) = read_config(&additions, |text| Ok(Vocabulary::extended(text)?))? {
            agent = agent.with_vocabulary(vocabulary);
        }
        let embeddings = settings.embeddings.embeddings(&settings.llm);
        if let Some(embeddings) = embeddings.context("the settings for embeddings")? {
            agent = agent.with_embeddings(embeddings);
        }
        match settings.llm.model() {
            Ok(Some(model)) => agent = agent.with_model(model),
            Ok(None) => {}
            // A mistake here must not keep the evidence from somebody who has been paged.
            Err(mistake) => render::note(&format!("The language model is not used: {mistake}.")),
        }
        Ok(Self {
            agent: Arc::new(agent),
            bank: settings.bank,
            author: Author::person(settings.author),
            json,
            config_dir: settings.config_dir,
            hooks: settings.hooks,
        })
    }

    /// For a command that searches: the index loads on another core while the model does.
    pub fn searching(flags: Flags, kind: Kind) -> Result<Self> {
        let context = Self::open(flags)?;
        let (agent, bank) = (Arc::clone(&context.agent), context.bank.clone());
        // The search itself meets any failure again, and reports it.
        std::thread::spawn(move || agent.preload(&bank, kind, Searches::Few).ok());
        Ok(context)
    }

    pub fn show<T: Serialize>(&self, result: &T, draw: impl FnOnce(&mut Screen, &T)) -> Result<()> {
        show(self.json, result, draw)
    }

    /// Prints `result` as JSON, or else `text` unwrapped, since it is meant to be piped or pasted.
    pub fn print<T: Serialize>(&self, result: &T, text: &str) -> Result<()> {
        if self.json {
            return self.show(result, |_, _| ());
        }
        Ok(unless_reader_left(writeln!(io::stdout(), "{}", text.trim_end()))?)
    }
}

/// Prints `result` as JSON, or else as `draw` lays it out.
pub fn show<T: Serialize>(
    json: bool,
    result: &T,
    draw: impl FnOnce(&mut Screen, &T),
) -> Result<()> {
    let printed = if json {
        writeln!(io::stdout(), "{}", serde_json::to_string(result)?)
    } else {
        let mut screen = Screen::new();
        draw(&mut screen, result);
        screen.print()
    };
    Ok(unless_reader_left(printed)?)
}

/// A reader that stops early, as `head` does, changes neither the result nor the exit code.
pub fn unless_reader_left(printed: io::Result<()>) -> io::Result<()> {
    printed.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

pub fn embedder(settings: &Settings) -> Arc<dyn Embedder> {
    let files = match &settings.model_dir {
        Some(folder) => ModelFiles::Supplied(folder.clone()),
        None => ModelFiles::cached(
            &settings.cache_dir,
            settings.model_hub.clone(),
            progress::download(),
        ),
    };
    Arc::new(LocalEmbedder::new(files))
}
