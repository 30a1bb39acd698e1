//! Why a model gave no usable answer. No message holds a key.

use std::time::Duration;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("cannot reach {url}: {cause}")]
    Unreachable { url: String, cause: String },

    #[error("no reply came within {0:?}")]
    TimedOut(Duration),

    #[error("too many requests are waiting for it already")]
    Busy,

    #[error("the service answered {status}: {message}")]
    Refused { status: u16, message: String },

    #[error("the question needs about {needed} tokens, and the budget is {budget}")]
    OverBudget { needed: usize, budget: usize },

    #[error("the reply was not valid: {0}")]
    InvalidReply(String),

    #[error("it chose something that was not offered")]
    NotOffered,
}

impl Error {
    /// Whether the service is at fault, so that another question would fare no better just now.
    pub fn is_outage(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::TimedOut(_) | Self::Busy => true,
            Self::Refused { status, .. } => !matches!(status, 400 | 413 | 422),
            Self::OverBudget { .. } | Self::InvalidReply(_) | Self::NotOffered => false,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error("the provider must be groq, dashscope, openai, ollama or llama.cpp")]
    UnknownProvider,

    #[error("neither a provider nor a URL is set")]
    NoUrl,

    #[error("the URL must look like https://host/v1, with no password or query in it")]
    BadUrl,

    #[error("the key has characters that no key has")]
    BadKey,
}
