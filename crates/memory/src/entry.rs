//! The searchable form of one incident or one memory.

use jiff::Timestamp;

use crate::terms::{Term, Terms};
use crate::vector::Vector;

/// The row of the incident or memory that an entry stands for.
pub type Key = i64;

/// One bank's entries of one kind. A search never leaves its shelf.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shelf {
    pub bank: Key,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Incidents = 0,
    Memories = 1,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Incidents, Self::Memories];
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub key: Key,
    pub at: Option<Timestamp>,
    /// What a [`Filter`](crate::search::Filter) can ask for.
    pub labels: Vec<String>,
    pub passages: Vec<Passage>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    /// What part of its owner this is. The store keeps it and gives it no meaning.
    pub role: u8,
    pub terms: Terms,
    /// Absent where a passage is found by its keywords alone.
    pub vector: Option<Vector>,
}

impl Entry {
    /// How often `term` occurs in the whole entry.
    pub fn count(&self, term: Term) -> u32 {
        self.passages.iter().map(|passage| u32::from(passage.terms.count(term))).sum()
    }

    pub fn length(&self) -> u32 {
        self.passages.iter().map(|passage| passage.terms.length()).sum()
    }

    /// The cosine of the passage that is nearest to `vector`.
    pub fn closeness(&self, vector: &Vector) -> f32 {
        let vectors = self.passages.iter().filter_map(|passage| passage.vector.as_ref());
        vectors.map(|own| own.cosine(vector)).fold(-1.0, f32::max)
    }
}
