//! The record of one incident: a line of `export`, and the unit that is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Attempt, Override};

/// What could change whether a fix works: versions, topology, a config hash.
pub type Environment = BTreeMap<String, String>;

const HEADLINE_CHARS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Incident {
    /// Unique within a bank. Empty when the source gave none, until the incident is stored.
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// When the incident began, never when it was imported.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub started_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symptoms: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = BTreeMap<String, String>)]
    pub environment: Environment,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// In time order.
    pub attempts: Vec<Attempt>,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub resolved_at: Option<Timestamp>,
    /// The path or URL that it was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The alert that opened it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_alert: Option<AlertOrigin>,
    /// Another organisation's experience.
    pub borrowed: bool,
    /// The whole document that it was read from, as Markdown or plain text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The language model that has read this text for attempts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_by: Option<String>,
    /// The fields that a person set, which no import overwrites.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub edited: BTreeSet<Field>,
    /// Readings that a person rejected, kept so that no import brings them back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dismissed: Vec<Attempt>,
    /// Warnings that a person set aside during this incident.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
}

impl Incident {
    /// The title, or else the start of the symptoms.
    pub fn headline(&self) -> String {
        let text = self.title.as_deref().or(self.symptoms.as_deref()).unwrap_or(&self.id);
        let line = text.trim().lines().next().unwrap_or_default();
        match line.char_indices().nth(HEADLINE_CHARS) {
            Some((end, _)) => format!("{}…", line[..end].trim_end()),
            None => line.to_owned(),
        }
    }

    /// How long it lasted, if the record tells.
    pub fn duration(&self) -> Option<SignedDuration> {
        Some(self.resolved_at?.duration_since(self.started_at?)).filter(SignedDuration::is_positive)
    }

    /// The environment as it is typed: "postgres=16, region=eu".
    pub fn environment_line(&self) -> String {
        let pairs = self.environment.iter().map(|(key, value)| format!("{key}={value}"));
        pairs.collect::<Vec<_>>().join(", ")
    }

    /// Whether an alert or `open` started it, as it happened. `open` marks what it sets as edited.
    pub fn was_opened_live(&self) -> bool {
        let set_by_open = [Field::StartedAt, Field::Symptoms];
        self.from_alert.is_some() || set_by_open.iter().all(|field| self.edited.contains(field))
    }

    /// The symptoms, or else the title: what to ask memory about this incident.
    pub fn complaint(&self) -> &str {
        self.symptoms.as_deref().or(self.title.as_deref()).unwrap_or_default()
    }
}

/// How later alerts find the incident that an earlier one opened, whatever is edited in it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct AlertOrigin {
    /// A digest that every alert of one name, service and place shares.
    pub identity: String,
    #[schema(value_type = String, format = DateTime)]
    pub started_at: Timestamp,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Open,
    #[default]
    Resolved,
}

impl FromStr for Status {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.to_lowercase().into_deserializer())
    }
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Resolved => "resolved",
        }
    }
}

/// A field of an incident that a person can set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Title,
    StartedAt,
    Service,
    Severity,
    Symptoms,
    Environment,
    RootCause,
    Category,
    /// The status, with the time of resolution.
    Status,
}

impl Field {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::StartedAt => "start",
            Self::Service => "service",
            Self::Severity => "severity",
            Self::Symptoms => "symptoms",
            Self::Environment => "environment",
            Self::RootCause => "cause",
            Self::Category => "category",
            Self::Status => "status",
        }
    }
}
