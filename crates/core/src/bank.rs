//! The name of a separate memory. Nothing crosses banks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_CHARS: usize = 128;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct BankName(String);

#[derive(Debug, thiserror::Error)]
#[error("a bank's name has 1 to {MAX_CHARS} characters, and no slash or control character")]
pub struct BadBankName;

impl BankName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for BankName {
    fn default() -> Self {
        Self("default".to_owned())
    }
}

impl TryFrom<String> for BankName {
    type Error = BadBankName;

    fn try_from(name: String) -> Result<Self, BadBankName> {
        let fits = !name.trim().is_empty() && name.chars().count() <= MAX_CHARS;
        let is_one_path_segment = !name.contains(|c: char| c == '/' || c.is_control());
        if fits && is_one_path_segment { Ok(Self(name)) } else { Err(BadBankName) }
    }
}

impl FromStr for BankName {
    type Err = BadBankName;

    fn from_str(name: &str) -> Result<Self, BadBankName> {
        name.to_owned().try_into()
    }
}

impl fmt::Display for BankName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
