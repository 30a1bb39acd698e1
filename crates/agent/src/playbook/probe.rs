//! Asks a service whether it is healthy.

use std::path::Path;
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use super::Interval;
use crate::act::{Exit, Recovery};
use crate::process::{CommandLine, Streams};
use crate::{Error, Result};

const SETTLE: Duration = Duration::from_secs(10);
const WATCH: Duration = Duration::from_secs(30);
const TIMEOUT: Duration = Duration::from_secs(10);
const READINGS_WHILE_WATCHING: u32 = 10;

#[derive(Debug, Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Probe {
    target: Target,
    /// How long after an action the probe is not yet believed.
    settle: Duration,
    /// How long a recovery must last.
    watch: Duration,
    timeout: Duration,
}

#[derive(Debug)]
enum Target {
    Command(CommandLine),
    Url(Uri),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    command: Option<CommandLine>,
    url: Option<String>,
    settle: Option<Interval>,
    watch: Option<Interval>,
    timeout: Option<Interval>,
}

impl TryFrom<Written> for Probe {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let is_web = |url: &Uri| matches!(url.scheme_str(), Some("http" | "https"));
        let target = match (written.command, written.url) {
            (Some(command), None) => Target::Command(command),
            (None, Some(url)) => Target::Url(
                url.parse().ok().filter(is_web).ok_or("a probe's url starts with http(s)://")?,
            ),
            _ => return Err("a probe has either a command or a url"),
        };
        let timeout = Interval::or(written.timeout, TIMEOUT);
        if timeout.is_zero() {
            return Err("a probe with no time to answer would never be healthy");
        }
        let settle = Interval::or(written.settle, SETTLE);
        Ok(Self { target, settle, watch: Interval::or(written.watch, WATCH), timeout })
    }
}

impl Probe {
    pub fn is_healthy(&self, folder: &Path) -> Result<bool> {
        match &self.target {
            Target::Url(url) => Ok(self.answers(url)),
            Target::Command(command) => {
                match command.run(Some(folder), self.timeout, Streams::Silent) {
                    // A shell exits with these when it cannot find or run a program.
                    broken @ (Exit::NotStarted(_) | Exit::Code(126 | 127)) => Err(Error::invalid(
                        "probe",
                        format!("`{}` {broken}, so health is not known", command.wording()),
                    )),
                    exit => Ok(exit.is_success()),
                }
            }
        }
    }

    pub fn recovery(&self, folder: &Path) -> Result<Recovery> {
        thread::sleep(self.settle);
        if !self.is_healthy(folder)? {
            return Ok(Recovery::None);
        }
        for _ in (0..READINGS_WHILE_WATCHING).filter(|_| !self.watch.is_zero()) {
            thread::sleep(self.watch / READINGS_WHILE_WATCHING);
            if !self.is_healthy(folder)? {
                return Ok(Recovery::Relapsed);
            }
        }
        Ok(Recovery::Lasting)
    }

    /// A redirect is not followed: a login or maintenance page is no sign of health.
    fn answers(&self, url: &Uri) -> bool {
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(self.timeout))
            .max_redirects(0)
            .proxy(None)
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
        config.build().new_agent().get(url).call().is_ok_and(|reply| reply.status().is_success())
    }
}
