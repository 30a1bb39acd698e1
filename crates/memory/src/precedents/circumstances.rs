//! Service, severity, age and ownership. Each tips a close call, and none rules an incident out.

use jiff::Timestamp;
use precedent_core::{Attempt, Incident, Outcome, Situation, service};

use crate::entry::Entry;

// In the units of a strength. They are judgements, not fitted.
const SAME_SERVICE: f32 = 1.25;
const SAME_SEVERITY: f32 = 0.25;
const BORROWED: f32 = -0.5;
/// What the newest incident has over a very old one.
const RECENCY: f32 = 0.8;
const RECENCY_HALF_LIFE_DAYS: f32 = 730.0;

const SERVICE: &str = "service";
const BORROWED_LABEL: &str = "borrowed";
const PAGE_LABEL: &str = "page";
const UNPROVEN_LABEL: &str = "unproven";

/// The labels that today's incident would have, and what sharing each is worth.
pub(super) struct Circumstances(Vec<(String, f32)>);

impl Circumstances {
    pub fn of(today: &Situation) -> Self {
        Self(weighted_labels(today.service.as_deref(), today.severity.as_deref()).collect())
    }

    pub fn is_on_same_service(&self, entry: &Entry) -> bool {
        self.0.iter().any(|(label, _)| label.starts_with(SERVICE) && entry.labels.contains(label))
    }

    /// Age is counted back from the `newest` candidate, so that a ranking does not depend on the
    /// day that it is asked for.
    pub fn support(&self, entry: &Entry, newest: Option<Timestamp>) -> f32 {
        let shared = self.0.iter().filter(|(label, _)| entry.labels.contains(label));
        let ownership = if is_borrowed(entry) { BORROWED } else { 0.0 };
        let freshness = entry.at.zip(newest).map_or(0.5, |(at, newest)| {
            let days = newest.duration_since(at).as_hours() as f32 / 24.0;
            (-days / RECENCY_HALF_LIFE_DAYS).exp2()
        });
        shared.map(|(_, worth)| worth).sum::<f32>() + ownership + RECENCY * (freshness - 0.5)
    }
}

/// What an incident's entry must carry for its circumstances to count.
pub(crate) fn labels(incident: &Incident) -> Vec<String> {
    let is_live = incident.was_opened_live();
    let is_unproven = is_live && !incident.attempts.iter().any(Attempt::is_confirmed);
    let teaches_nothing = incident.attempts.iter().all(|tried| tried.outcome == Outcome::Unknown);
    weighted_labels(incident.service.as_deref(), incident.severity.as_deref())
        .map(|(label, _)| label)
        .chain(incident.borrowed.then(|| BORROWED_LABEL.to_owned()))
        .chain((is_live || teaches_nothing).then(|| PAGE_LABEL.to_owned()))
        .chain(is_unproven.then(|| UNPROVEN_LABEL.to_owned()))
        .collect()
}

pub(super) fn share_a_service(entry: &Entry, other: &Entry) -> bool {
    other.labels.iter().any(|label| label.starts_with(SERVICE) && entry.labels.contains(label))
}

pub(super) fn is_borrowed(entry: &Entry) -> bool {
    entry.labels.iter().any(|label| label == BORROWED_LABEL)
}

/// It was opened by an alert or by hand, or is a bare row of a pager's export: a report as it came.
pub(super) fn is_page(entry: &Entry) -> bool {
    entry.labels.iter().any(|label| label == PAGE_LABEL)
}

/// It was opened here, and no person or probe has vouched for anything in it.
pub(super) fn is_unproven(entry: &Entry) -> bool {
    entry.labels.iter().any(|label| label == UNPROVEN_LABEL)
}

fn weighted_labels(
    service: Option<&str>,
    severity: Option<&str>,
) -> impl Iterator<Item = (String, f32)> {
    let label = |name, value: &str| format!("{name}:{}", service::key(value));
    let service = service.map(|name| (label(SERVICE, name), SAME_SERVICE));
    service.into_iter().chain(severity.map(|level| (label("severity", level), SAME_SEVERITY)))
}
