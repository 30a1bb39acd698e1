//! The settings that name a language model. Nothing is sent to one unless the user names it.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use precedent_llm::{Embeddings, Endpoint, Key, Model};
use serde::Deserialize;

use super::variable;

/// The `[llm]` or the `[embeddings]` table of the settings file.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    provider: Option<String>,
    url: Option<String>,
    key: Option<Key>,
    model: Option<String>,
    /// In seconds.
    timeout: Option<u64>,
    token_budget: Option<usize>,
    dimensions: Option<usize>,
}

impl ModelSettings {
    /// These settings, under those of the variables that start with `prefix`.
    pub fn under_variables(self, prefix: &str) -> Result<Self> {
        let text = |name: &str| variable(&format!("{prefix}_{name}"));
        let variables = Self {
            provider: text("PROVIDER"),
            url: text("URL"),
            key: text("KEY").map(Key::from),
            model: text("MODEL"),
            timeout: number(&format!("{prefix}_TIMEOUT"))?,
            token_budget: number(&format!("{prefix}_TOKEN_BUDGET"))?,
            dimensions: number(&format!("{prefix}_DIMENSIONS"))?,
        };
        Ok(variables.over(self))
    }

    pub fn model(&self) -> Result<Option<Model>> {
        if self.model.is_none() && !self.names_a_service() {
            return Ok(None);
        }
        let name = self.model.as_ref().context("no model is named; set PRECEDENT_LLM_MODEL")?;
        let model = Model::new(self.endpoint()?, name);
        Ok(Some(match self.token_budget {
            Some(budget) => model.with_token_budget(budget),
            None => model,
        }))
    }

    /// The embedding model, at the language model's service unless these settings name another.
    pub fn embeddings(&self, llm: &Self) -> Result<Option<Embeddings>> {
        let Some(name) = &self.model else {
            ensure!(!self.names_a_service(), "no model is named; set PRECEDENT_EMBEDDINGS_MODEL");
            return Ok(None);
        };
        let endpoint = self.clone().over(llm.clone()).endpoint()?;
        Ok(Some(Embeddings::new(endpoint, name, self.dimensions)))
    }

    /// A key is never sent to a service other than the one that it was set beside.
    fn over(self, mut under: Self) -> Self {
        let differs = |ours: &Option<String>, theirs| ours.is_some() && ours != theirs;
        let moves = differs(&self.provider, &under.provider) || differs(&self.url, &under.url);
        if moves && under.names_a_service() {
            (under.provider, under.url, under.key) = (None, None, None);
        }
        Self {
            provider: self.provider.or(under.provider),
            url: self.url.or(under.url),
            key: self.key.or(under.key),
            model: self.model.or(under.model),
            timeout: self.timeout.or(under.timeout),
            token_budget: self.token_budget.or(under.token_budget),
            dimensions: self.dimensions.or(under.dimensions),
        }
    }

    fn names_a_service(&self) -> bool {
        self.provider.is_some() || self.url.is_some()
    }

    fn endpoint(&self) -> Result<Endpoint> {
        let provider = self.provider.as_deref().map(str::parse).transpose()?;
        let endpoint = Endpoint::new(provider, self.url.as_deref(), self.key.clone())?;
        Ok(match self.timeout {
            Some(seconds) => endpoint.with_timeout(Duration::from_secs(seconds)),
            None => endpoint,
        })
    }
}

fn number<T: std::str::FromStr>(name: &str) -> Result<Option<T>> {
    let parse =
        |text: String| text.trim().parse().ok().context(format!("{name} is no whole number"));
    variable(name).map(parse).transpose()
}
