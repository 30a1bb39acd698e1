//! Rounds a layer's inputs to bytes, so coarsely that sums of their products fit in 16 bits.
//!
//! A kernel adds up the products of a [`SPAN`] in two strands, which take turns at pairs of inputs.
//! No strand's sum can exceed the length of its inputs times that of its weights (Cauchy-Schwarz),
//! so each token is scaled until its longest strand is just short enough. With a scale for each
//! token, that still loses less than the ONNX graph's single scale for all of them.

use fearless_simd::{Level, dispatch};

pub(crate) const SPAN: usize = 192;
/// The byte that stands for zero.
pub(crate) const ZERO: u8 = 128;

pub(crate) struct Quantized {
    pub bytes: Vec<u8>,
    /// For each token, what one step of a byte is worth.
    pub steps: Vec<f32>,
}

/// How inputs are rounded for one matrix.
pub(crate) struct Rounding {
    inputs: usize,
    /// The greatest length of a strand, before rounding.
    reach: f32,
}

impl Rounding {
    /// `weights` has a row of `columns` for each input.
    pub fn suiting(weights: &[i8], columns: usize) -> Self {
        let longest = dispatch!(Level::new(), _ => longest_strand_of_weights(weights, columns));
        let added_by_rounding = (SPAN as f32 / 2.0).sqrt() / 2.0;
        let reach = f32::from(i16::MAX) / longest - added_by_rounding;
        Self { inputs: weights.len() / columns, reach }
    }

    pub fn apply(&self, values: &[f32]) -> Quantized {
        let (mut bytes, level) = (vec![0; values.len()], Level::new());
        let tokens = values.chunks_exact(self.inputs).zip(bytes.chunks_exact_mut(self.inputs));
        let round = |(values, bytes)| dispatch!(level, _ => round(values, self.reach, bytes));
        Quantized { steps: tokens.map(round).collect(), bytes }
    }
}

/// Inlined, like those below, so that it is compiled for each instruction set.
#[inline(always)]
fn longest_strand_of_weights(weights: &[i8], columns: usize) -> f32 {
    let mut most = 1;
    for span in weights.chunks_exact(SPAN * columns) {
        let mut squares = [vec![0; columns], vec![0; columns]];
        for (input, row) in span.chunks_exact(columns).enumerate() {
            for (sum, weight) in squares[input / 2 % 2].iter_mut().zip(row) {
                *sum += i32::from(*weight) * i32::from(*weight);
            }
        }
        most = squares.into_iter().flatten().fold(most, i32::max);
    }
    (most as f32).sqrt()
}

/// Returns the step.
#[inline(always)]
fn round(values: &[f32], reach: f32, bytes: &mut [u8]) -> f32 {
    /// A sum with this has no room for a fraction, so its last byte is the rounded value.
    const WHOLE: f32 = (1 << 23) as f32 + ZERO as f32;
    let (longest, largest) = measure(values);
    let step = (longest / reach).max(largest / f32::from(i8::MAX)).max(f32::MIN_POSITIVE);
    let factor = step.recip();
    for (byte, value) in bytes.iter_mut().zip(values) {
        *byte = (value * factor + WHOLE).to_bits() as u8;
    }
    step
}

/// The length of the longest strand, and the size of the largest value.
#[inline(always)]
fn measure(values: &[f32]) -> (f32, f32) {
    const LANES: usize = 16;
    let (mut most, mut largest) = (0.0_f32, [0.0; LANES]);
    for span in values.as_chunks::<SPAN>().0 {
        let mut squares = [0.0; LANES];
        for lanes in span.as_chunks::<LANES>().0 {
            for ((sum, largest), value) in squares.iter_mut().zip(&mut largest).zip(lanes) {
                *sum += value * value;
                *largest = if *largest > value.abs() { *largest } else { value.abs() };
            }
        }
        let add = |(first, second), [a, b, c, d]: &[f32; 4]| (first + a + b, second + c + d);
        let (first, second) = squares.as_chunks().0.iter().fold((0.0, 0.0), add);
        most = most.max(first).max(second);
    }
    (most.sqrt(), largest.into_iter().fold(0.0, f32::max))
}
