//! Results as a person reads them on a terminal.

mod act;
mod brief;
mod counsel;
mod history;
mod screen;
mod simulation;

pub use act::{event, plan, response, typed};
pub use brief::{brief, conclusion, evidence, hits, verdict};
pub use counsel::unaided;
pub use history::{attempt, import_report, incident, log, page};
pub use screen::{Screen, Tone, complain, note};
pub use simulation::simulation;

/// "1 incident", "2 incidents".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn day(time: Option<jiff::Timestamp>) -> String {
    time.map_or_else(|| "undated".to_owned(), |time| time.strftime("%F").to_string())
}
