mod actions;
mod facts;
mod layouts;
mod outcomes;
mod refusals;

use precedent_core::{Attempt, Incident, Outcome};

fn read(source: &str, text: &str) -> Result<Incident, super::NoIncident> {
    super::read(source, text, None)
}

fn tried(attempts: &[Attempt]) -> Vec<(&str, Outcome)> {
    attempts.iter().map(|attempt| (attempt.action.as_str(), attempt.outcome)).collect()
}
