//! One client for any OpenAI-compatible service: typed questions, and embeddings.
//!
//! It promises that a reply has the type that was asked for, and that no secret leaves. Whether a
//! reply is true or allowed is for the caller to decide.

mod dialect;
mod embeddings;
mod endpoint;
mod error;
mod menu;
mod model;
mod provider;
mod question;
mod reply;
mod shape;
mod usage;

pub use embeddings::Embeddings;
pub use endpoint::{Endpoint, Key};
pub use error::{Error, Result, SettingError};
pub use menu::{Choice, Menu};
pub use model::Model;
pub use provider::Provider;
pub use question::Question;
pub use shape::Shape;
pub use usage::Usage;
