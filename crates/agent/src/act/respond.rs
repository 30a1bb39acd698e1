//! The loop: gate, choose, check, confirm, run, probe, record, and on to the next.

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};

use precedent_core::{BankName, Cleared, Finding, Outcome};
use serde::Serialize;

use super::trial::{Baseline, Logbook};
use super::{Candidate, Exit, Plan, Service, Trial};
use crate::advise::{Dossier, Subject};
use crate::model::ChosenBy;
use crate::{Agent, Author, Result};

/// Whoever follows a response, and answers for it when it is attended.
pub trait Operator {
    fn attendance(&self) -> Attendance;

    fn notice(&mut self, event: Event<'_>);

    /// Asked only when attended, about the candidate that was last proposed.
    fn confirm(&mut self) -> Reply;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attendance {
    Attended,
    Unattended,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Run,
    Skip,
    Stop,
}

#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    Began { incident: &'a str, plan: &'a Plan },
    Proposed { candidate: &'a Candidate, by: &'a ChosenBy },
    Checked(&'a Exit),
    Running,
    Stepped(&'a Step),
}

#[derive(Debug, Clone, Serialize)]
pub struct Response {
    /// Absent when the service was healthy, so that no incident was opened.
    pub incident: Option<String>,
    pub ending: Ending,
    pub steps: Vec<Step>,
    /// The warnings that kept other declared actions from running.
    pub vetoed: Vec<Finding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// An action worked.
    Recovered,
    /// The service was healthy before the next action ran, so none gets the credit.
    AlreadyHealthy,
    OutOfSteps,
    OutOfActions,
    /// A command was cut off, and may have left its work half done.
    Interrupted,
    Stopped,
}

impl Ending {
    pub fn is_healthy(self) -> bool {
        matches!(self, Self::Recovered | Self::AlreadyHealthy)
    }
}

/// An action that came up, and what became of it.
#[derive(Debug, Clone, Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub finding: Cleared,
    #[serde(flatten)]
    pub fate: Fate,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Ran(Trial),
    Skipped(Skip),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    NotOptedIn,
    NoCheck,
    TriedAlready,
    Risky,
    CheckFailed,
    Declined,
    NewWarning,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotOptedIn => "the playbook does not let it run unattended",
            Self::NoCheck => "it needs a check first, and the playbook declares none",
            Self::TriedAlready => "it was tried in this incident already",
            Self::Risky => "it has made things worse before, and little says that it would work",
            Self::CheckFailed => "its check did not pass",
            Self::Declined => "you declined it",
            Self::NewWarning => "a failure was recorded while it waited to run",
        })
    }
}

impl Agent {
    /// Runs at most `max_actions` of the service's actions, each at most once. An incident that is
    /// opened here is also resolved here, if the service recovers.
    pub fn respond(
        &self,
        bank: &BankName,
        author: &Author,
        subject: Subject,
        service: &dyn Service,
        operator: &mut dyn Operator,
        max_actions: usize,
    ) -> Result<Response> {
        let given = subject.incident_id().map(str::to_owned);
        if service.is_healthy()? {
            let ending = Ending::AlreadyHealthy;
            return Ok(Response { incident: given, ending, steps: Vec::new(), vetoed: Vec::new() });
        }
        let incident = self.take_up(bank, author, &subject)?;
        let mut responder = Responder {
            logbook: Logbook { agent: self, bank, author, incident: &incident },
            subject: if given.is_some() { subject } else { Subject::incident(&incident) },
            service,
            operator,
            steps: Vec::new(),
            vetoed: Vec::new(),
        };
        let ending = responder.work(max_actions)?;
        let Responder { steps, vetoed, .. } = responder;
        if given.is_none() && ending.is_healthy() {
            self.resolve(bank, author, &incident, None, None)?;
        }
        Ok(Response { incident: Some(incident), ending, steps, vetoed })
    }
}

struct Responder<'a> {
    logbook: Logbook<'a>,
    subject: Subject,
    service: &'a dyn Service,
    operator: &'a mut dyn Operator,
    steps: Vec<Step>,
    vetoed: Vec<Finding>,
}

