//! Reads a service's environment with the commands that its playbook declares.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use std::{io, panic, thread};

use precedent_core::Environment;
use precedent_core::phrase::single_spaced;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::Interval;
use crate::process::CommandLine;

const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_VALUE_CHARS: usize = 200;
const HASH_BYTES: usize = 6;

#[derive(Debug, Default)]
pub struct Fingerprint {
    pub environment: Environment,
    /// Keys that could not be read, and why. To the gate they are not known today.
    pub unread: Vec<(String, io::Error)>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reading {
    command: CommandLine,
    /// Keep only a hash of the output.
    #[serde(default)]
    hash: bool,
    timeout: Option<Interval>,
}

impl Fingerprint {
    /// All at once, so that a brief waits only for the slowest.
    pub(super) fn read(readings: &BTreeMap<String, Reading>, folder: &Path) -> Self {
        let mut fingerprint = Self::default();
        thread::scope(|scope| {
            let running: Vec<_> =
                readings.values().map(|reading| scope.spawn(|| reading.take(folder))).collect();
            for (key, reading) in readings.keys().cloned().zip(running) {
                match reading.join().unwrap_or_else(|cause| panic::resume_unwind(cause)) {
                    Ok(value) => drop(fingerprint.environment.insert(key, value)),
                    Err(problem) => fingerprint.unread.push((key, problem)),
                }
            }
        });
        fingerprint
    }
}

impl Reading {
    fn take(&self, folder: &Path) -> io::Result<String> {
        let output = self.command.output(folder, Interval::or(self.timeout, TIMEOUT))?;
        if output.trim_ascii().is_empty() {
            return Err(io::Error::other("its command printed nothing"));
        }
        if self.hash {
            return Ok(hex::encode(&Sha256::digest(&output)[..HASH_BYTES]));
        }
        let value = single_spaced(&String::from_utf8_lossy(&output));
        if value.chars().count() > MAX_VALUE_CHARS {
            let problem = format!("it is over {MAX_VALUE_CHARS} characters; set hash = true");
            return Err(io::Error::other(problem));
        }
        Ok(value)
    }
}
