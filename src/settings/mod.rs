//! Settings come from flags, then the environment, then one TOML file.

mod hooks;
mod models;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use precedent_core::BankName;
use serde::Deserialize;

pub use hooks::HookTables;
use models::ModelSettings;

/// The flags that every command takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Flags {
    /// The memory to use: a team, a product [default: default]
    #[arg(long, global = true, value_name = "NAME", env = "PRECEDENT_BANK")]
    pub bank: Option<BankName>,

    /// The database: a file, or a postgres:// URL [default: in your data folder]
    #[arg(long, global = true, value_name = "PATH", env = "PRECEDENT_DB", hide_env_values = true)]
    db: Option<String>,

    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    bank: Option<BankName>,
    db: Option<String>,
    author: Option<String>,
    model_dir: Option<PathBuf>,
    llm: ModelSettings,
    hooks: HookTables,
    embeddings: ModelSettings,
}

pub struct Settings {
    pub bank: BankName,
    pub db: String,
    /// The name under which changes are logged.
    pub author: String,
    /// A folder of model files to use instead of downloading them.
    pub model_dir: Option<PathBuf>,
    pub model_hub: Option<String>,
    pub llm: ModelSettings,
    pub hooks: HookTables,
    pub embeddings: ModelSettings,
    pub config_dir: PathBuf,
    pub cache_dir: PathBuf,
}

impl Settings {
    pub fn load(flags: Flags) -> Result<Self> {
        let home = etcetera::choose_base_strategy().context("cannot find your home folder")?;
        let config_dir = home.config_dir().join("precedent");
        let file: ConfigFile = read_config(&config_dir.join("config.toml"), |text| {
            toml::from_str(text).map_err(|error| without_source_line(&error, text))
        })?
        .unwrap_or_default();
        let default_db = || home.data_dir().join("precedent/memory.db").display().to_string();
        Ok(Self {
            bank: flags.bank.or(file.bank).unwrap_or_default(),
            db: flags.db.filter(|db| !db.is_empty()).or(file.db).unwrap_or_else(default_db),
            author: variable("PRECEDENT_AUTHOR")
                .or(file.author)
                .or_else(|| variable("USER"))
                .unwrap_or_else(|| "command line".to_owned()),
            model_dir: variable("PRECEDENT_MODEL_DIR").map(PathBuf::from).or(file.model_dir),
            model_hub: variable("HF_ENDPOINT"),
            llm: file.llm.under_variables("PRECEDENT_LLM")?,
            hooks: file.hooks,
            embeddings: file.embeddings.under_variables("PRECEDENT_EMBEDDINGS")?,
            cache_dir: home.cache_dir().join("precedent"),
            config_dir,
        })
    }
}

/// Parses a file that the user may or may not have written.
pub fn read_config<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map_err(Into::into).and_then(|text| parse(&text)).map(Some),
    }
    .with_context(|| path.display().to_string())
}

/// The parser's own message quotes the line, which may hold a key or a password.
pub fn without_source_line(error: &toml::de::Error, text: &str) -> anyhow::Error {
    let offset = error.span().unwrap_or_default().start;
    let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
    anyhow::anyhow!("line {line}: {}", error.message())
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
