//! Finds an alert's service, severity and environment in its labels.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use precedent_core::Environment;
use serde::Deserialize;
use serde_json::Value;

static MEANINGS: LazyLock<Meanings> = LazyLock::new(|| {
    toml::from_str(include_str!("labels.toml")).expect("every test of an alert loads this file")
});

/// The contents of `labels.toml`, which explains each list.
#[derive(Deserialize)]
struct Meanings {
    service: Vec<String>,
    reporters: Vec<String>,
    severity: Vec<String>,
    gravity: Vec<Vec<String>>,
    place: Vec<String>,
    passing: Vec<String>,
    prefixes: Vec<String>,
    suffixes: Vec<String>,
    passing_endings: Vec<String>,
}

/// Labels or annotations. Numbers become text, and what is blank or nested is dropped.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "Option<BTreeMap<String, Value>>")]
pub struct Labels(BTreeMap<String, String>);

impl From<Option<BTreeMap<String, Value>>> for Labels {
    fn from(pairs: Option<BTreeMap<String, Value>>) -> Self {
        let pairs = pairs.into_iter().flatten();
        Self(pairs.filter_map(|(name, value)| Some((name, super::scalar(value)?))).collect())
    }
}

impl Labels {
    pub fn get(&self, wanted: &str) -> Option<&str> {
        let spelled_otherwise = || self.0.iter().find(|(name, _)| plain(name) == wanted);
        self.0.get(wanted).or_else(|| Some(spelled_otherwise()?.1)).map(String::as_str)
    }

    /// These labels, with `value` in the place of any called `name`.
    pub fn with(mut self, name: &str, value: Option<String>) -> Self {
        self.0.extend(value.map(|value| (name.to_owned(), value)));
        self
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// Every name and value, in an order that does not depend on the sender's.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(name, value)| [name.as_str(), value])
    }

    pub fn service(&self) -> Option<&str> {
        let is_reporter = |name: &&str| MEANINGS.reporters.iter().any(|part| name.contains(part));
        MEANINGS.service.iter().filter_map(|name| self.get(name)).min_by_key(is_reporter)
    }

    pub fn severity(&self) -> Option<&str> {
        MEANINGS.severity.iter().find_map(|name| self.get(name))
    }

    /// An alert that always fires, to show that alerting works, has no severity by convention.
    pub fn is_heartbeat(&self) -> bool {
        self.get("severity") == Some("none")
    }

    pub fn place(&self) -> impl Iterator<Item = &str> {
        MEANINGS.place.iter().map(|name| self.get(name).unwrap_or_default())
    }

    /// An unknown label is kept: that costs at most a "check first", where dropping one that
    /// mattered would recommend a stale fix.
    pub fn environment(&self) -> Environment {
        let lasting = self.0.iter().filter(|(name, _)| !is_passing(name));
        lasting.map(|(name, value)| (name.clone(), value.clone())).collect()
    }
}

/// Higher is graver. An unknown severity is the mildest.
pub fn gravity(severity: Option<&str>) -> Option<usize> {
    let severity = severity?.to_lowercase();
    MEANINGS.gravity.iter().position(|names| names.contains(&severity))
}

fn is_passing(name: &str) -> bool {
    let Meanings { service, severity, passing, prefixes, suffixes, passing_endings, .. } =
        &*MEANINGS;
    let name = plain(name);
    let bare = prefixes.iter().find_map(|start| name.strip_prefix(start)).unwrap_or(&name);
    let stem = suffixes.iter().find_map(|end| bare.strip_suffix(end)).unwrap_or(bare);
    name.starts_with("__")
        || passing_endings.iter().any(|end| stem.ends_with(end))
        || [service, severity, passing].into_iter().flatten().any(|n| n == bare || n == stem)
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_")
}
