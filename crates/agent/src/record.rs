//! A live incident: opening it, recording what was tried, overriding a warning, resolving it.

use jiff::{SignedDuration, Span, SpanRelativeTo};
use precedent_core::{
    Attempt, BankName, Field, Incident, Outcome, Override, Situation, Status, Verdict,
};
use precedent_memory::Absorbed;

use crate::advise::{Subject, understand};
use crate::correct::set_cause;
use crate::error::require_field;
use crate::{Agent, Author, Error, Result};

/// A warning that is wrong for longer than this should be corrected, not overridden.
const LONGEST_OVERRIDE: SignedDuration = SignedDuration::from_hours(24 * 30);

/// Reads a length of time, such as 30m, 4h or 2d.
pub fn duration(text: &str) -> Result<SignedDuration, jiff::Error> {
    text.parse::<Span>()?.to_duration(SpanRelativeTo::days_are_24_hours())
}

impl Agent {
    pub fn open(&self, bank: &BankName, author: &Author, situation: Situation) -> Result<Incident> {
        let Situation { symptoms, service, severity, environment } = understand(situation)?;
        let incident = Incident {
            id: format!("inc-{}", hex::encode(rand::random::<[u8; 3]>())),
            started_at: Some(self.now()),
            service,
            severity,
            symptoms: Some(symptoms),
            environment,
            status: Status::Open,
            edited: [Field::StartedAt, Field::Symptoms].into(),
            ..Incident::default()
        };
        let describe = |absorbed: &Absorbed| Some(self.log_line(author, "open", absorbed.id(), ""));
        let stored =
            self.memory.absorb(&self.memory.bank_or_create(bank)?, &[incident], describe)?;
        self.incident(bank, stored.first().and_then(Absorbed::id).unwrap_or_default())
    }

    /// Adds an attempt, which is the last of the incident that is returned.
    pub fn record(
        &self,
        bank: &BankName,
        author: &Author,
        id: &str,
        action: &str,
        outcome: Outcome,
    ) -> Result<Incident> {
        require_field("action", action)?;
        self.revise(bank, author, id, "record", |incident| {
            incident.attempts.push(Attempt {
                // What is added to a closed incident happened then, not now.
                at: (incident.status == Status::Open).then(|| self.now()),
                reported_by: author.kind,
                author: Some(author.name.clone()),
                ..Attempt::new(action, outcome)
            });
            Ok(format!("{action}: {outcome}"))
        })
    }

    /// Records an outcome unless it is already the confirmed last word on that action. Everybody
    /// who sees a fix work may say so, and it still worked only once.
    pub fn record_once(
        &self,
        bank: &BankName,
        author: &Author,
        id: &str,
        action: &str,
        outcome: Outcome,
    ) -> Result<()> {
        let attempts = self.incident(bank, id)?.attempts;
        let last_word = attempts.iter().rfind(|attempt| attempt.action == action);
        if !last_word.is_some_and(|last| last.outcome == outcome && last.is_confirmed()) {
            self.record(bank, author, id, action, outcome)?;
        }
        Ok(())
    }

    pub fn resolve(
        &self,
        bank: &BankName,
        author: &Author,
        id: &str,
        cause: Option<&str>,
        category: Option<&str>,
    ) -> Result<Incident> {
        self.revise(bank, author, id, "resolve", |incident| {
            if incident.status == Status::Open {
                (incident.status, incident.resolved_at) = (Status::Resolved, Some(self.now()));
            }
            incident.edited.insert(Field::Status);
            if let Some(cause) = cause {
                require_field("cause", cause)?;
                set_cause(incident, cause);
                incident.edited.insert(Field::RootCause);
            }
            if let Some(category) = category {
                require_field("category", category)?;
                incident.category = Some(category.to_owned());
                incident.edited.insert(Field::Category);
            }
            Ok(cause.unwrap_or_default().to_owned())
        })
    }

    /// Turns the warning against `action` into `inspect`, in this incident and for `duration`.
    pub fn override_warning(
        &self,
        bank: &BankName,
        author: &Author,
        id: &str,
        action: &str,
        reason: &str,
        duration: SignedDuration,
    ) -> Result<Incident> {
        author.must_be_a_person("override a warning")?;
        require_field("reason", reason)?;
        if !duration.is_positive() || duration > LONGEST_OVERRIDE {
            return Err(Error::invalid("expiry", "it must be in the next 30 days"));
        }
        let finding = self.check(bank, Subject::incident(id), action)?;
        if finding.verdict() != Verdict::Avoid && !finding.is_overridden() {
            return Err(Error::invalid("action", "there is no warning against it"));
        }
        self.revise(bank, author, id, "override", |incident| {
            let at = self.now();
            let expires_at = at + duration;
            incident.overrides.push(Override {
                action: action.to_owned(),
                reason: reason.to_owned(),
                author: author.name.clone(),
                at,
                expires_at,
            });
            Ok(format!("{action}, until {expires_at:.0}: {reason}"))
        })
    }
}
