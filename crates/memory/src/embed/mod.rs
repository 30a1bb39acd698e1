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
pub use remembered::Remembered;

use crate::Result;
use crate::vector::Vector;

pub trait Embedder: Send + Sync {
    /// What a bank remembers. Vectors can be compared only when their embedders' names are equal.
    fn name(&self) -> &str;

    /// Whether it can embed without downloading anything first.
    fn is_ready(&self) -> bool;

    fn embed(&self, text: &str) -> Result<Vector>;

    /// One vector for each text, in order, as fast as the embedder can.
    fn embed_all(&self, texts: &[&str]) -> Result<Vec<Vector>> {
        texts.iter().map(|text| self.embed(text)).collect()
    }
}
