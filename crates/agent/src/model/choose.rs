//! Choosing the next action from those that the gate cleared.

use precedent_core::{Cleared, Verdict};
use precedent_llm::Menu;
use serde_json::Value;

use super::summary::{Summary, start};
use crate::Agent;
use crate::advise::Dossier;

pub(super) const MAX_OPTIONS: usize = 12;
const OPTION_BYTES: usize = 300;

const INSTRUCTIONS: &str = "You are a senior on-call engineer. From the context, which holds \
    today's incident and past incidents like it, choose the option that is most likely to end \
    today's incident. Give its number as `choice`, and one short sentence as `reason`.";

#[derive(Debug, Clone, PartialEq)]
pub struct Decision<'a> {
    /// Its verdict stands whoever chose it: `inspect` still means "check this first".
    pub action: &'a Cleared,
    pub by: ChosenBy,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ChosenBy {
    /// There is no model, or there was nothing to choose between.
    Rules,
    Model,
    /// The rules, because the model failed in this way.
    Fallback(String),
}

impl Agent {
    /// One of `candidates`, which are best first: the model's valid choice, or else the first.
    pub fn choose<'a>(
        &self,
        dossier: &Dossier,
        candidates: impl IntoIterator<Item = &'a Cleared>,
    ) -> Option<Decision<'a>> {
        let candidates: Vec<_> = candidates.into_iter().take(MAX_OPTIONS).collect();
        let first = *candidates.first()?;
        let Some(model) = self.model().filter(|_| candidates.len() > 1) else {
            return Some(Decision { action: first, by: ChosenBy::Rules });
        };
        let menu = menu(&candidates);
        let room = model.room_in(&menu.question(INSTRUCTIONS, &Value::Null)).unwrap_or_default();
        Some(match model.choose(INSTRUCTIONS, &Summary::of(dossier, room).data, &menu) {
            Ok(choice) => Decision { action: candidates[choice.index], by: ChosenBy::Model },
            Err(error) => Decision { action: first, by: ChosenBy::Fallback(error.to_string()) },
        })
    }
}

/// An `inspect` action is offered only as a check, so there is no way to choose doing it.
pub(super) fn menu(candidates: &[&Cleared]) -> Menu {
    Menu::new(candidates.iter().map(|candidate| {
        let action = start(candidate.action(), OPTION_BYTES);
        match candidate.verdict() {
            Verdict::Inspect => format!("Check first: {action} ({})", candidate.reason()),
            _ => action.to_owned(),
        }
    }))
}
