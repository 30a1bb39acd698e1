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

/// One bit a dimension. The multiplication gathers the top bits of eight bytes into one.
fn signs(vector: &Vector) -> impl Iterator<Item = u8> {
    vector.values().as_chunks::<8>().0.iter().map(|values| {
        let top_bits = u64::from_le_bytes(values.map(i8::cast_unsigned)) & 0x8080_8080_8080_8080;
        (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
    })
}

#[cfg(test)]
mod tests {
    use super::{Vector, signs};

    #[test]
    fn each_negative_value_sets_its_own_bit() {
        let vector = Vector::new([-1, 0, 127, -128, 5, 5, -5, 5, 1, 1, 1, 1, 1, 1, 1, -1].into());
        assert_eq!(signs(&vector).collect::<Vec<_>>(), [0b0100_1001, 0b1000_0000]);
    }
}
