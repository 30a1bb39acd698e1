//! Alertmanager's webhook, whose shape Grafana shares.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{BadDelivery, Labels, Report, State, parse, text, time};

/// The annotations that say what is wrong. The others are links and routing.
const DETAILS: [&str; 4] = ["summary", "title", "description", "message"];

#[derive(Deserialize)]
struct Delivery {
    #[serde(default, deserialize_with = "text")]
    status: Option<String>,
    alerts: Vec<WireAlert>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WireAlert {
    #[serde(deserialize_with = "text")]
    status: Option<String>,
    labels: Labels,
    annotations: Labels,
    #[serde(deserialize_with = "time")]
    starts_at: Option<Timestamp>,
    #[serde(deserialize_with = "time")]
    ends_at: Option<Timestamp>,
    #[serde(rename = "generatorURL", deserialize_with = "text")]
    generator_url: Option<String>,
}

pub fn read(delivery: Value) -> Result<Vec<Report>, BadDelivery> {
    let Delivery { status, alerts } = parse(delivery)?;
    Ok(alerts.into_iter().map(|alert| alert.report(status.as_deref())).collect())
}

impl WireAlert {
    fn report(self, group_status: Option<&str>) -> Report {
        let details: Vec<_> = DETAILS
            .iter()
            .filter_map(|name| self.annotations.get(name))
            .map(String::from)
            .collect();
        // Refusing an alert with no name would lose the others in its delivery.
        let name = self.labels.get("alertname").or(details.first().map(String::as_str));
        let status = self.status.as_deref().or(group_status).unwrap_or_default();
        let is_resolved = status.eq_ignore_ascii_case("resolved");
        Report {
            name: name.unwrap_or("Unnamed alert").to_owned(),
            id: None,
            details,
            labels: self.labels,
            started_at: self.starts_at,
            state: if is_resolved { State::Resolved { at: self.ends_at } } else { State::Firing },
            link: self.generator_url,
        }
    }
}
