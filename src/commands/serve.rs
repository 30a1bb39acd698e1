//! `serve`.

use std::io::{self, IsTerminal};
use std::net::TcpListener;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use precedent_server::hooks::{Address, Hooks};
use precedent_server::{MAKE_A_TOKEN, Settings};
use tracing_subscriber::EnvFilter;

use crate::context::Context;
use crate::render;

#[derive(clap::Args)]
pub struct Serve {
    /// The address and port. Any address but loopback needs tokens
    #[arg(long, value_name = "ADDR", env = "PRECEDENT_LISTEN", default_value = "127.0.0.1:7411")]
    listen: String,

    /// Where people open this server, for the link in each outgoing brief
    #[arg(long, value_name = "URL", env = "PRECEDENT_PUBLIC_URL")]
    public_url: Option<Address>,
}

impl Serve {
    pub fn run(self, context: &Context) -> Result<()> {
        start_logging();
        let listener = TcpListener::bind(&self.listen).with_context(|| {
            format!("cannot listen on {} (--listen takes another ADDRESS:PORT)", self.listen)
        })?;
        let address = listener.local_addr()?;
        let settings = Settings {
            bank: context.bank.clone(),
            local_author: context.author.name.clone(),
            on_loopback: address.ip().is_loopback(),
            hooks: Hooks {
                banks: context.hooks.resolve(&context.bank)?,
                public_url: self.public_url,
            },
        };
        announce(&format!("Listening on http://{address}"));
        if settings.always_needs_token() && !context.agent.has_tokens()? {
            announce(&format!("This server needs a token, and none exists yet. {MAKE_A_TOKEN}"));
        }
        Ok(precedent_server::serve(listener, Arc::clone(&context.agent), settings)?)
    }
}

/// Plain lines for a person at a terminal, and JSON for anything else.
pub fn start_logging() {
    let filter =
        EnvFilter::try_from_env("PRECEDENT_LOG").unwrap_or_else(|_| "info,rmcp=warn".into());
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    if io::stderr().is_terminal() {
        logs.with_target(false).init();
    } else {
        logs.json().flatten_event(true).init();
    }
}

fn announce(message: &str) {
    if io::stderr().is_terminal() { render::note(message) } else { tracing::info!("{message}") }
}
