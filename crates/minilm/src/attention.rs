//! Self-attention: each token takes a mix of all tokens' values, by how their keys fit its query.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use crate::WIDTH;

const HEADS: usize = 12;
const HEAD_WIDTH: usize = WIDTH / HEADS;

/// One head's part of a token.
type Part = [f32; HEAD_WIDTH];

/// What some tokens have for the others, in [`WIDTH`] numbers a token.
pub(crate) struct Offer {
    pub keys: Vec<f32>,
    pub values: Vec<f32>,
}

/// The offers of all of a text's tokens.
pub(crate) struct Context(Vec<Head>);

struct Head {
    keys: Vec<[Part; HEAD_WIDTH]>,
    values: Vec<Part>,
}

impl Context {
    pub fn new(offers: &[Offer]) -> Self {
        let head = |head| {
            let keys: Vec<_> = offers.iter().flat_map(|it| parts(&it.keys, head)).collect();
            Head {
                keys: keys.chunks(HEAD_WIDTH).map(transposed_and_scaled).collect(),
                values: offers.iter().flat_map(|it| parts(&it.values, head)).copied().collect(),
            }
        };
        Self((0..HEADS).map(head).collect())
    }

    /// What each of the tokens with these queries takes from it.
    pub fn attend(&self, queries: &[f32]) -> Vec<f32> {
        let (tokens, queries) = (queries.len() / WIDTH, queries.as_chunks::<HEAD_WIDTH>().0);
        let mut heard = vec![[0.0; HEAD_WIDTH]; queries.len()];
        let level = Level::new();
        let mix =
            |shares: [&[f32]; 2], rows: &[Part]| dispatch!(level, it => mix(it, shares, rows));
        for (head, Head { keys, values }) in self.0.iter().enumerate() {
            let mut fits = [(); 2].map(|()| vec![[0.0; HEAD_WIDTH]; keys.len()]);
            for first in (0..tokens).step_by(2) {
                let [a, b] = [first, (first + 1).min(tokens - 1)].map(|it| it * HEADS + head);
                for (at, keys) in keys.iter().enumerate() {
                    [fits[0][at], fits[1][at]] = mix([&queries[a], &queries[b]], keys);
                }
                let shares = fits.each_mut().map(|it| softmax(it.as_flattened_mut(), values.len()));
                [heard[a], heard[b]] = mix(shares, values);
            }
        }
        heard.into_flattened()
    }
}

fn parts(tokens: &[f32], head: usize) -> impl Iterator<Item = &Part> {
    tokens.as_chunks().0.chunks_exact(HEADS).map(move |token| &token[head])
}

/// A mix of these rows by a query is the query's fit with each of the keys.
fn transposed_and_scaled(keys: &[&Part]) -> [Part; HEAD_WIDTH] {
    let scale = (HEAD_WIDTH as f32).sqrt().recip();
    let mut rows = [[0.0; HEAD_WIDTH]; HEAD_WIDTH];
    for (column, key) in keys.iter().enumerate() {
        rows.iter_mut().zip(*key).for_each(|(row, value)| row[column] = value * scale);
    }
    rows
}

fn softmax(fits: &mut [f32], tokens: usize) -> &[f32] {
    Softmax::new_mut(&mut fits[..tokens]).dispatch()
}

/// Two weighted sums of the same rows. One alone would leave half of the processor waiting.
#[inline(always)]
fn mix<S: Simd>(simd: S, shares: [&[f32]; 2], rows: &[Part]) -> [Part; 2] {
    let mut sums = [[f32x16::splat(simd, 0.0); 2]; 2];
    for ((row, first), second) in rows.iter().zip(shares[0]).zip(shares[1]) {
        for (sums, share) in sums.iter_mut().zip([first, second]) {
            for (sum, half) in sums.iter_mut().zip(row.as_chunks::<16>().0) {
                *sum = f32x16::from_slice(simd, half).mul_add(*share, *sum);
            }
        }
    }
    let [[a, b], [c, d]] = sums;
    bytemuck::cast([*a, *b, *c, *d])
}
