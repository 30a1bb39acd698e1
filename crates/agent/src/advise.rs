//! Asking memory: the brief, a verdict on one action, and a plain search. Nothing is stored.

use std::cell::OnceCell;

use precedent_core::action::Scene;
use precedent_core::brief::Hit;
use precedent_core::differential::Differential;
use precedent_core::{
    BankName, Brief, Case, Environment, Finding, Incident, Recollection, Situation,
};
use precedent_memory::{Among, Embedder, Topic};

use crate::error::{require_field, require_text};
use crate::{Agent, Result};

/// A longer text that is no log is matched by its start.
const MAX_QUERY_BYTES: usize = 64 * 1024;

/// What advice is wanted for.
#[derive(Debug, Clone)]
pub enum Subject {
    Situation(Situation),
    /// A stored incident. What is known today takes the place of what it recorded.
    Incident {
        id: String,
        service: Option<String>,
        environment: Environment,
    },
}

impl Subject {
    pub fn incident(id: impl Into<String>) -> Self {
        Self::Incident { id: id.into(), service: None, environment: Environment::new() }
    }

    pub fn incident_id(&self) -> Option<&str> {
        match self {
            Self::Situation(_) => None,
            Self::Incident { id, .. } => Some(id),
        }
    }

    /// The service and environment that are stated for today.
    pub fn surroundings(&mut self) -> (&mut Option<String>, &mut Environment) {
        let (Self::Situation(Situation { service, environment, .. })
        | Self::Incident { service, environment, .. }) = self;
        (service, environment)
    }
}

/// A situation with all that memory recalled for it, ready for any number of verdicts.
#[derive(Debug, Clone)]
pub struct Dossier {
    pub situation: Situation,
    pub incident: Option<Incident>,
    pub recollection: Recollection,
}

impl Agent {
    pub fn ask(&self, bank: &BankName, subject: Subject) -> Result<Brief> {
        self.weigh(&self.dossier(bank, subject)?, |case| case.brief())
    }

    pub fn check(&self, bank: &BankName, subject: Subject, action: &str) -> Result<Finding> {
        require_field("action", action)?;
        let action = precedent_core::sanitize::clean(action);
        self.weigh(&self.dossier(bank, subject)?, |case| case.check(&action))
    }

    /// The nearest incidents, with no threshold.
    pub fn search(&self, bank: &BankName, text: &str, limit: usize) -> Result<Vec<Hit>> {
        let situation = as_query(understand(Situation::new(text))?);
        let Some(bank) = self.memory.bank(bank)? else { return Ok(Vec::new()) };
        Ok(self.memory.rank(&bank, &situation, limit)?.iter().map(Hit::from).collect())
    }

    pub fn service_of(&self, bank: &BankName, subject: &Subject) -> Result<Option<String>> {
        Ok(match subject {
            Subject::Incident { id, service: None, .. } => self.incident(bank, id)?.service,
            Subject::Situation(Situation { service, .. }) | Subject::Incident { service, .. } => {
                service.clone()
            }
        })
    }

    pub fn dossier(&self, bank: &BankName, subject: Subject) -> Result<Dossier> {
        match subject {
            Subject::Situation(situation) => self.dossier_among(bank, situation, Among::All),
            Subject::Incident { id, service, environment } => {
                let incident = self.incident(bank, &id)?;
                let mut situation = Situation::from(&incident);
                situation.service = service.or(situation.service);
                situation.environment.extend(environment);
                let dossier = self.dossier_among(bank, situation, Among::AllBut(&id))?;
                Ok(Dossier { incident: Some(incident), ..dossier })
            }
        }
    }

    pub(crate) fn dossier_among(
        &self,
        bank: &BankName,
        situation: Situation,
        among: Among<'_>,
    ) -> Result<Dossier> {
        let situation = as_query(understand(situation)?);
        let recollection = match self.memory.bank(bank)? {
            Some(bank) => self.memory.recollect(&bank, &situation, among)?,
            None => Recollection::default(),
        };
        let mut dossier = Dossier { situation, incident: None, recollection };
        let other_failures = |case: &Case<'_>| Some(Differential::of(case)?.ruled_out());
        if let Some(ids) = self.weigh(&dossier, other_failures)? {
            dossier.recollection.set_aside(&ids);
        }
        Ok(dossier)
    }

    /// Puts a dossier before the gate. If embedding fails, so does the answer: a missed likeness
    /// would pass for approval.
    pub fn weigh<T>(&self, dossier: &Dossier, question: impl FnOnce(&Case<'_>) -> T) -> Result<T> {
        let failure = OnceCell::new();
        let closeness = |a: &str, b: &str| {
            let embed = |action| self.phrases.embed(action, Topic::Action);
            let cosine = || Ok(embed(a)?.cosine(&embed(b)?));
            cosine().unwrap_or_else(|error: precedent_memory::Error| {
                failure.get_or_init(|| error);
                0.0
            })
        };
        let answer = question(&Case {
            situation: &dossier.situation,
            incident: dossier.incident.as_ref(),
            recollection: &dossier.recollection,
            vocabulary: self.vocabulary(),
            scene: Scene::of(&dossier.situation, &closeness),
            now: self.now(),
        });
        failure.into_inner().map_or(Ok(answer), |error| Err(error.into()))
    }
}

/// Secrets go first, since condensing a log could cut one into pieces that no rule knows.
pub(crate) fn understand(mut situation: Situation) -> Result<Situation> {
    require_text("symptoms", &situation.symptoms)?;
    situation.sanitize();
    situation.symptoms = precedent_ingest::condense(&situation.symptoms).into_owned();
    Ok(situation)
}

fn as_query(mut situation: Situation) -> Situation {
    situation.symptoms.truncate(situation.symptoms.floor_char_boundary(MAX_QUERY_BYTES));
    situation
}
