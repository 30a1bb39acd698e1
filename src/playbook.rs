//! Finds the playbook, and fills in the environment from it.
//!
//! A playbook runs commands, so the current folder is never searched: entering a cloned repository
//! must not be enough to run its author's code.

use std::path::{self, Path};

use anyhow::{Context as _, Result};
use precedent_agent::act::Service;
use precedent_agent::advise::Subject;
use precedent_agent::playbook::{DeclaredService, Playbook};
use precedent_core::Environment;

use crate::context::Context;
use crate::render;
use crate::settings::{read_config, without_source_line};

const DEFAULT_NAME: &str = "playbook.toml";

#[derive(clap::Args)]
pub struct PlaybookFlag {
    /// Your services' actions, probes and environments [default: playbook.toml in your config
    /// folder]
    #[arg(long, value_name = "FILE", env = "PRECEDENT_PLAYBOOK")]
    playbook: Option<String>,
}

impl PlaybookFlag {
    pub fn load(&self, context: &Context) -> Result<Option<Playbook>> {
        match self.playbook.as_deref().filter(|path| !path.is_empty()) {
            Some(path) => {
                read(Path::new(path))?.map(Some).with_context(|| format!("there is no file {path}"))
            }
            None => read(&context.config_dir.join(DEFAULT_NAME)),
        }
    }

    pub fn require(&self, context: &Context) -> Result<Playbook> {
        self.load(context)?.with_context(|| {
            let default = context.config_dir.join(DEFAULT_NAME);
            format!("there is no playbook; pass --playbook, or write {}", default.display())
        })
    }
}

fn read(path: &Path) -> Result<Option<Playbook>> {
    let file = path::absolute(path)?;
    read_config(path, |text| {
        let folder = file.parent().unwrap_or(&file);
        Playbook::parse(text, folder).map_err(|error| without_source_line(&error, text))
    })
}

/// The subject's service, whose environment the subject then has.
pub fn locate<'p>(
    context: &Context,
    playbook: &'p Playbook,
    subject: &mut Subject,
) -> Result<DeclaredService<'p>> {
    let service = playbook.service(context.agent.service_of(&context.bank, subject)?.as_deref())?;
    fill_in_subject(service, subject);
    Ok(service)
}

/// As [`locate`], for commands that also work on a service that no playbook declares.
pub fn locate_if_declared<'p>(
    context: &Context,
    playbook: Option<&'p Playbook>,
    subject: &mut Subject,
) -> Result<Option<DeclaredService<'p>>> {
    let name = context.agent.service_of(&context.bank, subject)?;
    Ok(declared(playbook, name.as_deref()).inspect(|service| fill_in_subject(*service, subject)))
}

pub fn declared<'p>(
    playbook: Option<&'p Playbook>,
    name: Option<&str>,
) -> Option<DeclaredService<'p>> {
    let explain = |why: &_| render::note(&format!("The environment was not read ({why})."));
    playbook?.service(name).inspect_err(explain).ok()
}

fn fill_in_subject(service: DeclaredService<'_>, subject: &mut Subject) {
    let (name, environment) = subject.surroundings();
    fill_in(service, name, environment);
}

/// Adds what can be read from the service itself. What a person stated stays.
pub fn fill_in(service: DeclaredService<'_>, name: &mut Option<String>, stated: &mut Environment) {
    name.get_or_insert_with(|| service.name().to_owned());
    let fingerprint = service.fingerprint();
    for (key, cause) in fingerprint.unread {
        render::note(&format!("Could not read {key} of {}: {cause}", service.name()));
    }
    for (key, value) in fingerprint.environment {
        if !stated.keys().any(|known| known.eq_ignore_ascii_case(&key)) {
            stated.insert(key, value);
        }
    }
}
