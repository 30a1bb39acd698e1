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
pub use precedent_core::phrase::{counted, day};
pub use screen::{Screen, Tone, complain, note};
pub use simulation::simulation;
