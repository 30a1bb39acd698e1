//! The settings of hooks: a `[hooks.BANK]` table for each bank that has any.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use jiff::SignedDuration;
use precedent_core::BankName;
use precedent_server::hooks::{Address, BankHooks, Secret};
use serde::Deserialize;

use super::variable;
use crate::arguments::duration;

const LONGEST_QUIET_PERIOD: SignedDuration = SignedDuration::from_hours(24 * 7);

/// They are checked only by `serve`, so that a mistyped address never keeps a brief from anybody.
#[derive(Default, Deserialize)]
pub struct HookTables(BTreeMap<BankName, Table>);

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table for one bank, such as [hooks.default]")]
struct Table {
    quiet_period: Option<String>,
    slack_url: Option<String>,
    webhook_url: Option<String>,
    slack_secret: Option<String>,
    grafana_secret: Option<String>,
    pagerduty_secret: Option<String>,
}

impl HookTables {
    /// Variables stand over the table of the `served` bank, and apply to no other.
    pub fn resolve(&self, served: &BankName) -> Result<BTreeMap<BankName, BankHooks>> {
        let mut tables = self.0.clone();
        tables.entry(served.clone()).or_default().read_variables();
        let resolve = |(bank, table): (BankName, Table)| {
            let hooks = table.resolve().with_context(|| format!("the hooks of the bank {bank}"))?;
            Ok((bank, hooks))
        };
        tables.into_iter().map(resolve).collect()
    }
}

impl Table {
    fn read_variables(&mut self) {
        for (name, setting) in [
            ("PRECEDENT_QUIET_PERIOD", &mut self.quiet_period),
            ("PRECEDENT_SLACK_URL", &mut self.slack_url),
            ("PRECEDENT_WEBHOOK_URL", &mut self.webhook_url),
            ("PRECEDENT_SLACK_SECRET", &mut self.slack_secret),
            ("PRECEDENT_GRAFANA_SECRET", &mut self.grafana_secret),
            ("PRECEDENT_PAGERDUTY_SECRET", &mut self.pagerduty_secret),
        ] {
            *setting = variable(name).or(setting.take());
        }
    }

    fn resolve(self) -> Result<BankHooks> {
        let address = |url: Option<String>| url.as_deref().map(str::parse::<Address>).transpose();
        let secret = |text: Option<String>| Secret::new(&text?);
        let period = self.quiet_period.as_deref().map(quiet_period).transpose();
        Ok(BankHooks {
            quiet_period: period.context("quiet_period")?,
            slack_url: address(self.slack_url).context("slack_url")?,
            webhook_url: address(self.webhook_url).context("webhook_url")?,
            slack_secret: secret(self.slack_secret),
            grafana_secret: secret(self.grafana_secret),
            pagerduty_secret: secret(self.pagerduty_secret),
        })
    }
}

fn quiet_period(text: &str) -> Result<SignedDuration> {
    let period = duration(text).ok().context("write it with a unit, such as 30m or 2h")?;
    ensure!(!period.is_negative() && period <= LONGEST_QUIET_PERIOD, "it must be 0s to 7d");
    Ok(period)
}
