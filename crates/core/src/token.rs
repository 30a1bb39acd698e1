//! Who may do what over the network.

use std::str::FromStr;

use jiff::Timestamp;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::{BankName, Reporter};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Token {
    /// The author of whatever is written with it.
    pub name: String,
    #[serde(flatten)]
    pub rights: Rights,
    pub created_at: Timestamp,
    pub revoked_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rights {
    pub banks: Banks,
    pub scope: Scope,
    pub speaks_for: Reporter,
    /// The one customer whose conversations it opens. Such a token opens nothing else.
    pub customer: Option<String>,
}

impl Rights {
    /// What a person at the machine itself may do.
    pub const EVERYTHING: Self = Self {
        banks: Banks::All,
        scope: Scope::Admin,
        speaks_for: Reporter::Person,
        customer: None,
    };
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Banks {
    All,
    Only(Vec<BankName>),
}

impl Banks {
    pub fn contains(&self, bank: &BankName) -> bool {
        match self {
            Self::All => true,
            Self::Only(banks) => banks.contains(bank),
        }
    }
}

/// Each scope includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Read,
    Write,
    Admin,
}

impl Scope {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Admin => "admin",
        }
    }
}

impl FromStr for Scope {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(text.to_lowercase().into_deserializer())
    }
}
