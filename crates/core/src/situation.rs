//! What is wrong today, and where.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Environment, Incident};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Situation {
    /// An error, an alert, a pasted log, or what somebody saw.
    pub symptoms: String,
    #[serde(default)]
    pub service: Option<String>,
    #[serde(default)]
    pub severity: Option<String>,
    #[serde(default, deserialize_with = "null_as_empty")]
    #[schema(value_type = Option<std::collections::BTreeMap<String, String>>)]
    pub environment: Environment,
}

impl Situation {
    pub fn new(symptoms: impl Into<String>) -> Self {
        Self { symptoms: symptoms.into(), ..Self::default() }
    }
}

impl From<&Incident> for Situation {
    fn from(incident: &Incident) -> Self {
        Self {
            symptoms: incident.complaint().to_owned(),
            service: incident.service.clone(),
            severity: incident.severity.clone(),
            environment: incident.environment.clone(),
        }
    }
}

fn null_as_empty<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Environment, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}