impl Responder<'_> {
    fn work(&mut self, max_actions: usize) -> Result<Ending> {
        for _ in 0..max_actions {
            if let Break(ending) = self.run_one_action()? {
                return Ok(ending);
            }
        }
        Ok(Ending::OutOfSteps)
    }

    /// Plans afresh, because the last action's outcome is evidence too.
    fn run_one_action(&mut self) -> Result<ControlFlow<Ending>> {
        let dossier = self.dossier()?;
        let Logbook { agent, bank, incident, .. } = self.logbook;
        let plan = agent.plan_from(bank, &dossier, self.service)?;
        if self.steps.is_empty() {
            self.operator.notice(Event::Began { incident, plan: &plan });
        }
        self.vetoed = plan.vetoed.into_iter().filter(|warning| self.is_new(warning)).collect();
        let mut waiting = self.runnable(plan.candidates);
        while let Some((candidate, by)) = agent.take_next(&dossier, &mut waiting) {
            self.operator.notice(Event::Proposed { candidate: &candidate, by: &by });
            match self.objection(&candidate)? {
                Break(ending) => return Ok(Break(ending)),
                Continue(Some(skip)) => self.note(&candidate, Fate::Skipped(skip)),
                Continue(None) => return self.run(&candidate),
            }
        }
        Ok(Break(Ending::OutOfActions))
    }

    fn dossier(&self) -> Result<Dossier> {
        self.logbook.agent.dossier(self.logbook.bank, self.subject.clone())
    }

    fn is_new(&self, finding: &Finding) -> bool {
        self.steps.iter().all(|step| step.finding.action() != finding.action())
    }

    fn runnable(&mut self, candidates: Vec<Candidate>) -> Vec<Candidate> {
        let is_unattended = self.operator.attendance() == Attendance::Unattended;
        let mut runnable = Vec::new();
        for candidate in candidates {
            match candidate.needs_person() {
                _ if !self.is_new(candidate.finding()) => {}
                Some(skip) if is_unattended => self.note(&candidate, Fate::Skipped(skip)),
                _ => runnable.push(candidate),
            }
        }
        runnable
    }

    fn objection(&mut self, candidate: &Candidate) -> Result<ControlFlow<Ending, Option<Skip>>> {
        if !self.passes_check(candidate) {
            return Ok(Continue(Some(Skip::CheckFailed)));
        }
        if self.operator.attendance() == Attendance::Unattended {
            return Ok(Continue(None));
        }
        Ok(match self.operator.confirm() {
            Reply::Run => Continue(self.is_vetoed_now(candidate)?.then_some(Skip::NewWarning)),
            Reply::Skip => Continue(Some(Skip::Declined)),
            Reply::Stop => Break(Ending::Stopped),
        })
    }

    fn passes_check(&mut self, candidate: &Candidate) -> bool {
        let checked = candidate.needs_check().then(|| self.service.check(candidate)).flatten();
        checked.is_none_or(|exit| {
            self.operator.notice(Event::Checked(&exit));
            exit.is_success()
        })
    }

    /// A question can wait for minutes, while a colleague tries the same thing.
    fn is_vetoed_now(&self, candidate: &Candidate) -> Result<bool> {
        let remedy = candidate.remedy().clone();
        self.logbook.agent.weigh(&self.dossier()?, |case| Candidate::judge(case, remedy).is_err())
    }

    fn run(&mut self, candidate: &Candidate) -> Result<ControlFlow<Ending>> {
        let service = self.service;
        if service.is_healthy()? {
            return Ok(Break(Ending::AlreadyHealthy));
        }
        self.operator.notice(Event::Running);
        let baseline = Some(Baseline { service, was_healthy: false });
        let apply = || service.apply(candidate);
        let trial = self.logbook.try_out(candidate.finding(), baseline, apply)?;
        let next = match (trial.outcome, &trial.exit) {
            (Outcome::Worked, _) => Break(Ending::Recovered),
            (_, Exit::TimedOut | Exit::Killed) => Break(Ending::Interrupted),
            _ => Continue(()),
        };
        self.note(candidate, Fate::Ran(trial));
        Ok(next)
    }

    fn note(&mut self, candidate: &Candidate, fate: Fate) {
        let step = Step { finding: candidate.finding().clone(), fate };
        self.operator.notice(Event::Stepped(&step));
        self.steps.push(step);
    }
}
