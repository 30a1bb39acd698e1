//! Who is writing to memory.

use precedent_core::Reporter;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    /// The name that the log shows.
    pub name: String,
    pub kind: Reporter,
}

impl Author {
    pub fn person(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: Reporter::Person }
    }

    /// Confirming, correcting and overriding are what make evidence trusted, so no program may.
    pub(crate) fn must_be_a_person(&self, deed: &'static str) -> Result<()> {
        if self.kind == Reporter::Person { Ok(()) } else { Err(Error::NeedsPerson(deed)) }
    }
}
