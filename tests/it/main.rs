//! Drives the real binary, on a real database, with the real embedding model.

mod access;
mod correcting;
mod importing;
mod matching;
mod model_advice;
mod model_client;
mod model_reading;
mod on_call;
mod playbooks;
mod redis_example;
mod replaying;
mod responding;
mod running;
mod sandbox;
mod scripted_model;
mod server;
mod simulating;
mod starting;
