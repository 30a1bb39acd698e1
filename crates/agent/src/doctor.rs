//! Checks that the store and the embedder really work, by using them.

use std::fmt::Display;

use precedent_memory::Topic;
use precedent_memory::store::{FORMAT_VERSION, banks};
use serde::Serialize;

use crate::{Agent, Result};

#[derive(Debug, Serialize)]
pub struct Checkup {
    pub part: &'static str,
    pub ok: bool,
    pub detail: String,
}

impl Checkup {
    pub fn new(part: &'static str, result: Result<String, impl Display>) -> Self {
        Self { part, ok: result.is_ok(), detail: result.unwrap_or_else(|why| format!("{why:#}")) }
    }

    fn of_problems(part: &'static str, problems: Result<Vec<String>>, fine: String) -> Self {
        let problems = problems.unwrap_or_else(|error| vec![error.to_string()]);
        Self::new(part, if problems.is_empty() { Ok(fine) } else { Err(problems.join("; ")) })
    }
}

impl Agent {
    pub fn examine(&self) -> Vec<Checkup> {
        let is_empty = self.memory.store().is_empty().unwrap_or_default();
        let state = if is_empty { ", empty" } else { "" };
        let store = format!("{}, format {FORMAT_VERSION}{state}", self.memory.store().location());
        let embedder = self.memory.preferred_embedder().name().to_owned();
        vec![
            Checkup::of_problems("store", self.store_problems(), store),
            Checkup::of_problems("embeddings", self.embedder_problems(), embedder),
        ]
    }

    fn store_problems(&self) -> Result<Vec<String>> {
        Ok(self.memory.store().verify()?)
    }

    fn embedder_problems(&self) -> Result<Vec<String>> {
        self.memory
            .embedder()
            .embed("the built-in model is needed by every bank", Topic::General)?;
        let banks = self.memory.store().read(banks::all)?;
        let refusals = banks.iter().filter_map(|bank| self.memory.try_embedder(bank).err());
        Ok(refusals.map(|refusal| refusal.to_string()).collect())
    }
}
