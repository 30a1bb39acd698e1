//! A dense layer, multiplied in whole numbers. Most of the model's time is spent here.

use fearless_simd::{Level, dispatch};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_tensor::Matrix;

use crate::Result;
use crate::quantized::{Quantized, Rounding, ZERO};

type Kernel = GemmExecutor<u8, i8, i32>;

pub(crate) struct Linear {
    rounding: Rounding,
    matrix: Packed,
    /// One for each output, like `biases`.
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Linear {
    /// `weights` has a row for each input.
    pub fn new(weights: &[i8], scales: Vec<f32>, biases: Vec<f32>) -> Self {
        let rounding = Rounding::suiting(weights, scales.len());
        Self { rounding, matrix: Packed::fastest(weights, scales.len()), scales, biases }
    }

    pub fn apply(&self, inputs: &[f32]) -> Result<Vec<f32>> {
        let Quantized { bytes, steps } = self.rounding.apply(inputs);
        let mut outputs = self.matrix.multiply(&bytes)?;
        dispatch!(Level::new(), _ => self.rescale(&mut outputs, &steps));
        Ok(outputs)
    }

    #[inline(always)]
    fn rescale(&self, products: &mut [f32], steps: &[f32]) {
        for (token, step) in products.chunks_exact_mut(self.scales.len()).zip(steps) {
            for ((output, scale), bias) in token.iter_mut().zip(&self.scales).zip(&self.biases) {
                *output = *output * (step * scale) + bias;
            }
        }
    }
}

/// A matrix in the order that a kernel reads it. Every kernel gives the very same products.
enum Packed {
    General(PackedBMatrix<i8>),
    #[cfg(target_arch = "x86_64")]
    Avx2(crate::avx2::Panels),
}

impl Packed {
    fn fastest(weights: &[i8], columns: usize) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(panels) = crate::avx2::Panels::new(weights, columns) {
            return Self::Avx2(panels);
        }
        Self::general(weights, columns)
    }

    fn general(weights: &[i8], columns: usize) -> Self {
        let matrix = Matrix::from_data([weights.len() / columns, columns], weights);
        Self::General(Kernel::new().prepack_b(matrix))
    }

    fn multiply(&self, bytes: &[u8]) -> Result<Vec<f32>> {
        match self {
            Self::General(packed) => {
                let right = GemmInputB::Packed(packed);
                let tokens = bytes.len() / right.rows();
                let left = GemmInputA::Unpacked(Matrix::from_data([tokens, right.rows()], bytes));
                let zero_point = &vec![ZERO; tokens];
                let options =
                    GemmOptions { a_quant: Some(QuantParams { zero_point }), ..Default::default() };
                let mut products = vec![0; tokens * right.cols()];
                Kernel::new().gemm(&mut products, left, right, options)?;
                Ok(products.into_iter().map(|product| product as f32).collect())
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(panels) => Ok(panels.multiply(bytes)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Packed, Rounding, ZERO};
    use crate::quantized::SPAN;

    const COLUMNS: usize = 32;
    const INPUTS: usize = 2 * SPAN;

    /// Each token points along a column of the weights, which makes its sums as large as can be.
    #[test]
    fn every_kernel_multiplies_exactly_for_any_number_of_tokens() {
        let weight = |n: usize| ((n * n % 129) as i32 - 64) as i8;
        let weights: Vec<_> = (0..INPUTS * COLUMNS).map(weight).collect();
        let column = |at: usize| weights[at..].iter().step_by(COLUMNS).map(|n| f32::from(*n));
        for tokens in 1..=COLUMNS {
            let inputs: Vec<_> = (0..tokens).flat_map(column).collect();
            let bytes = Rounding::suiting(&weights, COLUMNS).apply(&inputs).bytes;
            let product = |token: &[u8], at| -> f32 {
                let centred = token.iter().map(|byte| f32::from(*byte) - f32::from(ZERO));
                centred.zip(column(at)).map(|(input, weight)| input * weight).sum()
            };
            let products = |token| (0..COLUMNS).map(move |at| product(token, at));
            let expected: Vec<_> = bytes.chunks(INPUTS).flat_map(products).collect();

            for pack in [Packed::fastest, Packed::general] {
                assert_eq!(pack(&weights, COLUMNS).multiply(&bytes).unwrap(), expected);
            }
        }
    }
}
