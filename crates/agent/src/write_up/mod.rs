//! An incident retold from its record: a timeline, a hand-over and a postmortem draft.
//!
//! Nothing here guesses. What the record does not say is left out, or left blank.

mod handover;
mod markdown;
mod postmortem;
mod returning;
mod timeline;

pub(crate) use returning::{Draft, may_be_a_draft};
pub use timeline::{Event, Moment, timeline};
