//! What Precedent knows to be true: records, action identity, the gate and the brief.
//!
//! Nothing here reads a file, a clock or a socket. Time and likeness are passed in.

pub mod action;
pub mod attempt;
pub mod digest;
pub mod incident;
pub mod redact;

pub use attempt::{Attempt, Outcome, Reporter};
pub use incident::{Environment, Field, Incident, Status};

/// The largest document or query that is accepted, in bytes.
pub const MAX_TEXT_BYTES: usize = 16 * 1024 * 1024;
