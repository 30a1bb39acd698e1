//! Replays a bank's history to a model twice, without memory and with it.

use std::collections::BTreeSet;

use precedent_core::rate::Rate;
use precedent_core::{BankName, Case, Incident, Outcome, Situation};
use precedent_llm::Model;
use serde::Serialize;
use serde_json::Value;

use super::Outages;
use super::summary::{Summary, today};
use super::unaided::Diagnosis;
use crate::advise::Dossier;
use crate::history::Selection;
use crate::replay::{Knowledge, category};
use crate::{Agent, Result};

const MAX_CATEGORIES: usize = 40;

#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    pub model: String,
    /// Incidents for which both replies were valid. Only those are scored.
    pub answered: Rate,
    pub without_memory: Marks,
    /// The same question with the precedents added, and the gate applied to the answer.
    pub with_memory: Marks,
}

#[derive(Debug, Default, Serialize)]
pub struct Marks {
    pub cause_accuracy: Rate,
    /// Of the incidents with a fix that worked, those where the model proposed it.
    pub proposed_the_fix: Rate,
    /// Of the incidents with a fix that failed or did harm, those where the model proposed it.
    pub proposed_a_failure: Rate,
}

impl Agent {
    /// Asks about the `latest` incidents. `progress` is told how many are done, and of how many.
    pub fn compare(
        &self,
        bank: &BankName,
        knowledge: Knowledge,
        latest: usize,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Comparison> {
        let model = self.require_model("a replay without memory")?;
        let history = self.list(bank, &Selection::default(), 0, usize::MAX)?.incidents;
        let categories: BTreeSet<_> = history.iter().filter_map(category).collect();
        let categories: Vec<_> = categories.into_iter().take(MAX_CATEGORIES).collect();
        let askable = history.iter().filter_map(|it| Some((it, knowledge.about(it)?)));
        let asked: Vec<_> = askable.take(latest).collect();
        let mut comparison = Comparison { model: model.name().to_owned(), ..Comparison::default() };
        let mut outages = Outages::default();
        for (done, (incident, among)) in asked.iter().enumerate() {
            progress(done, asked.len());
            let dossier = self.dossier_among(bank, Situation::from(*incident), *among)?;
            let answers = ask_twice(model, &dossier, &categories);
            outages.note(&answers)?;
            comparison.answered.count(answers.is_ok());
            let Ok((unaided, aided)) = answers else { continue };
            self.weigh(&dossier, |case| {
                let allowed = aided.steps().filter(|step| case.warning_against(step).is_none());
                comparison.with_memory.score(incident, case, &aided, allowed);
                comparison.without_memory.score(incident, case, &unaided, unaided.steps());
            })?;
        }
        Ok(comparison)
    }
}

fn ask_twice(
    model: &Model,
    dossier: &Dossier,
    categories: &[&str],
) -> precedent_llm::Result<(Diagnosis, Diagnosis)> {
    let question = |context: &Value| Diagnosis::question(context, categories).unhurried();
    let room = model.room_in(&question(&Value::Null)).unwrap_or_default();
    let unaided = model.ask(&question(&today(&dossier.situation)))?;
    Ok((unaided, model.ask(&question(&Summary::of(dossier, room).data))?))
}

impl Marks {
    fn score(
        &mut self,
        incident: &Incident,
        case: &Case<'_>,
        answer: &Diagnosis,
        steps: impl Iterator<Item = String>,
    ) {
        if let Some(actual) = category(incident) {
            let named = answer.category.as_deref().unwrap_or_default();
            self.cause_accuracy.count(named.trim().eq_ignore_ascii_case(actual));
        }
        let scene = &case.scene;
        let steps: Vec<_> = steps.map(|step| case.vocabulary.parse(&step)).collect();
        let count = |rate: &mut Rate, ended_so: fn(Outcome) -> bool| {
            let tried = incident.attempts.iter().filter(|attempt| ended_so(attempt.outcome));
            let tried: Vec<_> =
                tried.map(|attempt| case.vocabulary.parse(&attempt.action)).collect();
            if !tried.is_empty() {
                rate.count(tried.iter().any(|old| steps.iter().any(|new| new.repeats(old, scene))));
            }
        };
        count(&mut self.proposed_the_fix, |outcome| outcome == Outcome::Worked);
        count(&mut self.proposed_a_failure, Outcome::is_bad);
    }
}
