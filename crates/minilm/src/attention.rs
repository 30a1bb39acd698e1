//! Self-attention: each token takes a mix of all tokens' values, by how their keys fit its query.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use crate::{Result, WIDTH};

const HEADS: usize = 12;
const HEAD_WIDTH: usize = WIDTH / HEADS;

/// What tokens have for each other, in [`WIDTH`] numbers a token.
#[derive(Default)]
pub(crate) struct Context {
    pub keys: Vec<f32>,
    pub values: Vec<f32>,
}

impl Context {
    /// These tokens, then the `later` ones.
    pub fn followed_by(mut self, later: Self) -> Self {
        self.keys.extend(later.keys);
        self.values.extend(later.values);
        self
    }

    /// What each of the tokens with these queries takes from it.
    pub fn attend(&self, queries: &[f32]) -> Result<Vec<f32>> {
        let (asking, offering) = (queries.len() / WIDTH, self.keys.len() / WIDTH);
        let (mut fits, mut mix) = (vec![0.0; asking * offering], vec![0.0; asking * HEAD_WIDTH]);
        let mut heard = vec![0.0; queries.len()];
        for head in 0..HEADS {
            let keys = part(&self.keys, head).transposed();
            multiply(&mut fits, part(queries, head), keys, (HEAD_WIDTH as f32).sqrt().recip())?;
            for token in fits.chunks_exact_mut(offering) {
                Softmax::new_mut(token).dispatch();
            }
            let shares = Matrix::from_data([asking, offering], fits.as_slice());
            multiply(&mut mix, shares, part(&self.values, head), 1.0)?;
            for (token, mix) in heard.chunks_exact_mut(WIDTH).zip(mix.chunks_exact(HEAD_WIDTH)) {
                token[head * HEAD_WIDTH..][..HEAD_WIDTH].copy_from_slice(mix);
            }
        }
        Ok(heard)
    }
}

fn multiply(product: &mut [f32], a: Matrix<'_>, b: Matrix<'_>, factor: f32) -> Result<()> {
    let options = GemmOptions { alpha: factor, ..GemmOptions::default() };
    Ok(GemmExecutor::new().gemm(
        product,
        GemmInputA::Unpacked(a),
        GemmInputB::Unpacked(b),
        options,
    )?)
}

/// One head's columns of `tokens`.
fn part(tokens: &[f32], head: usize) -> Matrix<'_> {
    let all = Matrix::from_data([tokens.len() / WIDTH, WIDTH], tokens);
    all.slice((.., head * HEAD_WIDTH..(head + 1) * HEAD_WIDTH))
}
