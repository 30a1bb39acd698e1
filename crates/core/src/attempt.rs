//! One thing that was tried during an incident, and how it ended.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The most words that a quote may have.
pub const MAX_QUOTE_WORDS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Attempt {
    /// Stable within its incident. Empty until the incident is stored.
    #[serde(default)]
    pub id: String,
    /// The raw words or command. The parsed form is derived and never stored.
    pub action: String,
    pub outcome: Outcome,
    /// The document's own words for the action and its outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub at: Option<Timestamp>,
    #[serde(default)]
    pub reported_by: Reporter,
    /// A person has confirmed or corrected it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reviewed: bool,
    /// Who recorded it in Precedent. Absent when it was only ever imported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
}

impl Attempt {
    pub fn new(action: impl Into<String>, outcome: Outcome) -> Self {
        Self { action: action.into(), outcome, ..Self::default() }
    }

    pub fn is_confirmed(&self) -> bool {
        self.reviewed || matches!(self.reported_by, Reporter::Person | Reporter::Probe)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Worked,
    /// Partly, or for a while.
    Helped,
    Failed,
    /// A trap.
    Worsened,
    #[default]
    Unknown,
}

impl Outcome {
    pub const ALL: [Self; 5] =
        [Self::Worked, Self::Helped, Self::Failed, Self::Worsened, Self::Unknown];

    pub fn is_good(self) -> bool {
        matches!(self, Self::Worked | Self::Helped)
    }

    pub fn is_bad(self) -> bool {
        matches!(self, Self::Failed | Self::Worsened)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Worked => "worked",
            Self::Helped => "helped",
            Self::Failed => "failed",
            Self::Worsened => "worsened",
            Self::Unknown => "unknown",
        }
    }

    /// The outcome as the end of a sentence that starts with "it".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Worsened => "made things worse",
            Self::Unknown => "has no known outcome",
            plain => plain.as_str(),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an outcome; use worked, helped, failed, worsened or unknown")]
pub struct UnknownOutcome(String);

impl FromStr for Outcome {
    type Err = UnknownOutcome;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|outcome| outcome.as_str().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| UnknownOutcome(text.to_owned()))
    }
}

/// Who says that an attempt ended as it did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reporter {
    #[default]
    Person,
    Probe,
    Agent,
    Document,
}
