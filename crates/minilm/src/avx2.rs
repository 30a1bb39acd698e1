//! Multiplies bytes on x86 processors that have no instruction for a dot product.
//!
//! There a general kernel must widen every pair of products to 32 bits, which costs as much as the
//! products themselves. This one widens once a [`SPAN`], as the rounding of its inputs allows.

use std::arch::x86_64::{
    __m256i, _MM_HINT_T1, _mm_prefetch, _mm256_add_epi16, _mm256_add_epi32, _mm256_cvtepi32_ps,
    _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_set1_epi16, _mm256_set1_epi32,
    _mm256_setzero_si256, _mm256_sub_epi16,
};
use std::array;

use bytemuck::cast;
use fearless_simd::{Avx2, Level, kernel};

use crate::quantized::{SPAN, ZERO};

/// How many outputs, inputs and tokens are multiplied in one step.
const OUTPUTS: usize = 16;
const INPUTS: usize = 4;
const TOKENS: usize = 5;
const STEPS: usize = SPAN / INPUTS;

/// One span of one token.
type Inputs = [[u8; INPUTS]; STEPS];
/// Something for each of the outputs, in two registers.
type Lanes = [__m256i; 2];

/// The weights of one span of inputs, for [`OUTPUTS`] outputs.
struct Block {
    steps: [Lanes; STEPS],
    /// The strands' sums for inputs of zero, which are not zero bytes.
    baseline: Lanes,
}

/// A matrix cut into panels of [`OUTPUTS`] columns, each small enough for the nearest cache.
pub(crate) struct Panels {
    avx2: Avx2,
    blocks: Vec<Block>,
    spans: usize,
}

impl Panels {
    /// No weight may be beyond ±64, or a pair of products could saturate. The model's are not.
    pub fn new(weights: &[i8], columns: usize) -> Option<Self> {
        let level = Level::new();
        let avx2 = level.as_avx2().filter(|_| level.as_avx512().is_none())?;
        let (pieces, _) = weights.as_chunks::<OUTPUTS>();
        let (panels, spans) = (columns / OUTPUTS, weights.len() / columns / SPAN);
        let mut blocks = Vec::with_capacity(panels * spans);
        for panel in 0..panels {
            let spans = pieces.chunks_exact(SPAN * panels);
            blocks.extend(spans.map(|span| pack(avx2, &span[panel..], panels)));
        }
        Some(Self { avx2, blocks, spans })
    }

    pub fn multiply(&self, bytes: &[u8]) -> Vec<f32> {
        let spans: &[Inputs] = bytes.as_chunks().0.as_chunks().0;
        let panels = self.blocks.len() / self.spans;
        let mut products = vec![[0.0; OUTPUTS]; spans.len() / self.spans * panels];
        for (at, panel) in self.blocks.chunks_exact(self.spans).enumerate() {
            let places = products[at..].chunks_mut(TOKENS * panels);
            for (tokens, places) in spans.chunks(TOKENS * self.spans).zip(places) {
                match tokens.len() / self.spans {
                    1 => tile::<1>(self.avx2, tokens, panel, places, panels),
                    2 => tile::<2>(self.avx2, tokens, panel, places, panels),
                    3 => tile::<3>(self.avx2, tokens, panel, places, panels),
                    4 => tile::<4>(self.avx2, tokens, panel, places, panels),
                    _ => tile::<TOKENS>(self.avx2, tokens, panel, places, panels),
                }
            }
        }
        products.into_flattened()
    }
}

kernel!(
    /// Makes a block of every `stride`th of `rows`.
    fn pack(avx2: Avx2, rows: &[[i8; OUTPUTS]], stride: usize) -> Block {
        let mut baseline = [_mm256_setzero_si256(); 2];
        let mut steps = [baseline; STEPS];
        for (step, rows) in steps.iter_mut().zip(rows.chunks(INPUTS * stride)) {
            let [a, b, c, d] = [rows[0], rows[stride], rows[2 * stride], rows[3 * stride]];
            let columns: [_; OUTPUTS] = array::from_fn(|at| [a[at], b[at], c[at], d[at]]);
            *step = cast(columns);
            for (sum, weights) in baseline.iter_mut().zip(*step) {
                *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(cast([ZERO; 32]), weights));
            }
        }
        Block { steps, baseline }
    }
);

kernel!(
    /// Writes the products of `N` tokens with `panel` to every `stride`th of `places`.
    fn tile<const N: usize>(
        avx2: Avx2,
        tokens: &[Inputs],
        panel: &[Block],
        places: &mut [[f32; OUTPUTS]],
        stride: usize,
    ) {
        let mut totals = [[_mm256_setzero_si256(); 2]; N];
        for (span, block) in panel.iter().enumerate() {
            let inputs: [&Inputs; N] = array::from_fn(|token| &tokens[token * panel.len() + span]);
            // These wrap around on the way, and come out right once the baseline is taken off.
            let mut strands = [[_mm256_setzero_si256(); 2]; N];
            for (step, weights) in block.steps.iter().enumerate() {
                // Other work pushes the weights out of the cache, so the next panel is sent for now.
                let ahead = std::ptr::from_ref(weights).wrapping_byte_add(size_of_val(panel));
                _mm_prefetch::<_MM_HINT_T1>(ahead.cast());
                for (inputs, strands) in inputs.iter().zip(&mut strands) {
                    let inputs = _mm256_set1_epi32(cast(inputs[step]));
                    for (sum, weights) in strands.iter_mut().zip(weights) {
                        *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(inputs, *weights));
                    }
                }
            }
            for (totals, strands) in totals.iter_mut().zip(strands) {
                for half in 0..2 {
                    let sums = _mm256_sub_epi16(strands[half], block.baseline[half]);
                    let wide = _mm256_madd_epi16(sums, _mm256_set1_epi16(1));
                    totals[half] = _mm256_add_epi32(totals[half], wide);
                }
            }
        }
        for (token, [low, high]) in totals.into_iter().enumerate() {
            places[token * stride] = cast([_mm256_cvtepi32_ps(low), _mm256_cvtepi32_ps(high)]);
        }
    }
);
