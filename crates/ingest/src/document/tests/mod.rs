mod actions;
mod facts;
mod figures;
mod layouts;
mod misleading;
mod outcomes;
mod refusals;

use precedent_core::{Attempt, Incident, Outcome};

use super::read_notes;

fn read(source: &str, text: &str) -> Result<Incident, super::NoIncident> {
    super::read(source, text, None)
}

fn tried(attempts: &[Attempt]) -> Vec<(&str, Outcome)> {
    attempts.iter().map(|attempt| (attempt.action.as_str(), attempt.outcome)).collect()
}

#[track_caller]
fn assert_reads(text: &str, expected: &[(&str, Outcome)]) {
    assert_eq!(tried(&read_notes(text).attempts), expected, "{text}");
}

/// The entries, ten minutes apart, after one that tells of the trouble.
fn timeline(entries: &[&str]) -> String {
    let entries = ["The site is down."].iter().chain(entries).enumerate();
    entries
        .fold("## Timeline\n".to_owned(), |text, (n, entry)| text + &format!("- 10:{n}0 {entry}\n"))
}
