//! An attempt, with what the gate needs to know about its incident.

use std::cmp::{Ordering, Reverse};

use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Environment, Incident, Outcome, Reporter};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Evidence {
    pub incident: String,
    pub attempt: String,
    /// The action as it was worded then.
    pub action: String,
    pub outcome: Outcome,
    pub quote: Option<String>,
    pub source: Option<String>,
    /// When it was tried, or else when its incident began.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub at: Option<Timestamp>,
    pub service: Option<String>,
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    pub environment: Environment,
    pub reported_by: Reporter,
    pub confirmed: bool,
    pub borrowed: bool,
    /// Its place among its incident's attempts.
    #[serde(skip)]
    position: usize,
    /// It was tried in the incident that is being worked on.
    #[serde(skip)]
    pub(crate) is_todays: bool,
    /// The action that is being judged does more than this attempt did.
    #[serde(skip)]
    pub(crate) is_exceeded: bool,
}

impl Evidence {
    /// The attempt at `position` in `incident`.
    pub fn new(incident: &Incident, position: usize) -> Self {
        let attempt = &incident.attempts[position];
        // Attempts are in time order, so one with no time is no older than those before it.
        let last_stated = incident.attempts[..=position].iter().rev().find_map(|before| before.at);
        Self {
            incident: incident.id.clone(),
            attempt: attempt.id.clone(),
            action: attempt.action.clone(),
            outcome: attempt.outcome,
            quote: attempt.quote.clone(),
            source: incident.source.clone(),
            at: last_stated.or(incident.started_at),
            service: incident.service.clone(),
            environment: incident.environment.clone(),
            reported_by: attempt.reported_by,
            confirmed: attempt.is_confirmed(),
            borrowed: incident.borrowed,
            position,
            is_todays: false,
            is_exceeded: false,
        }
    }

    /// Whether this is a success that is known to have come after `failure`, and may answer it.
    pub(super) fn outdates(&self, failure: &Self) -> bool {
        let is_later = if self.incident == failure.incident {
            (self.at, self.position) > (failure.at, failure.position)
        } else {
            self.at.zip(failure.at).is_some_and(|(success, failure)| success > failure)
        };
        self.outcome.is_good() && is_later && (self.confirmed || !failure.confirmed)
    }

    /// A success that only an agent vouches for.
    pub(super) fn is_hearsay(&self) -> bool {
        self.outcome.is_good() && self.reported_by == Reporter::Agent && !self.confirmed
    }

    /// A total order, so that no verdict depends on the order of retrieval. Undated comes last.
    pub(super) fn newest_first(a: &Self, b: &Self) -> Ordering {
        (Reverse(a.at), &a.incident, Reverse(a.position)).cmp(&(
            Reverse(b.at),
            &b.incident,
            Reverse(b.position),
        ))
    }

    /// Where and when, as in "INC-42 (2026-09-01)".
    pub fn citation(&self) -> String {
        match self.at {
            _ if self.is_todays => "this incident".to_owned(),
            Some(at) => format!("{} ({})", self.incident, at.strftime("%F")),
            None => self.incident.clone(),
        }
    }
}

/// How often each outcome is on record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Counts {
    pub worked: usize,
    pub helped: usize,
    pub failed: usize,
    pub worsened: usize,
}

impl Counts {
    pub fn good(self) -> usize {
        self.worked + self.helped
    }

    pub fn bad(self) -> usize {
        self.failed + self.worsened
    }

    pub fn total(self) -> usize {
        self.good() + self.bad()
    }
}

impl FromIterator<Outcome> for Counts {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut counts = Self::default();
        for outcome in outcomes {
            match outcome {
                Outcome::Worked => counts.worked += 1,
                Outcome::Helped => counts.helped += 1,
                Outcome::Failed => counts.failed += 1,
                Outcome::Worsened => counts.worsened += 1,
                Outcome::Unknown => {}
            }
        }
        counts
    }
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts: Vec<_> = [self.worked, self.helped, self.failed, self.worsened]
            .into_iter()
            .zip(Outcome::ALL)
            .filter(|(count, _)| *count > 0)
            .map(|(count, outcome)| format!("{count} {outcome}"))
            .collect();
        f.write_str(&parts.join(", "))
    }
}
