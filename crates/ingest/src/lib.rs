//! Reads documents, exports, alerts and logs into Precedent's records.

pub mod document;
mod file;
mod log;

pub use file::{Options, Problem, Reading, is_readable, read};
pub use log::condense;
