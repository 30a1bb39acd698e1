//! The policies that the product is measured against. None has a gate or runs a check, and none
//! repeats an action within an incident.

use std::collections::HashMap;
use std::sync::Arc;

use precedent_agent::Result;
use precedent_agent::act::Recovery;
use precedent_agent::advise::Subject;
use precedent_core::gate::Evidence;
use precedent_core::{Attempt, Incident, Outcome, Precedent, Situation};
use precedent_llm::{Menu, Model};
use precedent_memory::{Embedder, Topic};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use super::{Account, MAX_ACTIONS, Notebook, Outage, Page, Policy};

/// As many past incidents as the product shows a language model.
const NEAREST: usize = 5;

const INSTRUCTIONS: &str = "You are a senior on-call engineer. From the context, choose the option \
    that is most likely to end today's incident. Give its number as `choice`, and one short \
    sentence as `reason`.";

/// Pays no heed to the symptoms.
pub enum Habit {
    Random(Xoshiro256PlusPlus),
    /// This action first wherever a playbook has it, and then the playbook's order.
    Always(&'static str),
}

impl Policy for Habit {
    fn respond(&mut self, _: &Page, outage: &dyn Outage) -> Result<Account> {
        let mut order = names(outage);
        match self {
            Self::Random(random) => order.shuffle(random),
            Self::Always(favourite) => order.sort_by_key(|name| name != favourite),
        }
        Ok(work_through(order, outage, None, Value::Null)?.0)
    }
}

/// Has no memory. Without a language model, it tries the actions whose names sound most like the
/// symptoms.
pub struct Unaided {
    pub embedder: Arc<dyn Embedder>,
    pub model: Option<Model>,
}

impl Policy for Unaided {
    fn respond(&mut self, page: &Page, outage: &dyn Outage) -> Result<Account> {
        let embed = |text: &str| self.embedder.embed(text, Topic::General);
        let symptoms = embed(&page.situation.symptoms)?;
        let likeness = |name: &str| Ok(embed(name)?.cosine(&symptoms));
        let order = best_first(names(outage), likeness)?;
        let context = json!({ "today": page.situation });
        Ok(work_through(order, outage, self.model.as_ref(), context)?.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    /// Tries what worked in the nearest incident, and is blind to failures.
    NearestSuccess,
    /// Lets the nearest incidents vote, with their failures counting against an action.
    Hinted,
}

/// Has the product's retrieval and action identity, so that only the decision differs.
pub struct Remembering {
    reuse: Reuse,
    notebook: Notebook,
    open: Incident,
}

impl Remembering {
    pub fn new(reuse: Reuse, notebook: Notebook) -> Self {
        Self { reuse, notebook, open: Incident::default() }
    }
}

impl Policy for Remembering {
    fn study(&mut self, history: &[Incident]) -> Result<()> {
        self.notebook.import(history)
    }

    fn respond(&mut self, page: &Page, outage: &dyn Outage) -> Result<Account> {
        self.notebook.set_clock(page.at);
        let Notebook { agent, bank, .. } = &self.notebook;
        let dossier = agent.dossier(bank, Subject::Situation(page.situation.clone()))?;
        let declared = names(outage);
        let findings = agent
            .weigh(&dossier, |case| case.check_all(declared.iter().map(|name| (&**name, None))))?;
        let retrieved = findings.iter().map(|finding| finding.evidence().to_vec());
        let evidence: HashMap<_, _> = declared.iter().cloned().zip(retrieved).collect();
        let matches = &dossier.recollection.matches;
        let order = best_first(declared, |name| Ok(self.reuse.score(&evidence[name], matches)))?;
        let context = json!({ "today": page.situation, "precedents": self.reuse.told(matches) });
        let (account, mut attempts) = work_through(order, outage, agent.model(), context)?;
        attempts.iter_mut().for_each(|attempt| attempt.at = Some(agent.now()));
        self.open = record_of(page, attempts);
        Ok(Account { evidence, ..account })
    }

    fn close(&mut self, fix: Option<&str>) -> Result<()> {
        let at = Some(self.notebook.agent.now());
        let by_person = fix.map(|fix| Attempt { at, ..Attempt::new(fix, Outcome::Worked) });
        self.open.attempts.extend(by_person);
        self.notebook.import(std::slice::from_ref(&self.open))
    }
}

impl Reuse {
    /// `matches` is best first.
    fn score(self, evidence: &[Evidence], matches: &[Precedent]) -> f32 {
        let likeness = |item: &Evidence, among: usize| {
            let precedent = matches.iter().take(among).find(|it| it.incident.id == item.incident);
            precedent.map_or(0.0, Precedent::score)
        };
        let vote = |outcome| match outcome {
            Outcome::Worked => 1.0,
            Outcome::Helped => 0.25,
            Outcome::Unknown => 0.0,
            Outcome::Failed | Outcome::Worsened => -1.0,
        };
        match self {
            Self::NearestSuccess => evidence
                .iter()
                .filter(|item| item.outcome == Outcome::Worked)
                .map(|item| likeness(item, matches.len()))
                .fold(0.0, f32::max),
            Self::Hinted => evidence
                .iter()
                .fold(0.0, |votes, item| votes + vote(item.outcome) * likeness(item, NEAREST)),
        }
    }

    /// What a language model is shown of the nearest incidents.
    fn told(self, matches: &[Precedent]) -> Vec<Value> {
        let tell = |Precedent { incident, .. }: &Precedent| {
            let is_shown = |it: &&Attempt| self == Self::Hinted || it.outcome == Outcome::Worked;
            let attempts = incident.attempts.iter().filter(is_shown);
            json!({
                "symptoms": incident.symptoms,
                "environment": incident.environment,
                "attempts": attempts.map(in_brief).collect::<Vec<_>>(),
            })
        };
        matches.iter().take(NEAREST).map(tell).collect()
    }
}

/// Runs actions from the front of `order`, or as the model chooses, until one works.
fn work_through(
    mut order: Vec<String>,
    outage: &dyn Outage,
    model: Option<&Model>,
    mut context: Value,
) -> Result<(Account, Vec<Attempt>)> {
    let (mut account, mut attempts) = (Account::default(), Vec::new());
    while attempts.len() < MAX_ACTIONS && !order.is_empty() && !outage.is_healthy()? {
        context["tried_today"] = attempts.iter().map(in_brief).collect();
        let choice = model.map(|model| model.choose(INSTRUCTIONS, &context, &Menu::new(&order)));
        account.model_failures += usize::from(matches!(choice, Some(Err(_))));
        let action = order.remove(choice.and_then(Result::ok).map_or(0, |choice| choice.index));
        outage.force(&action);
        let outcome = match outage.recovery()? {
            Recovery::Lasting => Outcome::Worked,
            Recovery::Relapsed => Outcome::Helped,
            Recovery::None => Outcome::Failed,
        };
        attempts.push(Attempt::new(action, outcome));
    }
    Ok((account, attempts))
}

fn names(outage: &dyn Outage) -> Vec<String> {
    outage.remedies().into_iter().map(|remedy| remedy.name).collect()
}

/// Equals keep the playbook's order.
fn best_first(names: Vec<String>, score: impl Fn(&str) -> Result<f32>) -> Result<Vec<String>> {
    let scored = names.into_iter().map(|name| Ok((score(&name)?, name)));
    let mut scored = scored.collect::<Result<Vec<_>>>()?;
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    Ok(scored.into_iter().map(|(_, name)| name).collect())
}

fn in_brief(attempt: &Attempt) -> Value {
    json!({ "action": attempt.action, "outcome": attempt.outcome })
}

fn record_of(page: &Page, attempts: Vec<Attempt>) -> Incident {
    let Situation { symptoms, service, environment, .. } = page.situation.clone();
    Incident {
        id: page.id.clone(),
        started_at: Some(page.at),
        service,
        symptoms: Some(symptoms),
        environment,
        attempts,
        ..Incident::default()
    }
}
