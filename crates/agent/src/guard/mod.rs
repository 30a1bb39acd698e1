//! Checks a command against the open incidents, at the moment before it runs.

mod impersonation;

use jiff::{SignedDuration, Timestamp};
use precedent_core::brief::Step;
use precedent_core::sanitize::clean;
use precedent_core::{BankName, Case, Finding, Incident, Reporter, Status, Verdict};
use precedent_memory::store::incidents;
use serde::Serialize;

use crate::advise::Subject;
use crate::error::require_field;
use crate::history::Selection;
use crate::{Agent, Result};

const ABANDONED_AFTER: SignedDuration = SignedDuration::from_hours(30 * 24);

/// What should become of a command, from the mildest to the strictest. Each carries its reason.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "decision", content = "reason", rename_all = "lowercase")]
pub enum Decision {
    Pass,
    /// It may run, but there is something to know.
    Warn(String),
    /// It may be a mistake, on evidence that is too weak to forbid it.
    Ask(String),
    Block(String),
}

/// The gate's finding on an action, in one open incident.
#[derive(Debug, Clone)]
pub struct Objection {
    pub incident: Incident,
    pub finding: Finding,
    /// What that incident's brief advises.
    pub alternative: Option<Step>,
}

impl Agent {
    /// `typist` is who means to run it. The model is loaded only if the evidence has to be weighed.
    pub fn guard(&self, bank: &BankName, typist: Reporter, command: &str) -> Result<Decision> {
        let open = self.open_incidents(bank)?;
        let Some(newest) = open.first().map(|incident| incident.id.clone()) else {
            return Ok(Decision::Pass);
        };
        let script = self.vocabulary().parse_script(command);
        if script.action.is_read_only() {
            return Ok(Decision::Pass);
        }
        if typist != Reporter::Person
            && let Some(deed) = impersonation::deed_of_a_person(command)
        {
            return Ok(Decision::Block(format!(
                "`precedent {deed}` acts in a person's name, and {newest} is open. Ask a person to \
                 run it. To report what you tried, use Precedent's MCP tool `record`."
            )));
        }
        let read = clean(script.action.text());
        let objection = self.strictest(bank, open, |case| case.check_script(&read))?;
        let unread = (!script.is_whole)
            .then(|| Decision::Ask(format!("{newest} is open, and this is too long to check.")));
        Ok(objection.map(|objection| objection.decision()).max(unread).unwrap_or(Decision::Pass))
    }

    /// The strictest finding on `action` among the open incidents. `None` if none is open.
    pub fn check_open(&self, bank: &BankName, action: &str) -> Result<Option<Objection>> {
        require_field("action", action)?;
        let action = clean(action);
        self.strictest(bank, self.open_incidents(bank)?, |case| case.check(&action))
    }

    fn open_incidents(&self, bank: &BankName) -> Result<Vec<Incident>> {
        let selection = Selection { status: Some(Status::Open), ..Selection::default() };
        let mut open =
            self.read(bank, |db, bank| incidents::list(db, bank, &selection, 0, usize::MAX))?;
        open.retain(|incident| is_being_worked_on(incident, self.now()));
        Ok(open)
    }

    fn strictest(
        &self,
        bank: &BankName,
        open: Vec<Incident>,
        check: impl Fn(&Case<'_>) -> Finding,
    ) -> Result<Option<Objection>> {
        let mut strictest: Option<Objection> = None;
        for incident in open {
            let dossier = self.dossier(bank, Subject::incident(&incident.id))?;
            let finding = self.weigh(&dossier, &check)?;
            let weight = Weight::of(&finding);
            if strictest.as_ref().is_none_or(|known| Weight::of(&known.finding) < weight) {
                let advice = || self.weigh(&dossier, |case| case.brief().next);
                let alternative = if weight >= Weight::Suspected { advice()? } else { None };
                strictest = Some(Objection { incident, finding, alternative });
            }
            if weight == Weight::Proven {
                break;
            }
        }
        Ok(strictest)
    }
}

/// A tracker's export is full of tickets that nobody closed, and none must block today's work.
fn is_being_worked_on(open: &Incident, now: Timestamp) -> bool {
    let is_recent = open.started_at.is_none_or(|start| now.duration_since(start) < ABANDONED_AFTER);
    let has_own_attempt = open.attempts.iter().any(|attempt| attempt.author.is_some());
    !open.borrowed && (is_recent || has_own_attempt || open.was_opened_live())
}

/// How much a finding weighs against an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    NoEvidence,
    Worked,
    Doubtful,
    /// It failed at another organisation, or by an account that nobody has confirmed.
    Suspected,
    /// The team's own confirmed failure.
    Proven,
}

impl Weight {
    fn of(finding: &Finding) -> Self {
        let decisive = finding.evidence().first();
        match finding.verdict() {
            Verdict::Unknown => Self::NoEvidence,
            Verdict::Use => Self::Worked,
            Verdict::Inspect => Self::Doubtful,
            Verdict::Avoid if decisive.is_some_and(|e| e.confirmed && !e.borrowed) => Self::Proven,
            Verdict::Avoid => Self::Suspected,
        }
    }
}

impl Objection {
    fn decision(&self) -> Decision {
        match Weight::of(&self.finding) {
            Weight::NoEvidence | Weight::Worked => Decision::Pass,
            Weight::Doubtful => Decision::Warn(self.explanation()),
            Weight::Suspected => Decision::Ask(self.explanation()),
            Weight::Proven => Decision::Block(format!(
                "{}\nA person who knows better can run: precedent override {} ACTION --reason TEXT",
                self.explanation(),
                self.incident.id
            )),
        }
    }

    fn explanation(&self) -> String {
        let Self { incident, finding, alternative } = self;
        let mut lines = vec![format!("{} is open: {}", incident.id, incident.headline())];
        lines.extend(finding.evidence().first().map(|e| format!("This repeats: {}", e.action)));
        lines.push(finding.reason().to_owned());
        lines.extend(alternative.as_ref().map(|step| {
            let lead = if step.is_check_first() { "Instead, consider" } else { "Instead" };
            format!("{lead}: {} ({})", step.action(), step.reason().trim_end_matches('.'))
        }));
        // What was recorded may have line breaks, and must not pass for a line of the guard's own.
        let single = |line: &String| line.replace(char::is_control, " ");
        lines.iter().map(single).collect::<Vec<_>>().join("\n")
    }
}
