//! The operator's playbook: for each service its actions, its health probe, and the commands that
//! read its environment.

mod fingerprint;
mod probe;
mod service;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::SignedDuration;
use precedent_core::sanitize::clean;
use serde::Deserialize;

pub use fingerprint::Fingerprint;
pub use service::DeclaredService;

use crate::process::CommandLine;
use crate::{Error, Result};

#[derive(Debug)]
pub struct Playbook {
    /// Commands run here, so that what they do never depends on where a person stands.
    folder: PathBuf,
    services: BTreeMap<String, Declaration>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    services: BTreeMap<String, Declaration>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Declaration {
    probe: Option<probe::Probe>,
    #[serde(default)]
    environment: BTreeMap<String, fingerprint::Reading>,
    #[serde(default)]
    actions: Actions,
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Vec<Action>")]
struct Actions(Vec<Action>);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Action {
    name: String,
    command: CommandLine,
    /// Succeeds if the action still fits the service as it is today.
    check: Option<CommandLine>,
    #[serde(default)]
    unattended: bool,
    timeout: Option<Interval>,
}

impl TryFrom<Vec<Action>> for Actions {
    type Error = String;

    fn try_from(mut actions: Vec<Action>) -> Result<Self, String> {
        let mut names = HashSet::new();
        for Action { name, .. } in &mut actions {
            // As it will be stored, so that its attempts are known again.
            *name = clean(name);
            if name.is_empty() {
                return Err("an action has an empty name".to_owned());
            }
            if !names.insert(name.to_lowercase()) {
                return Err(format!("two actions are named {name:?}"));
            }
        }
        Ok(Self(actions))
    }
}

/// A length of time, written as `500ms`, `10s` or `2m`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
struct Interval(Duration);

impl Interval {
    fn or(interval: Option<Self>, default: Duration) -> Duration {
        interval.map_or(default, |Self(duration)| duration)
    }
}

impl TryFrom<toml::Value> for Interval {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let signed = value.as_str().and_then(|text| text.parse::<SignedDuration>().ok());
        let duration = signed.and_then(|signed| signed.try_into().ok());
        duration.map(Self).ok_or("write a time with its unit, such as \"500ms\", \"10s\" or \"2m\"")
    }
}

impl Playbook {
    /// `folder` is the one that the file is in.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, toml::de::Error> {
        let File { services } = toml::from_str(text)?;
        Ok(Self { folder: folder.to_owned(), services })
    }

    /// The service of that name. With no name, the only one that there is.
    pub fn service(&self, name: Option<&str>) -> Result<DeclaredService<'_>> {
        let is_meant = |declared: &str| match name {
            Some(name) => declared.eq_ignore_ascii_case(name.trim()),
            None => self.services.len() == 1,
        };
        let found = self.services.iter().find(|(declared, _)| is_meant(declared));
        let (name, declaration) = found.ok_or_else(|| self.no_service(name))?;
        Ok(DeclaredService::new(name, declaration, &self.folder))
    }

    fn no_service(&self, name: Option<&str>) -> Error {
        let declared = self.services.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let problem = match name {
            _ if declared.is_empty() => "the playbook declares none".to_owned(),
            Some(name) => format!("the playbook declares {declared}, but not {name}"),
            None => format!("name one of the playbook's: {declared}"),
        };
        Error::invalid("service", problem)
    }
}
