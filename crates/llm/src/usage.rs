//! What this process has asked of a service.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::Result;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Requests that got a reply of the right type.
    pub answered: u64,
    pub failed: u64,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    pub waited: Duration,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.prompt_tokens + self.completion_tokens
    }
}

/// The tokens that a service says it charged for.
#[derive(Default, Deserialize)]
pub(crate) struct Charge {
    prompt_tokens: Option<u32>,
    completion_tokens: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Meter(Mutex<Usage>);

impl Meter {
    pub fn read(&self) -> Usage {
        self.update(|usage| *usage)
    }

    pub fn charge(&self, charge: Option<Charge>) {
        let Charge { prompt_tokens, completion_tokens } = charge.unwrap_or_default();
        self.update(|usage| {
            usage.prompt_tokens += u64::from(prompt_tokens.unwrap_or_default());
            usage.completion_tokens += u64::from(completion_tokens.unwrap_or_default());
        });
    }

    pub fn measure<T>(&self, request: impl FnOnce() -> Result<T>) -> Result<T> {
        let started = Instant::now();
        let result = request();
        self.update(|usage| {
            usage.waited += started.elapsed();
            match result {
                Ok(_) => usage.answered += 1,
                Err(_) => usage.failed += 1,
            }
        });
        result
    }

    fn update<T>(&self, change: impl FnOnce(&mut Usage) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
