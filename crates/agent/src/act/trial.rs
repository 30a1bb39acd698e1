//! One attempt from start to end: stored, run, probed, and given its outcome.

use precedent_core::{BankName, Cleared, Outcome, Reporter, Status};
use serde::Serialize;

use super::{Exit, Recovery, Service};
use crate::advise::Subject;
use crate::{Agent, Author, Error, Result};

/// An action that was run, and what came of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Trial {
    /// The id of the attempt in its incident.
    pub attempt: String,
    pub exit: Exit,
    pub outcome: Outcome,
    /// Why that is the outcome.
    pub account: String,
}

/// The open incident that attempts are recorded in, and by whom.
#[derive(Clone, Copy)]
pub(super) struct Logbook<'a> {
    pub agent: &'a Agent,
    pub bank: &'a BankName,
    pub author: &'a Author,
    pub incident: &'a str,
}

/// A service, and what its probe said just before an action.
#[derive(Clone, Copy)]
pub(super) struct Baseline<'a> {
    pub service: &'a dyn Service,
    pub was_healthy: bool,
}

impl Logbook<'_> {
    /// The attempt is stored before it runs, so that a crash leaves `unknown` rather than nothing.
    pub fn try_out(
        self,
        action: &Cleared,
        baseline: Option<Baseline<'_>>,
        run: impl FnOnce() -> Exit,
    ) -> Result<Trial> {
        let Self { agent, bank, author, incident } = self;
        let stored = agent.record(bank, author, incident, action.action(), Outcome::Unknown)?;
        let attempt = stored.attempts.last().map(|last| last.id.clone()).unwrap_or_default();
        let exit = run();
        let (outcome, account) = match baseline {
            _ if matches!(exit, Exit::NotStarted(_)) => (Outcome::Unknown, "nothing was changed"),
            Some(before) => judge(before.was_healthy, &exit, before.service.recovery()?),
            None => (Outcome::Unknown, "there is no probe to say what it did"),
        };
        let account = format!("The command {exit}; {account}.");
        let trial = Trial { attempt, exit, outcome, account };
        self.conclude(&trial)?;
        Ok(trial)
    }

    fn conclude(self, trial: &Trial) -> Result<()> {
        let Trial { outcome, account, .. } = trial;
        self.agent.revise(self.bank, self.author, self.incident, "verify", |incident| {
            // A person may have corrected or dismissed the attempt while it ran.
            let mut untouched = incident.attempts.iter_mut().filter(|attempt| !attempt.reviewed);
            if let Some(attempt) = untouched.find(|attempt| attempt.id == trial.attempt)
                && *outcome != Outcome::Unknown
            {
                (attempt.outcome, attempt.reported_by) = (*outcome, Reporter::Probe);
            }
            Ok(format!("{}: {outcome}. {account}", trial.attempt))
        })?;
        Ok(())
    }
}

/// A command that broke off was never a fair try. Calling that `failed` would let an expired login
/// put the right fix under DO NOT.
fn judge(was_healthy: bool, exit: &Exit, recovery: Recovery) -> (Outcome, &'static str) {
    match (was_healthy, recovery) {
        (true, Recovery::Lasting) => (Outcome::Unknown, "the service was healthy before it ran"),
        (true, _) => (Outcome::Worsened, "the service was healthy before it, and not after"),
        (false, Recovery::Lasting) => (Outcome::Worked, "the service recovered and stayed healthy"),
        (false, Recovery::Relapsed) => (Outcome::Helped, "the service recovered, then relapsed"),
        (false, Recovery::None) if exit.is_success() => {
            (Outcome::Failed, "the service is still unhealthy")
        }
        (false, Recovery::None) => {
            (Outcome::Unknown, "the service is still unhealthy, but this was no fair try")
        }
    }
}

impl Agent {
    /// The open incident to act in. An attempt is later judged by its incident's service and
    /// environment, so a stored incident gains what it lacks of today's.
    pub(super) fn take_up(
        &self,
        bank: &BankName,
        author: &Author,
        subject: &Subject,
    ) -> Result<String> {
        let (id, service, environment) = match subject {
            Subject::Situation(new) => return Ok(self.open(bank, author, new.clone())?.id),
            Subject::Incident { id, service, environment } => (id, service, environment),
        };
        let stored = self.incident(bank, id)?;
        if stored.status != Status::Open {
            return Err(Error::invalid("incident", format!("{id} is resolved; open a new one")));
        }
        let lacks_service = stored.service.is_none() && service.is_some();
        if lacks_service || environment.keys().any(|key| !stored.environment.contains_key(key)) {
            self.revise(bank, author, id, "fingerprint", |incident| {
                incident.service = incident.service.take().or_else(|| service.clone());
                for (key, value) in environment {
                    incident.environment.entry(key.clone()).or_insert_with(|| value.clone());
                }
                Ok(String::new())
            })?;
        }
        Ok(id.clone())
    }
}
