//! A playbook's service, acted on through its declared commands.

use std::path::Path;
use std::time::Duration;

use super::probe::Probe;
use super::{Action, Declaration, Fingerprint, Interval};
use crate::act::{Candidate, Exit, Recovery, Remedy, Service};
use crate::process::{CommandLine, Streams};
use crate::{Error, Result};

const ACTION_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Debug, Clone, Copy)]
pub struct DeclaredService<'a> {
    name: &'a str,
    declaration: &'a Declaration,
    folder: &'a Path,
}

impl<'a> DeclaredService<'a> {
    pub(super) fn new(name: &'a str, declaration: &'a Declaration, folder: &'a Path) -> Self {
        Self { name, declaration, folder }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::read(&self.declaration.environment, self.folder)
    }

    pub fn has_probe(&self) -> bool {
        self.declaration.probe.is_some()
    }

    fn probe(&self) -> Result<&Probe> {
        let missing = || Error::invalid("probe", format!("the playbook gives {} none", self.name));
        self.declaration.probe.as_ref().ok_or_else(missing)
    }

    fn action(&self, candidate: &Candidate) -> Option<&Action> {
        self.declaration.actions.0.iter().find(|action| action.name == candidate.remedy().name)
    }

    fn run(&self, command: &CommandLine, of: &Action) -> Exit {
        command.run(Some(self.folder), Interval::or(of.timeout, ACTION_TIMEOUT), Streams::Narrated)
    }
}

impl Service for DeclaredService<'_> {
    fn name(&self) -> &str {
        self.name
    }

    fn remedies(&self) -> Vec<Remedy> {
        let remedy = |action: &Action| Remedy {
            name: action.name.clone(),
            command: Some(action.command.wording()),
            has_check: action.check.is_some(),
            unattended: action.unattended,
        };
        self.declaration.actions.0.iter().map(remedy).collect()
    }

    fn is_healthy(&self) -> Result<bool> {
        self.probe()?.is_healthy(self.folder)
    }

    fn check(&self, candidate: &Candidate) -> Option<Exit> {
        let action = self.action(candidate)?;
        Some(self.run(action.check.as_ref()?, action))
    }

    fn apply(&self, candidate: &Candidate) -> Exit {
        match self.action(candidate) {
            Some(action) => self.run(&action.command, action),
            None => Exit::NotStarted(format!("{} does not declare it", self.name)),
        }
    }

    fn recovery(&self) -> Result<Recovery> {
        self.probe()?.recovery(self.folder)
    }
}
