//! Precedent's embedding, ranking and storage.
