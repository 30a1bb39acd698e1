//! What the operator configured. A bank's addresses and secrets serve that bank alone.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use axum::http::Uri;
use jiff::SignedDuration;
use precedent_agent::alerts::{Outlet, Policy};
use precedent_core::BankName;

use crate::pages::link::segment;

const DEFAULT_QUIET_PERIOD: SignedDuration = SignedDuration::from_mins(30);

#[derive(Debug, Clone, Default)]
pub struct Hooks {
    pub banks: BTreeMap<BankName, BankHooks>,
    /// Where people open this server.
    pub public_url: Option<Address>,
}

#[derive(Debug, Clone, Default)]
pub struct BankHooks {
    pub quiet_period: Option<SignedDuration>,
    pub slack_url: Option<Address>,
    pub webhook_url: Option<Address>,
    pub slack_secret: Option<Secret>,
    pub grafana_secret: Option<Secret>,
    pub pagerduty_secret: Option<Secret>,
}

impl Hooks {
    pub fn has_secret(&self) -> bool {
        self.banks.values().any(|bank| {
            let secrets = [&bank.slack_secret, &bank.grafana_secret, &bank.pagerduty_secret];
            secrets.into_iter().any(Option::is_some)
        })
    }

    pub(super) fn of(&self, bank: &BankName) -> BankHooks {
        self.banks.get(bank).cloned().unwrap_or_default()
    }

    pub(super) fn page_of(&self, bank: &BankName, incident: &str) -> Option<String> {
        let site = self.public_url.as_ref()?.uri().to_string();
        let (incident, bank) = (segment(incident), segment(bank.as_str()));
        Some(format!("{}/incidents/{incident}?bank={bank}", site.trim_end_matches('/')))
    }
}

impl BankHooks {
    pub(super) fn address(&self, outlet: Outlet) -> Option<&Address> {
        match outlet {
            Outlet::Slack => self.slack_url.as_ref(),
            Outlet::Webhook => self.webhook_url.as_ref(),
        }
    }

    pub(super) fn policy(&self) -> Policy {
        Policy {
            quiet_period: self.quiet_period.unwrap_or(DEFAULT_QUIET_PERIOD),
            outlets: Outlet::ALL.into_iter().filter(|to| self.address(*to).is_some()).collect(),
        }
    }
}

/// The key of a sender's signatures.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    /// A blank one is none, since anybody could sign with it.
    pub fn new(text: &str) -> Option<Self> {
        Some(Self(text.trim().to_owned())).filter(|secret| !secret.0.is_empty())
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

/// An HTTP URL. A webhook's path is its password, so only the host is ever shown.
#[derive(Clone)]
pub struct Address(Uri);

#[derive(Debug, thiserror::Error)]
#[error("it must be a URL that starts with https:// or http://")]
pub struct BadAddress;

impl Address {
    pub(super) fn uri(&self) -> &Uri {
        &self.0
    }

    pub(super) fn host(&self) -> &str {
        self.0.host().unwrap_or_default()
    }

    pub(super) fn shares_site_with(&self, other: &Self) -> bool {
        (self.0.scheme(), self.0.authority()) == (other.0.scheme(), other.0.authority())
    }
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let address = Self(text.trim().parse().map_err(|_| BadAddress)?);
        let is_http = matches!(address.0.scheme_str(), Some("http" | "https"));
        if is_http && !address.host().is_empty() { Ok(address) } else { Err(BadAddress) }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.host())
    }
}
