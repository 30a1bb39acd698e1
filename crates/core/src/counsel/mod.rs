//! A language model's words, and the guards between them and the reader.
//!
//! A model writes a [`Draft`]. Only [`Case::vet`](crate::Case::vet) turns one into [`Claim`]s and
//! suggestions, so nothing uncited, invented or forbidden has a way into a brief.

mod prose;
pub mod reading;
mod specifics;
#[cfg(test)]
mod tests;
mod vet;

use serde::Serialize;
use utoipa::ToSchema;

pub use specifics::Known;

use crate::Cleared;

/// What a model wrote, before anything has checked it.
#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub claims: Vec<DraftClaim>,
    pub suggestions: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct DraftClaim {
    pub topic: Topic,
    pub text: String,
    pub cites: Vec<String>,
}

/// What the model was told, which is all that it may state.
#[derive(Debug, Clone, Default)]
pub struct Sources {
    /// The query, and what the gate said of each option.
    pub today: String,
    /// The id and the text of each incident that may be cited.
    pub incidents: Vec<(String, String)>,
}

/// What a language model added to a brief.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Counsel {
    pub model: String,
    /// There is no precedent, so this is general advice and not the team's experience.
    pub general: bool,
    pub claims: Vec<Claim>,
    /// The model's own ideas, each with the gate's verdict.
    pub suggestions: Vec<Cleared>,
    /// Whether the brief's `next` is the model's choice.
    pub chose_next: bool,
    /// Why the model's reply, or its choice, was not used.
    pub fallback: Option<String>,
    pub dropped: Dropped,
}

impl Counsel {
    pub fn heading(&self) -> String {
        let model = &self.model;
        if self.general {
            format!("General advice from {model}, not from your incidents")
        } else {
            format!("In the words of {model}")
        }
    }

    /// Whether there is nothing at all to show.
    pub fn is_silent(&self) -> bool {
        let has_words = self.chose_next || !self.claims.is_empty() || !self.suggestions.is_empty();
        !has_words && self.caveats().next().is_none()
    }

    /// What a reader should know about what is not here.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        let fallback = self.fallback.as_ref().map(|why| {
            format!("The advice is the rules' own, because the language model failed: {why}.")
        });
        fallback.into_iter().chain(self.dropped.in_words())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Cause,
    Check,
    /// Why a tempting fix is not the answer.
    WhyNot,
    /// Why the next step is the one to take.
    WhyNext,
}

impl Topic {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Cause => "Likely cause",
            Self::Check => "Check",
            Self::WhyNot => "Why not",
            Self::WhyNext => "Why this step",
        }
    }
}

/// A statement that passed every guard.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Claim {
    pub topic: Topic,
    pub text: String,
    /// The ids of the incidents that it rests on. Only general advice has none.
    pub cites: Vec<String>,
    /// The actions that it proposes and the gate wants checked first.
    pub check_first: Vec<Cleared>,
}

/// How many statements each guard took out. Their words are not kept, not even to be shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Dropped {
    /// It spoke for an action that the gate forbids.
    pub forbidden: usize,
    /// It had a name or a number that is in neither the query nor the evidence.
    pub invented: usize,
    pub uncited: usize,
    /// It was far longer than was asked for.
    pub overlong: usize,
}

impl Dropped {
    fn in_words(self) -> Option<String> {
        let parts: Vec<_> = [
            (self.forbidden, "went against a warning"),
            (self.invented, "had a detail that is not on record"),
            (self.uncited, "cited no precedent"),
            (self.overlong, "ran too long"),
        ]
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, why)| format!("{count} that {why}"))
        .collect();
        (!parts.is_empty()).then(|| format!("Statements left out: {}.", parts.join(", ")))
    }
}
