//! Puts another embedder's cosines on the built-in model's scale, which every threshold assumes.
//!
//! One model scores unrelated texts 0.1 and another 0.8. So each is tried on the same few alerts
//! and accounts, and its cosines are mapped to what the built-in model gives in the same places.
//! Only unrelated pairs set the scale. That keeps false matches as rare as they were, and a weaker
//! model finds less instead of having its noise stretched into matches.

use serde::{Deserialize, Serialize};

use super::{Embedder, Topic};
use crate::vector::{Scale, Vector};
use crate::{Error, Result};

/// Each line is an alert, then an account of that failure. No two lines are of one failure.
const PAIRS: &str = include_str!("calibration.txt");

/// What a bank remembers of an embedder that is not the built-in one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calibration {
    dimensions: usize,
    scale: Scale,
}

impl Calibration {
    pub fn measure(embedder: &dyn Embedder) -> Result<Self> {
        let texts: Vec<_> = PAIRS.lines().flat_map(|line| line.split(" | ")).collect();
        let vectors = embedder.embed_all(&texts, Topic::General)?;
        let scale = landmarks(&vectors).and_then(Scale::through).ok_or_else(|| Error::Unfit {
            embedder: embedder.name().to_owned(),
            problem: "it cannot tell related texts from unrelated ones",
        })?;
        Ok(Self { dimensions: vectors[0].values().len(), scale })
    }

    /// `None` for a vector that cannot have come from the model that was measured.
    fn apply(self, vector: Vector) -> Option<Vector> {
        (vector.values().len() == self.dimensions).then(|| vector.on(Some(self.scale)))
    }

    pub(crate) fn dimensions(self) -> usize {
        self.dimensions
    }
}

/// The cosines of a typical unrelated pair and of a close one, if related pairs stand out.
fn landmarks(vectors: &[Vector]) -> Option<[f32; 2]> {
    let (pairs, _) = vectors.as_chunks::<2>();
    let (mut related, mut unrelated) = (Vec::new(), Vec::new());
    for (ours, [alert, _]) in pairs.iter().enumerate() {
        for (theirs, [_, account]) in pairs.iter().enumerate() {
            if ours == theirs { &mut related } else { &mut unrelated }.push(alert.cosine(account));
        }
    }
    let stand_out = percentile(&mut related, 50) > percentile(&mut unrelated, 80);
    stand_out.then(|| [50, 95].map(|rank| percentile(&mut unrelated, rank)))
}

fn percentile(values: &mut [f32], rank: usize) -> f32 {
    *values.select_nth_unstable_by(values.len() * rank / 100, f32::total_cmp).1
}

/// An embedder as one shelf of a bank knows it.
pub(crate) struct Calibrated<'a> {
    pub embedder: &'a dyn Embedder,
    pub calibration: Option<Calibration>,
    pub topic: Topic,
}

impl Calibrated<'_> {
    pub fn embed(&self, text: &str) -> Result<Vector> {
        self.adopt(self.embedder.embed(text, self.topic)?)
    }

    pub fn embed_all(&self, texts: &[&str]) -> Result<Vec<Vector>> {
        self.adopt_all(self.embedder.embed_all(texts, self.topic)?)
    }

    /// Puts vectors that this embedder made earlier on the bank's scale.
    pub fn adopt_all(&self, vectors: Vec<Vector>) -> Result<Vec<Vector>> {
        vectors.into_iter().map(|vector| self.adopt(vector)).collect()
    }

    fn adopt(&self, vector: Vector) -> Result<Vector> {
        let Some(calibration) = self.calibration else { return Ok(vector) };
        calibration.apply(vector).ok_or_else(|| Error::Unfit {
            embedder: self.embedder.name().to_owned(),
            problem: "its vectors have changed size; run `precedent reindex`",
        })
    }
}
