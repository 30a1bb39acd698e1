//! Drives the real binary, on a real database, with the real embedding model.

mod access;
mod correcting;
mod importing;
mod model_client;
mod on_call;
mod replaying;
mod sandbox;
mod scripted_model;
mod server;
mod starting;
