//! Arguments that several commands share.

use std::io::{self, Read};

use anyhow::{Context as _, Result};
use jiff::Timestamp;
use precedent_agent::advise::Subject;
pub use precedent_agent::record::duration;
use precedent_core::{Environment, MAX_TEXT_BYTES, Situation};
use precedent_ingest::date::{self, DateError};

use crate::context::Context;
use crate::playbook::{PlaybookFlag, declared, fill_in};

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

    /// The stored incident, if one is named, or else a situation with these symptoms.
    pub fn subject(&self, incident: Option<String>, symptoms: String) -> Result<Subject> {
        let (service, environment) = (self.service.clone(), self.environment());
        Ok(match incident {
            Some(id) => Subject::Incident { id, service, environment },
            None => Subject::Situation(self.situation(symptoms)?),
        })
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

    #[command(flatten)]
    playbook: PlaybookFlag,
}

impl Trouble {
    pub fn situation(self, context: &Context) -> Result<Situation> {
        let mut situation = self.surroundings.situation(self.text.join(" "))?;
        let playbook = self.playbook.load(context)?;
        if let Some(service) = declared(playbook.as_ref(), situation.service.as_deref()) {
            fill_in(service, &mut situation.service, &mut situation.environment);
        }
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
