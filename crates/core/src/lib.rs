//! What Precedent knows to be true: records, action identity, the gate and the brief.
//!
//! Nothing here reads a file, a clock or a socket. Time and likeness are passed in.

pub mod action;
pub mod attempt;
pub mod bank;
pub mod brief;
pub mod case;
pub mod counsel;
pub mod differential;
pub mod digest;
pub mod gate;
pub mod host;
pub mod incident;
pub mod memories;
pub mod phrase;
pub mod prospect;
pub mod rate;
pub mod recollection;
pub mod redact;
pub mod reimport;
pub mod sanitize;
pub mod service;
pub mod situation;
pub mod support;
pub mod token;
pub mod track_record;
mod wording;

pub use attempt::{Attempt, Outcome, Reporter};
pub use bank::BankName;
pub use brief::{Brief, Confidence};
pub use case::Case;
pub use gate::{Cleared, Finding, Override, Verdict};
pub use incident::{AlertOrigin, Environment, Field, Incident, Status};
pub use recollection::{Precedent, Recollection};
pub use situation::Situation;

/// The largest document or query that is accepted, in bytes.
pub const MAX_TEXT_BYTES: usize = 16 * 1024 * 1024;
