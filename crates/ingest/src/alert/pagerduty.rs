//! PagerDuty's version 3 webhook.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{BadDelivery, Labels, Report, State, parse, text, time};

#[derive(Deserialize)]
struct Delivery {
    event: Event,
}

#[derive(Deserialize)]
struct Event {
    #[serde(default, deserialize_with = "time")]
    occurred_at: Option<Timestamp>,
    data: PagedIncident,
}

#[derive(Deserialize)]
struct PagedIncident {
    id: String,
    title: String,
    #[serde(default, deserialize_with = "time")]
    created_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "text")]
    html_url: Option<String>,
    #[serde(default, deserialize_with = "text")]
    urgency: Option<String>,
    service: Option<Reference>,
    priority: Option<Reference>,
}

#[derive(Deserialize)]
struct Reference {
    summary: Option<String>,
}

enum Change {
    Triggered,
    Reopened,
    Resolved,
}

pub fn read(delivery: Value) -> Result<Vec<Report>, BadDelivery> {
    let change = match delivery["event"]["event_type"].as_str() {
        Some("incident.triggered") => Change::Triggered,
        Some("incident.reopened") => Change::Reopened,
        Some("incident.resolved") => Change::Resolved,
        // PagerDuty disables a subscription that refuses an event.
        Some(_) => return Ok(Vec::new()),
        None => return Err(BadDelivery::Missing("event.event_type, as a version 3 webhook has")),
    };
    let Delivery { event: Event { occurred_at, data } } = parse(delivery)?;
    let (started_at, state) = match change {
        Change::Triggered => (data.created_at.or(occurred_at), State::Firing),
        Change::Reopened => (occurred_at, State::Firing),
        Change::Resolved => (None, State::Resolved { at: occurred_at }),
    };
    let summary = |reference: Option<Reference>| reference?.summary;
    let labels = Labels::default()
        .with("service", summary(data.service))
        .with("severity", summary(data.priority).or(data.urgency));
    Ok(vec![Report {
        name: without_count(&data.title).to_owned(),
        id: Some(data.id),
        details: Vec::new(),
        labels,
        started_at,
        state,
        link: data.html_url,
    }])
}

/// Alertmanager starts a page's title with how many alerts fire, which changes through a storm.
fn without_count(title: &str) -> &str {
    let counted = title.strip_prefix("[FIRING:").and_then(|rest| rest.split_once("] "));
    counted.map_or(title, |(_, name)| name)
}
