//! Reads what a monitor or a pager delivers. Each sender's tolerant wire types end here, as
//! [`Alert`]s.

mod generic;
mod grafana;
mod labels;
mod pagerduty;
mod prometheus;
mod storm;
#[cfg(test)]
mod tests;

use jiff::Timestamp;
use precedent_core::Situation;
use precedent_core::digest::digest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use labels::Labels;
pub use storm::Storm;

use crate::{date, versioned};

/// Each storm may open an incident, and a sender waits only a few seconds for its answer.
const MAX_STORMS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sender {
    Alertmanager,
    Grafana,
    PagerDuty,
    Generic,
}

impl Sender {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Alertmanager => "alertmanager",
            Self::Grafana => "grafana",
            Self::PagerDuty => "pagerduty",
            Self::Generic => "generic",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Alert {
    pub name: String,
    /// A digest of its name, service and place. Alerts that share it are one trouble.
    pub identity: String,
    /// A digest that tells it from the others with its identity: this pod, that disk.
    pub instance: String,
    pub situation: Situation,
    pub started_at: Option<Timestamp>,
    pub state: State,
    /// Where the sender shows it.
    pub link: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Firing,
    Resolved { at: Option<Timestamp> },
}

#[derive(Debug, thiserror::Error)]
pub enum BadDelivery {
    #[error("it is not JSON: {0}")]
    NotJson(#[from] serde_json::Error),
    #[error("{0}")]
    Malformed(#[from] serde_path_to_error::Error<serde_json::Error>),
    #[error("it has no {0}")]
    Missing(&'static str),
    #[error("it holds over {MAX_STORMS} different alerts; group them by name or service")]
    TooMany,
}

/// The alerts in a delivery, grouped by trouble. An event of no interest holds none.
pub fn read(sender: Sender, body: &[u8]) -> Result<Vec<Storm>, BadDelivery> {
    let delivery = versioned::parse(body)?;
    let reports = match sender {
        Sender::Alertmanager => prometheus::read(delivery)?,
        Sender::Grafana => grafana::read(delivery)?,
        Sender::PagerDuty => pagerduty::read(delivery)?,
        Sender::Generic => generic::read(delivery)?,
    };
    let troubles = reports.into_iter().filter(|report| !report.labels.is_heartbeat());
    let storms = Storm::gather(troubles.map(Alert::from));
    if storms.len() > MAX_STORMS { Err(BadDelivery::TooMany) } else { Ok(storms) }
}

/// What every sender says of an alert, in one shape.
struct Report {
    name: String,
    /// The sender's own name for this instance. Without one, its labels name it.
    id: Option<String>,
    details: Vec<String>,
    labels: Labels,
    started_at: Option<Timestamp>,
    state: State,
    link: Option<String>,
}

impl From<Report> for Alert {
    fn from(report: Report) -> Self {
        let Report { name, id, details, labels, started_at, state, link } = report;
        let service = labels.service();
        let mut trouble = vec![name.as_str(), service.unwrap_or_default()];
        trouble.extend(labels.place());
        let identity = digest(&[&trouble.join("\n").to_lowercase()]);
        let instance = match &id {
            Some(id) => digest(&["id", id]),
            None => {
                digest(&[identity.as_str()].into_iter().chain(labels.all()).collect::<Vec<_>>())
            }
        };
        let situation = Situation {
            symptoms: symptoms(&name, &details),
            service: service.map(str::to_owned),
            severity: labels.severity().map(str::to_owned),
            environment: labels.environment(),
        };
        let link = link.filter(|link| link.starts_with("https://") || link.starts_with("http://"));
        Self { name, identity, instance, situation, started_at, state, link }
    }
}

/// The name and each detail on a line, less any that the lines above already say.
fn symptoms(name: &str, details: &[String]) -> String {
    let mut text = name.trim().to_owned();
    for detail in details.iter().map(|detail| detail.trim()) {
        if !text.contains(detail) {
            text.extend(["\n", detail]);
        }
    }
    text
}

fn parse<T: DeserializeOwned>(delivery: Value) -> Result<T, BadDelivery> {
    Ok(serde_path_to_error::deserialize(delivery)?)
}

/// Go writes a time that was never set as the year 1.
fn time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Timestamp>, D::Error> {
    let Some(text) = scalar(Value::deserialize(from)?) else { return Ok(None) };
    let time = text.parse().or_else(|_| date::parse(&text, None));
    let time: Timestamp = time.map_err(serde::de::Error::custom)?;
    Ok(Some(time).filter(|time| *time > Timestamp::UNIX_EPOCH))
}

fn text<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Value::deserialize(from).map(scalar)
}

fn scalar(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
