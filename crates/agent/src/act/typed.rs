//! A command that a person typed: check it, run it, record it.

use std::time::Duration;

use precedent_core::{BankName, Finding};
use serde::Serialize;

use super::trial::{Baseline, Logbook};
use super::{Attendance, Candidate, Event, Exit, Operator, Remedy, Reply, Service, Skip, Trial};
use crate::advise::Subject;
use crate::error::require_field;
use crate::model::ChosenBy;
use crate::process::{CommandLine, Streams};
use crate::{Agent, Author, Result};

pub struct TypedCommand {
    pub line: CommandLine,
    pub timeout: Duration,
    pub streams: Streams,
}

/// What became of a typed command.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Typed {
    /// The gate warns against it.
    Refused,
    Skipped(Skip),
    /// It only looks, so it ran and is no attempt.
    Looked(Exit),
    Ran(Trial),
}

impl Agent {
    /// Without a `service` there is no probe, and the outcome stays `unknown`. Only a command that
    /// needs inspecting is put to the operator.
    pub fn run_typed(
        &self,
        bank: &BankName,
        author: &Author,
        subject: Subject,
        command: &TypedCommand,
        service: Option<&dyn Service>,
        operator: &mut dyn Operator,
    ) -> Result<(Finding, Typed)> {
        let wording = command.line.wording();
        require_field("command", &wording)?;
        let incident = self.take_up(bank, author, &subject)?;
        let remedy = as_remedy(&wording, service);
        let judged = self.weigh(&self.dossier(bank, subject)?, |c| Candidate::judge(c, remedy))?;
        let candidate = match judged {
            Ok(candidate) => candidate,
            Err(warning) => return Ok((*warning, Typed::Refused)),
        };
        operator.notice(Event::Proposed { candidate: &candidate, by: &ChosenBy::Rules });
        let run = || command.line.run(None, command.timeout, command.streams);
        let typed = if self.vocabulary().parse_script(&wording).action.is_read_only() {
            Typed::Looked(run())
        } else if let Some(skip) = objection(&candidate, service, operator) {
            Typed::Skipped(skip)
        } else {
            let probe = |service| Service::is_healthy(service).map(|is| (service, is));
            let baseline = service.map(probe).transpose()?;
            let baseline = baseline.map(|(service, was_healthy)| Baseline { service, was_healthy });
            let logbook = Logbook { agent: self, bank, author, incident: &incident };
            Typed::Ran(logbook.try_out(candidate.finding(), baseline, run)?)
        };
        Ok((Finding::clone(candidate.finding()), typed))
    }
}

/// A command that the playbook declares goes by its name there, and has its check.
fn as_remedy(wording: &str, service: Option<&dyn Service>) -> Remedy {
    let mut declared = service.into_iter().flat_map(Service::remedies);
    declared.find(|remedy| remedy.command.as_deref() == Some(wording)).unwrap_or_else(|| Remedy {
        name: wording.to_owned(),
        command: Some(wording.to_owned()),
        has_check: false,
        unattended: false,
    })
}

fn objection(
    candidate: &Candidate,
    service: Option<&dyn Service>,
    operator: &mut dyn Operator,
) -> Option<Skip> {
    if !candidate.needs_check() {
        return None;
    }
    let checked = service.and_then(|service| service.check(candidate));
    if let Some(exit) = &checked {
        operator.notice(Event::Checked(exit));
    }
    match (checked, operator.attendance()) {
        (Some(exit), _) => (!exit.is_success()).then_some(Skip::CheckFailed),
        (None, Attendance::Unattended) => Some(Skip::NoCheck),
        (None, Attendance::Attended) => {
            (operator.confirm() != Reply::Run).then_some(Skip::Declined)
        }
    }
}
