//! Keeps the vectors of short phrases that come up again and again, such as actions.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Embedder, Topic};
use crate::Result;
use crate::vector::Vector;

/// About four megabytes of vectors.
const CAPACITY: usize = 8192;

pub struct Remembered {
    embedder: Arc<dyn Embedder>,
    vectors: Mutex<HashMap<(Topic, String), Vector>>,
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

    fn embed(&self, text: &str, topic: Topic) -> Result<Vector> {
        let key = (topic, text.to_owned());
        let vectors = || self.vectors.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = vectors().get(&key) {
            return Ok(known.clone());
        }
        let vector = self.embedder.embed(text, topic)?;
        let mut vectors = vectors();
        if vectors.len() >= CAPACITY {
            vectors.clear();
        }
        vectors.insert(key, vector.clone());
        Ok(vector)
    }
}
