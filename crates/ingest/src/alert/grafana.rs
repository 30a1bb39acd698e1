//! Grafana's webhook: Alertmanager's shape, or before Grafana 11 that of a dashboard alert.

use serde::Deserialize;
use serde_json::Value;

use super::{BadDelivery, Labels, Report, State, parse, prometheus, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DashboardAlert {
    rule_name: String,
    state: String,
    #[serde(default, deserialize_with = "text")]
    message: Option<String>,
    #[serde(default, deserialize_with = "text")]
    rule_url: Option<String>,
    #[serde(default)]
    tags: Labels,
}

pub fn read(delivery: Value) -> Result<Vec<Report>, BadDelivery> {
    if delivery.get("ruleName").is_none() {
        return prometheus::read(delivery);
    }
    let alert: DashboardAlert = parse(delivery)?;
    let state = match alert.state.as_str() {
        "alerting" | "no_data" => State::Firing,
        "ok" => State::Resolved { at: None },
        _ => return Ok(Vec::new()),
    };
    Ok(vec![Report {
        name: alert.rule_name,
        id: None,
        details: Vec::from_iter(alert.message),
        labels: alert.tags,
        started_at: None,
        state,
        link: alert.rule_url,
    }])
}
