//! The little of an entry that decides whether it is a candidate, as bytes that need no decoding.

use jiff::Timestamp;

use crate::entry::{Entry, Key};
use crate::store::packing::pack_term;
use crate::terms::Terms;
use crate::vector::Vector;

/// No text has this byte.
const END_OF_LABEL: u8 = 0xff;

/// Sixty-four dimensions of a sketch.
pub(super) type Word = [u8; 8];

pub(in crate::store) struct Summary<Bytes> {
    pub key: Key,
    pub at: Option<Timestamp>,
    /// Each followed by [`END_OF_LABEL`].
    pub labels: Bytes,
    /// Those of all its passages together, packed.
    pub terms: Bytes,
    /// The [`sketch`] of each of its vectors.
    pub sketches: Bytes,
}

impl Summary<Vec<u8>> {
    pub fn of(entry: &Entry) -> Self {
        let terms: Terms = entry.passages.iter().flat_map(|passage| passage.terms.iter()).collect();
        let vectors = entry.passages.iter().flat_map(|passage| &passage.vector);
        Self {
            key: entry.key,
            at: entry.at,
            labels: entry.labels.iter().flat_map(|it| it.bytes().chain([END_OF_LABEL])).collect(),
            terms: terms.iter().flat_map(pack_term).collect(),
            sketches: vectors.flat_map(sketch).flatten().collect(),
        }
    }
}

pub(in crate::store) fn labels(packed: &[u8]) -> impl Iterator<Item = &[u8]> {
    packed.split_inclusive(|byte| *byte == END_OF_LABEL).map(|label| &label[..label.len() - 1])
}

/// A vector reduced to its signs, one bit a dimension.
pub(super) fn sketch(vector: &Vector) -> impl Iterator<Item = Word> {
    let signs = |values: &[i8]| {
        values.iter().rev().fold(0, |bits, value| bits << 1 | u64::from(*value < 0)).to_le_bytes()
    };
    vector.values().chunks(u64::BITS as usize).map(signs)
}

#[cfg(test)]
mod tests {
    use super::{Entry, Summary, Vector, labels, sketch};

    #[test]
    fn each_negative_value_sets_its_own_bit() {
        let vector = Vector::new([-1, 0, 127, -128, 5, 5, -5, 5, 1, 1, 1, 1, 1, 1, 1, -1].into());
        assert_eq!(Vec::from_iter(sketch(&vector)), [[0b0100_1001, 0b1000_0000, 0, 0, 0, 0, 0, 0]]);
    }

    #[test]
    fn labels_come_back_whatever_they_hold() {
        let given = ["tag:a\nb", "", "owner:ÿ\0"].map(String::from);
        let entry = Entry { key: 1, at: None, labels: given.to_vec(), passages: Vec::new() };
        assert!(labels(&Summary::of(&entry).labels).eq(given.iter().map(String::as_bytes)));
    }
}
