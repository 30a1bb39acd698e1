//! The services that have a preset. No model is named here, because models get retired.

use std::str::FromStr;

use crate::SettingError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Groq,
    DashScope,
    OpenAi,
    Ollama,
    LlamaCpp,
}

impl Provider {
    pub(crate) fn url(self) -> &'static str {
        match self {
            Self::Groq => "https://api.groq.com/openai/v1",
            Self::DashScope => "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
            Self::OpenAi => "https://api.openai.com/v1",
            Self::Ollama => "http://127.0.0.1:11434/v1",
            Self::LlamaCpp => "http://127.0.0.1:8080/v1",
        }
    }

    /// The provider that an address gives away, so that a URL alone gets its quirks.
    pub(crate) fn at(host: &str, port: Option<u16>) -> Option<Self> {
        match (host, port) {
            ("api.groq.com", _) => Some(Self::Groq),
            ("api.openai.com", _) => Some(Self::OpenAi),
            _ if host.ends_with(".aliyuncs.com") => Some(Self::DashScope),
            (_, Some(11434)) => Some(Self::Ollama),
            _ => None,
        }
    }
}

impl FromStr for Provider {
    type Err = SettingError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().replace(['.', '-', '_', ' '], "").as_str() {
            "groq" => Ok(Self::Groq),
            "dashscope" | "qwen" => Ok(Self::DashScope),
            "openai" => Ok(Self::OpenAi),
            "ollama" => Ok(Self::Ollama),
            "llamacpp" => Ok(Self::LlamaCpp),
            _ => Err(SettingError::UnknownProvider),
        }
    }
}
