//! What a support agent knows of one customer, and what it says to them.
//!
//! A [`Casebook`] is never stored. It is made by hearing the customer's messages again, in order,
//! so correcting or erasing a message changes what the agent knows.

mod casebook;
mod clause;
mod guard;
mod guide;
mod matter;
mod reply;
#[cfg(test)]
mod tests;

pub use casebook::{Casebook, News};
pub use matter::Matter;
pub use reply::{Knowledge, Reply};
