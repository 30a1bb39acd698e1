//! `mcp`.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use precedent_server::Settings;

use crate::context::Context;

pub fn run(context: &Context) -> Result<()> {
    super::serve::start_logging();
    let settings = Settings {
        bank: context.bank.clone(),
        local_author: context.author.name.clone(),
        ..Settings::default()
    };
    precedent_server::serve_stdio(Arc::clone(&context.agent), settings)
        .context("the MCP session failed")
}
