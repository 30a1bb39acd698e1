//! Drives the real binary, on a real database, with the real embedding model.

mod access;
mod api;
mod browser;
mod correcting;
mod every_route;
mod importing;
mod matching;
mod model_advice;
mod model_client;
mod model_reading;
mod on_call;
mod pages;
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
mod webdriver;
mod writing_up;
