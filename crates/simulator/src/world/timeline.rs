//! Draws a seed's incidents, and what people wrote about the early ones.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use precedent_core::{Attempt, Environment, Incident, Outcome, Situation};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::fault::Fault;
use super::scenario::{Family, SCENARIOS, Service, Upgrade};
use crate::policy::Page;

/// 2025-01-01.
const START: Timestamp = Timestamp::constant(1_735_689_600, 0);
const MAX_WRONG_GUESSES: usize = 2;

pub(super) struct Timeline {
    random: Xoshiro256PlusPlus,
    services: BTreeMap<&'static str, Installation>,
    now: Timestamp,
    drawn: usize,
}

/// A service as it stands in one seed.
struct Installation {
    /// Shuffled, so that a playbook's order gives nothing away.
    actions: Vec<&'static str>,
    /// Each upgrade, and how many incidents come before it.
    upgrades: Vec<(&'static Upgrade, usize)>,
    config: u16,
}

impl Timeline {
    pub fn new(seed: u64, incidents: usize) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut install = |service: &'static Service| {
            let mut actions: Vec<_> = service.actions.iter().map(String::as_str).collect();
            actions.shuffle(&mut random);
            let when = |upgrade| (upgrade, incidents * random.random_range(20..85) / 100);
            let upgrades = service.upgrades.iter().map(when).collect();
            Installation { actions, upgrades, config: random.random() }
        };
        let services = SCENARIOS.services.iter().map(|(name, it)| (&**name, install(it))).collect();
        Self { random, services, now: START, drawn: 0 }
    }

    /// An incident that people handled before any policy was on call, with their record of it.
    pub fn past(&mut self) -> (Fault, Incident, Vec<(&'static str, Outcome)>) {
        let fault = self.draw(|family| !family.new);
        let tried = self.guesses(&fault);
        let Page { id, at, situation } = fault.page.clone();
        let attempt = |(minutes, &(action, outcome))| Attempt {
            at: Some(at + SignedDuration::from_mins(minutes)),
            ..Attempt::new(self.in_words(action), outcome)
        };
        let attempts = (1..).zip(&tried).map(attempt).collect();
        let is_recorded = !self.random.random_bool(SCENARIOS.odds.unrecorded_environment);
        let record = Incident {
            id,
            started_at: Some(at),
            service: situation.service,
            symptoms: Some(situation.symptoms),
            environment: if is_recorded { situation.environment } else { Environment::new() },
            root_cause: Some(fault.family.cause.clone()),
            attempts,
            ..Incident::default()
        };
        (fault, record, tried)
    }

    pub fn live(&mut self) -> Fault {
        self.draw(|_| true)
    }

    fn draw(&mut self, can_strike: impl Fn(&Family) -> bool) -> Fault {
        self.drawn += 1;
        self.now += SignedDuration::from_hours(self.random.random_range(4..60));
        let weight = |family: &Family| if can_strike(family) { family.weight } else { 0 };
        let family = SCENARIOS.families.choose_weighted(&mut self.random, weight);
        let family = family.expect("some family can strike");
        let is_ambiguous =
            family.look_alike.is_some() && self.random.random_bool(SCENARIOS.odds.ambiguous);
        let situation = Situation {
            service: Some(family.service.clone()),
            environment: self.environment(&family.service),
            ..Situation::new(self.symptoms(family, is_ambiguous))
        };
        let installation = &self.services[&*family.service];
        let done = installation.upgrades.iter().filter(|(_, after)| self.drawn > *after);
        let mut fault = Fault {
            page: Page { id: format!("INC-{}", self.drawn), at: self.now, situation },
            family,
            actions: installation.actions.clone(),
            replaced: done.filter_map(|(upgrade, _)| upgrade.replaces.as_ref()).collect(),
            is_ambiguous,
            is_flaky: self.random.random_bool(family.flaky),
            misjudged: Vec::new(),
            fix_in_words: "",
        };
        fault.misjudged = self.misjudged(&fault);
        fault.fix_in_words = self.in_words(fault.fix());
        fault
    }

    fn environment(&mut self, service: &str) -> Environment {
        let installation = self.services.get_mut(service).expect("a test checks every service");
        if self.random.random_bool(SCENARIOS.odds.config_change) {
            installation.config = self.random.random();
        }
        let version = |&(Upgrade { key, from, to, .. }, after): &(&Upgrade, usize)| {
            (key.clone(), if self.drawn > after { to.clone() } else { from.clone() })
        };
        let config = ("config".to_owned(), format!("{:04x}", installation.config));
        installation.upgrades.iter().map(version).chain([config]).collect()
    }

    fn symptoms(&mut self, family: &'static Family, is_ambiguous: bool) -> String {
        let shared = family.look_alike.as_ref().filter(|_| is_ambiguous);
        let symptom = self.pick(shared.map_or(&family.symptoms, |key| &SCENARIOS.look_alikes[key]));
        self.pick(&SCENARIOS.frames)
            .replace("{symptom}", symptom)
            .replace("{service}", &family.service)
            .replace("{n}", &self.random.random_range(2..10).to_string())
            .replace("{id}", &format!("{:04x}", self.random.random::<u16>()))
    }

    fn misjudged(&mut self, fault: &Fault) -> Vec<&'static str> {
        let odds = &SCENARIOS.odds;
        let errs = |action: &&str| {
            let is_sound = fault.passes_check(action);
            self.random.random_bool(if is_sound {
                odds.check_false_alarm
            } else {
                odds.check_misses
            })
        };
        fault.actions.iter().copied().filter(errs).collect()
    }

    /// People guess wrong, then find the fix, and try it again if it is flaky.
    fn guesses(&mut self, fault: &Fault) -> Vec<(&'static str, Outcome)> {
        let mut wrong = fault.actions.clone();
        wrong.retain(|action| *action != fault.fix());
        wrong.shuffle(&mut self.random);
        let guesses_again = |_: &_| self.random.random_bool(SCENARIOS.odds.wrong_guess);
        let tried = wrong.into_iter().take(MAX_WRONG_GUESSES).take_while(guesses_again);
        let tried = tried.chain([fault.fix()]).map(|action| (action, fault.outcome(action)));
        tried.chain(fault.is_flaky.then_some((fault.fix(), Outcome::Worked))).collect()
    }

    fn in_words(&mut self, action: &str) -> &'static str {
        self.pick(&SCENARIOS.actions[action])
    }

    fn pick(&mut self, texts: &'static [String]) -> &'static str {
        texts.choose(&mut self.random).map_or("", String::as_str)
    }
}
