//! Free-form memory: facts, whose they are, and what several of them show together.

mod customer;
mod fact;
mod observation;

pub use customer::{BadCustomer, Customer, Reach};
pub use fact::{Claim, Fact, FactKey, Kind, Metadata, Origin, Period, Place, Statement, Tags};
pub use observation::{Observation, Topic};
