//! Precedent's use cases.
