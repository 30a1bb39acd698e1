//! Whether two wordings name the same action.
//!
//! Prose and shell commands are both read into *steps*: a verb, a target, and the old and new
//! values if any. Two steps are then weighed against each other, and an embedding is asked only
//! when their words leave the answer open. What words and tools mean is data, kept in `data/`.

mod amount;
mod command;
mod likeness;
mod prose;
mod reach;
mod script;
mod step;
mod switch;
mod target;
mod vocabulary;
mod word;

#[cfg(test)]
mod tests;

pub use amount::{Amount, Dimension};
pub use likeness::Scene;
use likeness::{Backdrop, Likeness};
pub use script::Script;
use step::Step;
pub use vocabulary::{Vocabulary, VocabularyError};

/// An action is read up to this many bytes. A longer one is never taken for read-only.
const MAX_ACTION_BYTES: usize = 16 * 1024;
/// Comparing two actions costs the product of their steps.
const MAX_STEPS: usize = 64;
/// An action of up to this many steps is embedded as it was written.
const FEW_STEPS: usize = 3;
/// Past this likeness, one wording of an action is as good as another.
const CERTAIN: f32 = 3.0;

impl Vocabulary {
    /// Reads a sentence, a shell command or an SQL statement.
    pub fn parse(&self, text: &str) -> Action {
        let text = text.trim();
        let head = start_of(text, MAX_ACTION_BYTES);
        let mut reading = command::read(self, head).unwrap_or_else(|| prose::read(self, head));
        reading.read_only &= head.len() == text.len();
        Action::new(self, text, reading)
    }

    /// The actions that a longer text proposes or asks about, in order.
    ///
    /// What it only reports ("we restarted it at noon") or advises against is left out.
    pub fn mentions(&self, prose: &str) -> Vec<Action> {
        let proposals = prose::proposals(self, prose).into_iter();
        proposals.map(|(text, reading)| Action::new(self, &text, reading)).collect()
    }
}

/// The parsed form of what somebody did or means to do.
#[derive(Debug, Clone)]
pub struct Action {
    text: String,
    steps: Vec<Step>,
    read_only: bool,
    vocabulary: Vocabulary,
}

/// What a text was found to do. No steps is not yet read-only: that has to be certain.
#[derive(Debug, Default)]
struct Reading {
    steps: Vec<Step>,
    read_only: bool,
}

impl Action {
    fn new(vocabulary: &Vocabulary, text: &str, reading: Reading) -> Self {
        let Reading { mut steps, read_only } = reading;
        steps.truncate(if read_only { 0 } else { MAX_STEPS });
        Self {
            text: text.to_owned(),
            steps: step::combine(vocabulary, steps),
            read_only,
            vocabulary: vocabulary.clone(),
        }
    }

    /// The words that it was read from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// It only looks, so it is no action at all. When in doubt, it is not read-only.
    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    /// Whether doing this would be doing `earlier` again, in any of its steps.
    ///
    /// The order matters in one case only. "Raise the pool and restart" repeats a restart, but a
    /// restart does not repeat it: that restart only put the change into effect.
    pub fn repeats(&self, earlier: &Self, scene: &Scene<'_>) -> bool {
        self.repeats_by(0.0, earlier, scene)
    }

    /// As [`Self::repeats`], but only with a likeness above `margin`.
    pub fn repeats_by(&self, margin: f32, earlier: &Self, scene: &Scene<'_>) -> bool {
        let backdrop = Backdrop::new(&self.vocabulary, scene);
        self.is_word_for_word(earlier)
            || self.pairs(earlier, &backdrop).any(|pair| pair.exceeds(margin, &backdrop))
    }

    /// How surely it repeats `earlier`, as rough log-odds: positive exactly if it does.
    ///
    /// A contradiction, such as the opposite verb, gives [`f32::MIN`].
    ///
    /// This tells which of several earlier actions it is closest to, and costs more embeddings.
    pub fn likeness(&self, earlier: &Self, scene: &Scene<'_>) -> f32 {
        if self.is_word_for_word(earlier) {
            return CERTAIN;
        }
        let backdrop = Backdrop::new(&self.vocabulary, scene);
        let scores = self.pairs(earlier, &backdrop).map(|pair| pair.score(&backdrop));
        scores.fold(f32::MIN, f32::max).min(CERTAIN)
    }

    fn is_word_for_word(&self, earlier: &Self) -> bool {
        self.text == earlier.text && !self.read_only
    }

    fn pairs<'a>(
        &'a self,
        earlier: &'a Self,
        backdrop: &'a Backdrop<'_>,
    ) -> impl Iterator<Item = Likeness<'a>> {
        let tried = earlier.worded_steps().filter(|(step, _)| !step.follows_through);
        tried.flat_map(move |old| {
            self.worded_steps().filter_map(move |new| Likeness::of(new, old, backdrop))
        })
    }

    /// Each step with the words to embed for it. In a script, one step would drown in the rest.
    fn worded_steps(&self) -> impl Iterator<Item = (&Step, &str)> {
        let is_script = self.steps.len() > FEW_STEPS;
        self.steps.iter().map(move |step| (step, if is_script { &*step.gloss } else { &self.text }))
    }
}

fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
