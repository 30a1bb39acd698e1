//! Turns text into vectors.

mod calibration;
mod files;
mod local;
mod noise;
mod remembered;

pub(crate) use calibration::Calibrated;
pub use calibration::Calibration;
pub use files::{DownloadProgress, ModelFiles};
pub use local::LocalEmbedder;
pub(crate) use noise::without_noise;
pub use precedent_minilm::Topic;
pub use remembered::Remembered;

use crate::Result;
use crate::vector::Vector;

pub trait Embedder: Send + Sync {
    /// What a bank remembers. Vectors can be compared only when their embedders' names are equal.
    fn name(&self) -> &str;

    /// Whether it can embed without downloading anything first.
    fn is_ready(&self) -> bool;

    /// An embedder that has one way of reading ignores the `topic`.
    fn embed(&self, text: &str, topic: Topic) -> Result<Vector>;

    /// One vector for each text, in order, as fast as the embedder can.
    fn embed_all(&self, texts: &[&str], topic: Topic) -> Result<Vec<Vector>> {
        texts.iter().map(|text| self.embed(text, topic)).collect()
    }
}
