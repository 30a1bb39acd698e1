//! Whether two steps are the same one.
//!
//! A contradiction settles it: opposite verbs, or two different addresses. Short of that, each
//! sign for or against adds its weight, and the steps are the same if the sum is positive.

mod backdrop;
mod overlap;
mod side;
mod sign;
mod verbs;

use super::step::Step;
pub use backdrop::Backdrop;
use overlap::Overlap;
use sign::Sign;

/// How two steps compare by their words alone.
pub struct Likeness<'a> {
    by_words: f32,
    steps: [&'a Step; 2],
}

impl<'a> Likeness<'a> {
    /// None if the steps contradict each other.
    pub fn of(a: &'a Step, b: &'a Step, backdrop: &Backdrop<'_>) -> Option<Self> {
        let signs = signs(a, b, backdrop)?;
        let by_words = signs.iter().map(|(sign, strength)| sign.weight() * strength).sum();
        Some(Self { by_words, steps: [a, b] })
    }

    /// Asks for embeddings only if they could change the answer.
    pub fn exceeds(&self, margin: f32, backdrop: &Backdrop<'_>) -> bool {
        self.by_words > margin || self.could_be_same() && self.score(backdrop) > margin
    }

    pub fn could_be_same(&self) -> bool {
        self.by_words + Sign::Closeness.weight() > 0.0
    }

    /// Roughly the log-odds that they are the same.
    pub fn score(&self, backdrop: &Backdrop<'_>) -> f32 {
        let [a, b] = self.steps;
        let closeness = backdrop.closeness(&a.gloss, &b.gloss).clamp(0.0, 1.0);
        self.by_words + Sign::Closeness.weight() * closeness
    }
}

/// Each sign with its strength, from 0 to 1.
fn signs(a: &Step, b: &Step, backdrop: &Backdrop<'_>) -> Option<Vec<(Sign, f32)>> {
    let mut signs = verbs::signs(a, b, backdrop)?;
    signs.extend(Overlap::new(a, b, backdrop).signs()?);
    signs.push((Sign::Doubt, 1.0));
    Some(signs)
}
