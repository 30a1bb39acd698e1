//! Reads documents, exports, alerts and logs into Precedent's records.

pub mod alert;
mod convert;
pub mod date;
pub mod document;
pub mod facts;
mod file;
mod log;
mod records;
mod versioned;

pub use file::{Options, Problem, Reading, is_document, is_pdf, is_readable, read};
pub use log::condense;
pub use records::{BadMapping, Mapping};
