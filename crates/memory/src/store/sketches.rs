//! Vectors reduced to their signs and packed side by side: an eighth of the bytes to scan.

use simsimd::BinarySimilarity;

use crate::entry::Entry;
use crate::vector::Vector;

#[derive(Default)]
pub(super) struct Sketches {
    bits: Vec<u8>,
    /// Where each entry's sketches end in `bits`.
    ends: Vec<usize>,
}

impl Sketches {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Adds the next entry, or an empty place.
    pub fn push(&mut self, entry: Option<&Entry>) {
        let passages = entry.iter().flat_map(|entry| &entry.passages);
        self.bits.extend(passages.flat_map(|passage| &passage.vector).flat_map(signs));
        self.ends.push(self.bits.len());
    }

    /// Scores the entry at a place: the fewer signs differ in its nearest passage, the higher.
    pub fn likeness_to(&self, vector: &Vector) -> impl Fn(usize) -> f32 {
        let wanted: Vec<u8> = signs(vector).collect();
        move |place| {
            let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
            let sketches = self.bits[start..self.ends[place]].chunks_exact(wanted.len().max(1));
            let distances = sketches.filter_map(|sketch| u8::hamming(sketch, &wanted));
            -distances.fold(f64::INFINITY, f64::min) as f32
        }
    }
}

fn signs(vector: &Vector) -> impl Iterator<Item = u8> {
    let byte =
        |values: &[i8]| values.iter().fold(0, |bits, value| bits << 1 | u8::from(*value < 0));
    vector.values().chunks(8).map(byte)
}
