//! What happened in an incident, in order.

use jiff::Timestamp;
use precedent_core::phrase::minute;
use precedent_core::{Attempt, Incident, Override, Status};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
pub struct Moment {
    #[schema(value_type = Option<String>, format = DateTime)]
    pub at: Option<Timestamp>,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "event", content = "detail", rename_all = "lowercase")]
pub enum Event {
    Began,
    Tried(Attempt),
    Overrode(Override),
    Resolved,
}

/// Attempts keep their recorded order, since some have no time.
pub fn timeline(incident: &Incident) -> Vec<Moment> {
    let tried = |attempt: &Attempt| Moment { at: attempt.at, event: Event::Tried(attempt.clone()) };
    let mut moments = vec![Moment { at: incident.started_at, event: Event::Began }];
    moments.extend(incident.attempts.iter().map(tried));
    for lifted in &incident.overrides {
        let at = Some(lifted.at);
        let later = moments.iter().position(|moment| moment.at > at).unwrap_or(moments.len());
        moments.insert(later, Moment { at, event: Event::Overrode(lifted.clone()) });
    }
    if incident.status == Status::Resolved {
        moments.push(Moment { at: incident.resolved_at, event: Event::Resolved });
    }
    moments
}

impl Moment {
    pub(super) fn in_words(&self) -> String {
        match self.at {
            Some(at) => format!("{}: {}", minute(at), self.event.in_words()),
            None => self.event.in_words(),
        }
    }
}

impl Event {
    fn in_words(&self) -> String {
        match self {
            Self::Began => "The incident began.".to_owned(),
            Self::Resolved => "The incident was resolved.".to_owned(),
            Self::Tried(attempt) => {
                let unconfirmed = (!attempt.is_confirmed()).then_some("unconfirmed");
                let notes: Vec<_> =
                    attempt.author.as_deref().into_iter().chain(unconfirmed).collect();
                let told = format!("{}: it {}", attempt.action, attempt.outcome.in_words());
                if notes.is_empty() {
                    told + "."
                } else {
                    format!("{told} ({}).", notes.join(", "))
                }
            }
            Self::Overrode(Override { action, reason, author, expires_at, .. }) => {
                let until = minute(*expires_at);
                format!("{author} overrode the warning against “{action}” until {until}: {reason}")
            }
        }
    }
}
