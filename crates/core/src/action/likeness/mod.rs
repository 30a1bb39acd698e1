//! Whether two steps are the same one.
//!
//! A contradiction settles it: opposite verbs, or two different addresses. Short of that, each
//! sign for or against adds its weight, and the steps are the same if the sum is positive.

mod backdrop;
mod contradiction;
mod overlap;
mod side;
mod sign;
mod verbs;

use super::step::Step;
pub use backdrop::{Backdrop, Scene};
use overlap::Overlap;
use sign::Sign;
use verbs::Comparison;

/// Steps that stay below this even with the closest embeddings are not worth embedding.
const HOPELESS: f32 = -0.5;
/// The cosine up to which embeddings add nothing, and that from which they add all they can. They
/// take nothing away, since they do not know the words that a team adds to the vocabulary.
const FAR: f32 = 0.39;
const CLOSE: f32 = 0.72;
/// Stands in for a cosine that is not worth finding out.
pub const MIDDLING_COSINE: f32 = FAR.midpoint(CLOSE);

/// How two steps compare by their words alone.
pub struct Likeness<'a> {
    by_words: f32,
    /// What is embedded for each.
    wordings: [&'a str; 2],
}

impl<'a> Likeness<'a> {
    /// None if the steps contradict each other.
    pub fn of(
        (proposed, proposal): (&Step, &'a str),
        (earlier, record): (&Step, &'a str),
        backdrop: &Backdrop<'_>,
    ) -> Option<Self> {
        let signs = signs(proposed, earlier, backdrop)?;
        let by_words = signs.iter().map(|(sign, strength)| sign.weight() * strength).sum();
        Some(Self { by_words, wordings: [proposal, record] })
    }

    /// Asks for embeddings only if they could change the answer.
    pub fn exceeds(&self, margin: f32, backdrop: &Backdrop<'_>) -> bool {
        self.at(FAR) > margin || self.at(CLOSE) > margin && self.score(backdrop) > margin
    }

    /// Roughly the log-odds that they are the same.
    pub fn score(&self, backdrop: &Backdrop<'_>) -> f32 {
        let [a, b] = self.wordings;
        let is_hopeless = self.at(CLOSE) < HOPELESS;
        self.at(if is_hopeless { MIDDLING_COSINE } else { backdrop.closeness(a, b) })
    }

    fn at(&self, cosine: f32) -> f32 {
        let closeness = ((cosine - FAR) / (CLOSE - FAR)).clamp(0.0, 1.0);
        self.by_words + Sign::Closeness.weight() * closeness
    }
}

/// Each sign with its strength, from 0 to 1.
fn signs(proposed: &Step, earlier: &Step, backdrop: &Backdrop<'_>) -> Option<Vec<(Sign, f32)>> {
    let verbs = verbs::compare(proposed, earlier, backdrop)?;
    let overlap = Overlap::new(proposed, earlier, backdrop);
    if overlap.is_contradiction() {
        return None;
    }
    let mut signs = vec![(Sign::Prior, 1.0), Sign::FollowsThrough.when(proposed.follows_through)];
    match verbs {
        Comparison::Same { is_routine } => signs.push(Sign::RoutineVerb.when(is_routine)),
        Comparison::Different(of_verbs) => {
            signs.extend(of_verbs.into_iter().chain(overlap.signs_of_another_deed()));
        }
    }
    signs.extend(overlap.signs());
    Some(signs)
}
