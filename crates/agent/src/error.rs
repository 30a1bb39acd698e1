//! Why a use case failed. Each interface turns these into its own messages and codes, in one place.

use precedent_core::{BankName, MAX_TEXT_BYTES};

/// The longest action, cause, reason or other field that a person types.
const MAX_FIELD_BYTES: usize = 64 * 1024;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{field}: {problem}")]
    Invalid { field: &'static str, problem: String },

    #[error("{field}: it is over the limit of {}", in_units(*limit))]
    TooLarge { field: &'static str, limit: usize },

    #[error("there is no {0}")]
    NotFound(String),

    #[error("only a person can {0}")]
    NeedsPerson(&'static str),

    #[error("acting for one customer, you cannot {0}")]
    OutOfReach(String),

    #[error("{0} needs a language model; set PRECEDENT_LLM_URL and PRECEDENT_LLM_MODEL")]
    NeedsModel(&'static str),

    #[error("the language model failed: {0}")]
    Model(precedent_llm::Error),

    #[error(transparent)]
    Memory(#[from] precedent_memory::Error),
}

impl Error {
    pub fn invalid(field: &'static str, problem: impl ToString) -> Self {
        Self::Invalid { field, problem: problem.to_string() }
    }

    pub(crate) fn no_incident(bank: &BankName, id: &str) -> Self {
        Self::NotFound(format!("incident {id} in the bank {bank}"))
    }
}

// By hand, because `#[from]` would have the cause printed twice.
impl From<precedent_llm::Error> for Error {
    fn from(error: precedent_llm::Error) -> Self {
        Self::Model(error)
    }
}

/// Refuses a pasted text that is blank or too large.
pub(crate) fn require_text(field: &'static str, text: &str) -> Result<()> {
    require(field, text, MAX_TEXT_BYTES)
}

/// Refuses a typed field that is blank or too large.
pub(crate) fn require_field(field: &'static str, text: &str) -> Result<()> {
    require(field, text, MAX_FIELD_BYTES)
}

fn require(field: &'static str, text: &str, limit: usize) -> Result<()> {
    if text.len() > limit {
        Err(Error::TooLarge { field, limit })
    } else if text.trim().is_empty() {
        Err(Error::invalid(field, "it is empty"))
    } else {
        Ok(())
    }
}

fn in_units(bytes: usize) -> String {
    match bytes >> 20 {
        0 => format!("{} KB", bytes >> 10),
        megabytes => format!("{megabytes} MB"),
    }
}
