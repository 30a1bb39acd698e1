//! The shape of `scenarios.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub(super) static SCENARIOS: LazyLock<Scenarios> = LazyLock::new(|| {
    toml::from_str(include_str!("scenarios.toml")).expect("a test reads the scenarios")
});

/// A key of the table of actions.
pub(super) type ActionKey = String;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scenarios {
    pub frames: Vec<String>,
    pub odds: Odds,
    /// The playbook's name for an action, then people's wordings.
    pub actions: BTreeMap<ActionKey, Vec<String>>,
    pub services: BTreeMap<String, Service>,
    pub look_alikes: BTreeMap<String, Vec<String>>,
    pub families: Vec<Family>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Odds {
    pub ambiguous: f64,
    pub unrecorded_environment: f64,
    pub wrong_guess: f64,
    pub check_misses: f64,
    pub check_false_alarm: f64,
    pub config_change: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Service {
    pub actions: Vec<ActionKey>,
    pub upgrades: Vec<Upgrade>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Upgrade {
    pub key: String,
    pub from: String,
    pub to: String,
    pub replaces: Option<Replacement>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Replacement {
    pub old: ActionKey,
    pub new: ActionKey,
    pub harmful: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Family {
    pub service: String,
    pub cause: String,
    pub look_alike: Option<String>,
    #[serde(default)]
    pub new: bool,
    pub weight: u32,
    pub fix: ActionKey,
    pub flaky: f64,
    #[serde(default)]
    pub helps: Vec<ActionKey>,
    pub harms: Vec<ActionKey>,
    pub symptoms: Vec<String>,
}

pub(super) fn name_of(action: &str) -> &'static str {
    &SCENARIOS.actions[action][0]
}

#[cfg(test)]
mod tests {
    use super::SCENARIOS;

    #[test]
    fn every_family_can_be_fixed_from_its_services_playbook() {
        assert!(SCENARIOS.families.len() >= 12);
        for family in &SCENARIOS.families {
            let service = &SCENARIOS.services[&family.service];
            let successors = service.upgrades.iter().flat_map(|it| &it.replaces).map(|it| &it.new);
            for action in successors.chain([&family.fix]).chain(&family.helps).chain(&family.harms)
            {
                assert!(service.actions.contains(action), "{}: {action}", family.cause);
            }
            assert!(service.actions.iter().all(|action| SCENARIOS.actions[action].len() > 1));
            assert!(family.look_alike.iter().all(|key| SCENARIOS.look_alikes.contains_key(key)));
        }
    }
}
