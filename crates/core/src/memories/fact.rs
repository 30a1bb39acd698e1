//! One thing that is remembered.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Customer;

pub type FactKey = i64;
pub type Tags = BTreeSet<String>;
pub type Metadata = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq)]
pub struct Fact {
    pub key: FactKey,
    pub statement: Statement,
    pub origin: Origin,
    /// Absent for a fact that stands alone.
    pub place: Option<Place>,
    /// Why it was set aside. It is kept, but never recalled.
    pub invalidated: Option<String>,
}

/// What a passage says.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Statement {
    pub text: String,
    pub kind: Kind,
    /// Who said it. The text then starts with this name and a colon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entities: Vec<String>,
    /// When what it tells of happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occurred: Option<Period>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,
    /// The source's own words, where a language model reworded them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
}

impl Statement {
    /// The text without its speaker's name.
    pub fn words(&self) -> &str {
        let after_name = self.speaker.as_deref().and_then(|name| self.text.strip_prefix(name));
        after_name.and_then(|rest| rest.strip_prefix(':')).map_or(&self.text, str::trim_start)
    }
}

/// What a fact was retained with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub document: String,
    /// Absent for a memory that the whole bank shares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Customer>,
    /// When it was said or written. Absent for timeless text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mentioned_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
    #[serde(skip_serializing_if = "Tags::is_empty")]
    pub tags: Tags,
    /// It may be consolidated with facts that have other tags, though never another owner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub across_tags: bool,
}

/// Where a fact stands in a conversation or a long text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    /// The key of the first fact.
    pub thread: FactKey,
    pub turn: i64,
}

impl Place {
    pub fn shifted(self, turns: i64) -> Self {
        Self { turn: self.turn + turns, ..self }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = MemoryType)]
pub enum Kind {
    #[default]
    World,
    /// What the agent that keeps the bank said or did.
    Experience,
    /// What several memories show. It is derived when asked for, and never stored.
    Observation,
}

impl Kind {
    pub const STORED: [Self; 2] = [Self::World, Self::Experience];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::World => "world",
            Self::Experience => "experience",
            Self::Observation => "observation",
        }
    }
}

impl FromStr for Kind {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.to_lowercase().into_deserializer())
    }
}

/// Something that a later fact can confirm or overturn: "Ines" "lives in" "Porto".
///
/// A sentence with no known relation is a claim too, all of it in `subject`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub subject: String,
    pub relation: String,
    pub value: String,
    /// False for a denial.
    pub holds: bool,
    /// The subject has one such value at a time, so a new one replaces the old.
    pub is_exclusive: bool,
    /// When it became so, where the text says.
    pub since: Option<Timestamp>,
}

/// From `start` up to, but not including, `end`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Period {
    /// A period that includes `last`.
    pub fn through(start: Timestamp, last: Timestamp) -> Self {
        Self { start, end: last }.extended(SignedDuration::from_secs(1))
    }

    /// Its last whole second.
    pub fn last(self) -> Timestamp {
        self.end.checked_sub(SignedDuration::from_secs(1)).unwrap_or(self.end).max(self.start)
    }

    pub fn extended(self, by: SignedDuration) -> Self {
        Self { end: self.end.checked_add(by).unwrap_or(self.end), ..self }
    }

    pub fn length(self) -> SignedDuration {
        self.end.duration_since(self.start)
    }

    pub fn contains(self, time: Timestamp) -> bool {
        (self.start..self.end).contains(&time)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}
