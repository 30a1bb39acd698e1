//! Arguments that several commands share.

use std::io::{self, Read};

use anyhow::{Context as _, Result};
use jiff::Timestamp;
use precedent_agent::advise::Subject;
pub use precedent_agent::record::duration;
use precedent_core::{Environment, MAX_TEXT_BYTES, Situation};
use precedent_ingest::date::{self, DateError};

use crate::playbook::PlaybookFlag;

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

    /// The stored incident, as it is here today.
    pub fn incident(&self, id: String) -> Subject {
        Subject::Incident { id, service: self.service.clone(), environment: self.environment() }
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
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct Trouble {
    /// An error, an alert, a log or a description; - reads standard input
    #[arg(group = "subject")]
    text: Vec<String>,

    /// How bad it is, such as sev2
    #[arg(long)]
    severity: Option<String>,

    #[command(flatten)]
    surroundings: Surroundings,

    #[command(flatten)]
    pub playbook: PlaybookFlag,
}

impl Trouble {
    pub fn situation(&self) -> Result<Situation> {
        let situation = self.surroundings.situation(self.text.join(" "))?;
        Ok(Situation { severity: self.severity.clone(), ..situation })
    }

    /// The stored incident, if one is named, or else the situation that is described.
    pub fn subject(&self, incident: Option<String>) -> Result<Subject> {
        match incident {
            Some(id) => Ok(self.surroundings.incident(id)),
            None => self.situation().map(Subject::Situation),
        }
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

/// A day or a time. One with no zone is in UTC.
pub fn time(text: &str) -> Result<Timestamp, DateError> {
    date::parse(text, None)
}

pub fn key_and_value(pair: &str) -> Result<(String, String), &'static str> {
    match pair.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err("write it as KEY=VALUE, such as postgres=16"),
    }
}
