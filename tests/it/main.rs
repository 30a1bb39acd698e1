//! Drives the real binary, on a real database, with the real embedding model.

mod correcting;
mod importing;
mod on_call;
mod replaying;
mod sandbox;
mod starting;
