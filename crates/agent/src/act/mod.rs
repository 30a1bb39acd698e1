//! Acting on a service, and letting its probe say what came of it.
//!
//! A [`Service`] runs only a [`Candidate`], which is one of its own declared actions that the gate
//! has cleared. No text from a model, an alert or a memory has a way into a command.

mod plan;
mod respond;
mod trial;
mod typed;

use std::fmt;

use serde::Serialize;

pub use plan::{Candidate, Plan};
pub use respond::{Attendance, Ending, Event, Fate, Operator, Reply, Response, Skip, Step};
pub use trial::Trial;
pub use typed::{Typed, TypedCommand};

use crate::Result;

/// Something that can be repaired: a playbook's service, or a simulated one.
pub trait Service {
    fn name(&self) -> &str;

    /// In the order in which to try those that memory knows nothing about.
    fn remedies(&self) -> Vec<Remedy>;

    /// Fails only when the probe itself cannot run, which says nothing about health.
    fn is_healthy(&self) -> Result<bool>;

    /// Runs the candidate's declared check. `None` if it has none.
    fn check(&self, candidate: &Candidate) -> Option<Exit>;

    fn apply(&self, candidate: &Candidate) -> Exit;

    /// Lets the service settle after an action, then watches it.
    fn recovery(&self) -> Result<Recovery>;
}

/// An action that a service declares.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Remedy {
    pub name: String,
    /// Its argument list as a person would type it, without secrets. It is shown and judged, but
    /// never run from here.
    pub command: Option<String>,
    pub has_check: bool,
    /// The operator allows it to run with nobody watching.
    pub unattended: bool,
}

/// What the probe saw once a service had settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    Lasting,
    Relapsed,
    None,
}

/// How a command ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Code(i32),
    Killed,
    TimedOut,
    NotStarted(String),
}

impl Exit {
    pub const SUCCESS: Self = Self::Code(0);

    pub fn is_success(&self) -> bool {
        *self == Self::SUCCESS
    }
}

/// Reads as the end of a sentence that starts with the command.
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with {code}"),
            Self::Killed => f.write_str("was ended by a signal"),
            Self::TimedOut => f.write_str("ran out of time and was stopped"),
            Self::NotStarted(cause) => write!(f, "could not start ({cause})"),
        }
    }
}
