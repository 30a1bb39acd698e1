//! What can go wrong in memory. Each message says what to do where there is something to do.

use std::path::PathBuf;

use precedent_core::BankName;

pub type Result<T, E = Error> = std::result::Result<T, E>;

type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open the database {location}: {cause}")]
    Open { location: String, cause: Cause },

    #[error(
        "PostgreSQL needs the pgvector extension, 0.8 or later: {0}\n\
         Install pgvector on the server, then have an administrator run \
         `CREATE EXTENSION vector;` (or `ALTER EXTENSION vector UPDATE;`) in this database."
    )]
    NoPgvector(String),

    #[error("the database is not empty; restore into a new one, or pass --replace to erase it")]
    NotEmpty,

    #[error("the database failed: {0}")]
    Database(Cause),

    #[error("the database holds something that cannot be read: {0}")]
    Corrupt(String),

    #[error(
        "the database has format {found}, and this build reads up to {supported}: \
         upgrade precedent"
    )]
    NewerFormat { found: i64, supported: i64 },

    #[error(
        "the bank {bank} was indexed with {stored}, which is not configured: configure it, or \
         run `precedent reindex` to move the bank to {configured}"
    )]
    OtherEmbedder { bank: BankName, stored: String, configured: String },

    #[error("the bank {0} got another embedder just now: try again")]
    Reindexed(BankName),

    #[error("{embedder} cannot be used: {problem}")]
    Unfit { embedder: String, problem: &'static str },

    #[error(
        "the embedding service failed: {0}\n\
         `precedent reindex --built-in` moves a bank to the model that needs no service."
    )]
    Service(Cause),

    #[error(
        "cannot download the embedding model from {url}: {cause}\n\
         To work offline, put model_quantized.onnx and tokenizer.json from {repository} in a \
         folder, and set PRECEDENT_MODEL_DIR to it."
    )]
    Download { url: String, repository: String, cause: Cause },

    #[error("cannot load the embedding model from {}: {cause}", path.display())]
    Model { path: PathBuf, cause: Cause },

    #[error("embedding failed: {0}")]
    Embedding(Cause),
}

impl Error {
    /// Whether the same request may well succeed a moment later.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Reindexed(_) | Self::Service(_))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Corrupt(error.to_string())
    }
}
