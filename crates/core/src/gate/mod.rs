//! Decides what may be done: a pure function of evidence, today's environment and the time.
//!
//! A [`Finding`] can only be made here, and a [`Cleared`] action only from a finding that is not
//! `avoid`. Whatever recommends or runs an action takes a `Cleared`, so a known failure has no
//! way in.

mod evidence;
mod finding;
mod rules;
#[cfg(test)]
mod tests;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use evidence::{Counts, Evidence};
pub use finding::{Cleared, Drift, Finding, Verdict};

use crate::Situation;

/// A person's decision to set a warning aside for a while.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Override {
    pub action: String,
    pub reason: String,
    pub author: String,
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub expires_at: Timestamp,
}

/// Judges `action` by every attempt of it and every override of it.
pub fn judge(
    action: &str,
    mut evidence: Vec<Evidence>,
    overrides: &[&Override],
    today: &Situation,
    now: Timestamp,
) -> Finding {
    evidence.retain(|item| item.outcome.is_good() || item.outcome.is_bad());
    evidence.sort_by(Evidence::newest_first);
    let ruling = rules::decide(&evidence, overrides, today, now);
    Finding::new(action, ruling, evidence)
}
