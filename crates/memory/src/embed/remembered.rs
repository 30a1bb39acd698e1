//! Keeps the vectors of short phrases that come up again and again, such as actions' targets.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::Embedder;
use crate::Result;
use crate::vector::Vector;

/// About four megabytes of vectors.
const CAPACITY: usize = 8192;

pub struct Remembered {
    embedder: Arc<dyn Embedder>,
    vectors: Mutex<HashMap<String, Vector>>,
}

impl Remembered {
    pub fn new(embedder: Arc<dyn Embedder>) -> Self {
        Self { embedder, vectors: Mutex::default() }
    }
}

impl Embedder for Remembered {
    fn name(&self) -> &str {
        self.embedder.name()
    }

    fn is_ready(&self) -> bool {
        self.embedder.is_ready()
    }

    fn embed(&self, text: &str) -> Result<Vector> {
        let vectors = || self.vectors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = vectors().get(text) {
            return Ok(known.clone());
        }
        let vector = self.embedder.embed(text)?;
        let mut vectors = vectors();
        if vectors.len() >= CAPACITY {
            vectors.clear();
        }
        vectors.insert(text.to_owned(), vector.clone());
        Ok(vector)
    }
}
