//! A dense layer, multiplied in whole numbers. Most of the model's time is spent here.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use crate::adapter::Correction;
use crate::{Result, Topic};

/// A byte has 255 steps. Two are spared for the rounding of the ends.
const STEPS: f32 = 253.0;

type Kernel = GemmExecutor<u8, i8, i32>;

pub(crate) struct Linear {
    weights: PackedBMatrix<i8>,
    /// One for each output, like `biases`.
    scales: Vec<f32>,
    biases: Vec<f32>,
    corrections: Vec<Correction>,
}

impl Linear {
    /// `weights` has a row for each input.
    pub fn new(
        weights: &[i8],
        scales: Vec<f32>,
        biases: Vec<f32>,
        corrections: Vec<Correction>,
    ) -> Self {
        let matrix = Matrix::from_data([weights.len() / scales.len(), scales.len()], weights);
        Self { weights: Kernel::new().prepack_b(matrix), scales, biases, corrections }
    }

    /// `inputs` and the result have a row for each token.
    pub fn apply(&self, inputs: &[f32], topic: Topic) -> Result<Vec<f32>> {
        let weights = GemmInputB::Packed(&self.weights);
        let Rounded { bytes, zeros, steps } = Rounded::new(inputs, weights.rows());
        let tokens = Matrix::from_data([steps.len(), weights.rows()], bytes.as_slice());
        let a_quant = Some(QuantParams { zero_point: &zeros });
        let mut products = vec![0; steps.len() * weights.cols()];
        let options = GemmOptions { a_quant, ..GemmOptions::default() };
        Kernel::new().gemm(&mut products, GemmInputA::Unpacked(tokens), weights, options)?;

        let mut outputs = Vec::with_capacity(products.len());
        for (token, step) in products.chunks_exact(self.scales.len()).zip(steps) {
            let terms = token.iter().zip(&self.scales).zip(&self.biases);
            outputs.extend(terms.map(|((sum, scale), bias)| *sum as f32 * step * scale + bias));
        }
        if let Some(correction) = self.corrections.iter().find(|it| it.topic == topic) {
            correction.add_to(&mut outputs, inputs)?;
        }
        Ok(outputs)
    }
}

/// Tokens in one byte a number. Each has a scale of its own, so none depends on its neighbours.
struct Rounded {
    bytes: Vec<u8>,
    /// For each token, the byte that stands for zero, and what one step of a byte is worth.
    zeros: Vec<u8>,
    steps: Vec<f32>,
}

impl Rounded {
    fn new(values: &[f32], width: usize) -> Self {
        let mut bytes = Vec::with_capacity(values.len());
        let round = |token: &[f32]| {
            let (least, most) = MinMax::new(token).dispatch();
            let (least, most) = (least.min(0.0), most.max(f32::EPSILON));
            let step = (most - least) / STEPS;
            let zero = (-least / step).round() as u8 + 1;
            let (factor, offset) = (step.recip(), f32::from(zero));
            bytes.extend(token.iter().map(|value| nearest_byte(value * factor + offset)));
            (zero, step)
        };
        let (zeros, steps) = values.chunks_exact(width).map(round).unzip();
        Self { bytes, zeros, steps }
    }
}

/// A sum with 2²³ has no room for a fraction. Unlike `round`, this compiles to vector instructions.
fn nearest_byte(value: f32) -> u8 {
    (value + (1 << 23) as f32).to_bits() as u8
}
