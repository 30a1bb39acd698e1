//! Arguments that several commands share.

use std::io::{self, Read};

use anyhow::{Context, Result};
use precedent_core::{Environment, MAX_TEXT_BYTES, Situation};

/// Where the trouble is.
#[derive(clap::Args)]
pub struct Surroundings {
    /// The service that is affected
    #[arg(long, value_name = "NAME")]
    pub service: Option<String>,

    /// Something that could change whether a fix works, such as postgres=16; may be repeated
    #[arg(long = "env", value_name = "KEY=VALUE", value_parser = key_and_value)]
    environment: Vec<(String, String)>,
}

impl Surroundings {
    pub fn environment(&self) -> Environment {
        self.environment.iter().cloned().collect()
    }

    pub fn situation(&self, symptoms: String) -> Result<Situation> {
        Ok(Situation {
            service: self.service.clone(),
            environment: self.environment(),
            ..Situation::new(text_or_stdin(symptoms)?)
        })
    }
}

/// What is wrong, and where.
#[derive(clap::Args)]
pub struct Trouble {
    /// An error, an alert, a log or a description; - reads standard input
    #[arg(required = true)]
    text: Vec<String>,

    /// How bad it is, such as sev2
    #[arg(long)]
    severity: Option<String>,

    #[command(flatten)]
    surroundings: Surroundings,
}

impl Trouble {
    pub fn situation(self) -> Result<Situation> {
        let situation = self.surroundings.situation(self.text.join(" "))?;
        Ok(Situation { severity: self.severity, ..situation })
    }
}

/// `text`, or standard input where it is `-`.
pub fn text_or_stdin(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    Ok(String::from_utf8_lossy(&read_stdin(MAX_TEXT_BYTES as u64)?).into_owned())
}

/// Stops one byte past `limit`, which is enough for the input to be refused.
pub fn read_stdin(limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().take(limit + 1).read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(bytes)
}

fn key_and_value(pair: &str) -> Result<(String, String), &'static str> {
    match pair.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err("write it as KEY=VALUE, such as postgres=16"),
    }
}
