//! What the gate found about one action. The fields are private so that none can be forged.

use std::ops::Deref;

use serde::Serialize;
use utoipa::ToSchema;

use super::rules::Ruling;
use super::{Counts, Evidence};
use crate::Environment;

/// All evidence is judged and counted. This much of it is also listed.
const MAX_CITED: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Avoid,
    Inspect,
    Use,
    Unknown,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Avoid => "avoid",
            Self::Inspect => "inspect",
            Self::Use => "use",
            Self::Unknown => "unknown",
        }
    }
}

/// A part of the environment that is not what it was when a fix worked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Drift {
    pub key: String,
    pub then: String,
    /// Absent when today's value is not known.
    pub now: Option<String>,
}

impl Drift {
    pub(crate) fn between(then: &Environment, today: &Environment) -> Vec<Self> {
        let value_today = |key: &str| {
            today.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
        };
        then.iter()
            .filter(|(key, then)| value_today(key) != Some(then))
            .map(|(key, then)| Self {
                key: key.clone(),
                then: then.clone(),
                now: value_today(key).cloned(),
            })
            .collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Finding {
    action: String,
    verdict: Verdict,
    reason: String,
    counts: Counts,
    drift: Vec<Drift>,
    /// A person has set the warning against this action aside.
    overridden: bool,
    /// The attempt that decided the verdict, then the others from newest to oldest.
    evidence: Vec<Evidence>,
}

impl Finding {
    pub(super) fn new(action: &str, ruling: Ruling, mut evidence: Vec<Evidence>) -> Self {
        let counts = evidence.iter().map(|item| item.outcome).collect();
        if let Some(decisive) = evidence.iter().position(|e| Some(e) == ruling.decisive.as_ref()) {
            evidence[..=decisive].rotate_right(1);
        }
        evidence.truncate(MAX_CITED);
        let Ruling { verdict, reason, drift, overridden, .. } = ruling;
        Self { action: action.to_owned(), verdict, reason, counts, drift, overridden, evidence }
    }

    pub fn action(&self) -> &str {
        &self.action
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn reason(&self) -> &str {
        &self.reason
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub fn drift(&self) -> &[Drift] {
        &self.drift
    }

    pub fn is_overridden(&self) -> bool {
        self.overridden
    }

    pub fn evidence(&self) -> &[Evidence] {
        &self.evidence
    }

    /// If this is a warning, the same with a word on how faint a match it comes from.
    pub(crate) fn into_faint_warning(mut self) -> Option<Self> {
        self.reason.push_str(" Those symptoms were only loosely like today's.");
        (self.verdict == Verdict::Avoid).then_some(self)
    }

    /// The action as one that may be recommended or run, or else the warning against it.
    pub fn clear(self) -> Result<Cleared, Box<Self>> {
        if self.verdict == Verdict::Avoid { Err(Box::new(self)) } else { Ok(Cleared(self)) }
    }
}

/// An action that the gate does not forbid.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Cleared(Finding);

impl Deref for Cleared {
    type Target = Finding;

    fn deref(&self) -> &Finding {
        &self.0
    }
}
