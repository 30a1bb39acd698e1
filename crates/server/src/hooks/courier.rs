//! Takes each new incident's brief from the queue to the address that its bank has.

use std::time::Duration;

use precedent_agent::Agent;
use precedent_agent::advise::Subject;
use precedent_agent::alerts::Outlet;
use precedent_agent::jobs::{Handler, Job, Setback};
use precedent_core::digest::digest;
use precedent_core::host::is_loopback;
use serde_json::{Value, json};
use ureq::tls::{RootCerts, TlsConfig};

use super::slack::message::Message;
use super::{Address, Hooks};

const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Courier {
    pub outlet: Outlet,
    pub hooks: Hooks,
}

impl Handler for Courier {
    fn kind(&self) -> &'static str {
        self.outlet.job_kind()
    }

    /// The brief is made now, not when it was queued, so a retry never sends stale advice.
    fn run(&self, agent: &Agent, job: &Job, _: &str) -> Result<(), Setback> {
        let (bank, id) = (&job.bank, job.name.as_str());
        let settings = self.hooks.of(bank);
        let missing =
            || Setback::Passing(format!("this server has no address for the bank {bank}"));
        let address = settings.address(self.outlet).ok_or_else(missing)?;
        let incident = agent.incident(bank, id)?;
        let brief = agent.ask(bank, Subject::incident(id))?;
        let body = match self.outlet {
            Outlet::Slack => Message::about(&incident, &brief, bank, &self.hooks).into_json(),
            Outlet::Webhook => {
                let url = self.hooks.page_of(bank, id);
                json!({ "bank": bank, "incident": incident, "brief": brief, "url": url })
            }
        };
        // A refusal is retried too: the operator may be mending the address.
        post(address, &digest(&[bank.as_str(), id]), &body).map_err(Setback::Passing)
    }
}

/// The only way that a hook sends anything. `key` is the same on every try of one message.
pub fn post(address: &Address, key: &str, body: &Value) -> Result<(), String> {
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_global(Some(TIMEOUT))
        .http_status_as_error(false)
        // A redirect names an address that the operator did not.
        .max_redirects(0);
    let client =
        if is_loopback(address.host()) { config.proxy(None) } else { config }.build().new_agent();
    match client.post(address.uri()).header("Idempotency-Key", key).send_json(body) {
        Ok(response) if response.status().is_success() => Ok(()),
        Ok(response) => Err(format!("{} answered {}", address.host(), response.status())),
        Err(error) => Err(format!("{} was not reached: {error}", address.host())),
    }
}
