//! An alert from any script or monitor, as one JSON object or a list of them.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{BadDelivery, Labels, Report, State, parse, text, time};

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireAlert {
    #[serde(deserialize_with = "text")]
    id: Option<String>,
    #[serde(deserialize_with = "text")]
    title: Option<String>,
    #[serde(deserialize_with = "text")]
    symptoms: Option<String>,
    #[serde(deserialize_with = "text")]
    description: Option<String>,
    #[serde(deserialize_with = "text")]
    message: Option<String>,
    #[serde(deserialize_with = "text")]
    service: Option<String>,
    #[serde(deserialize_with = "text")]
    severity: Option<String>,
    labels: Labels,
    environment: Labels,
    #[serde(deserialize_with = "text")]
    status: Option<String>,
    #[serde(deserialize_with = "time")]
    started_at: Option<Timestamp>,
    #[serde(deserialize_with = "time")]
    resolved_at: Option<Timestamp>,
    #[serde(deserialize_with = "text")]
    url: Option<String>,
}

pub fn read(delivery: Value) -> Result<Vec<Report>, BadDelivery> {
    let alerts: Vec<WireAlert> =
        if delivery.is_array() { parse(delivery)? } else { vec![parse(delivery)?] };
    alerts.into_iter().map(WireAlert::report).collect()
}

impl WireAlert {
    fn report(mut self) -> Result<Report, BadDelivery> {
        let details: Vec<_> =
            [self.symptoms, self.description, self.message].into_iter().flatten().collect();
        let first_line = || Some(details.first()?.lines().next()?.to_owned());
        let name =
            self.title.or_else(first_line).ok_or(BadDelivery::Missing("title or symptoms"))?;
        let state = match self.status.map(|status| status.to_lowercase()).as_deref() {
            None | Some("firing" | "triggered" | "alerting" | "open") => State::Firing,
            Some("resolved" | "recovered" | "ok" | "closed") => {
                State::Resolved { at: self.resolved_at }
            }
            Some(_) => return Err(BadDelivery::Missing("known status; use firing or resolved")),
        };
        self.labels.extend(self.environment);
        let labels = self.labels.with("service", self.service).with("severity", self.severity);
        // A script seldom repeats every label when it reports the end, so none names the instance.
        let mut names = vec![self.id.as_deref().unwrap_or(&name)];
        names.extend(labels.service().into_iter().chain(labels.place()));
        let id = Some(names.join("\n"));
        Ok(Report { name, id, details, labels, started_at: self.started_at, state, link: self.url })
    }
}
