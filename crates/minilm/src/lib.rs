//! all-MiniLM-L6-v2, a BERT encoder of six layers, put together from `rten`'s kernels.
//!
//! It takes the weights from the model's ONNX file. Running that file's own graph of 800 small
//! steps takes half as long again.

mod adapter;
mod attention;
mod linear;
mod weights;

use std::path::Path;

use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Sum, SumSquareSub};

pub use crate::adapter::Topic;
use crate::attention::Context;
use crate::linear::Linear;
use crate::weights::{Table, Weights};

const LAYERS: usize = 6;
/// How many numbers stand for one token.
const WIDTH: usize = 384;

/// The kernels multiply this many tokens in the time of one.
const TOKENS_AT_ONCE: usize = 6;

pub type State = [f32; WIDTH];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    #[error(transparent)]
    NotOnnx(#[from] rten_onnx::protobuf::ProtobufError),
    #[error(transparent)]
    Adapter(#[from] safetensors::SafeTensorError),
    #[error("the model has no {0}")]
    Missing(String),
    #[error(transparent)]
    Multiplying(#[from] rten_gemm::GemmError),
}

type Result<T> = std::result::Result<T, Error>;

pub struct MiniLm {
    words: Table,
    positions: Table,
    segments: Table,
    norm: Norm,
    layers: Vec<Layer>,
}

impl MiniLm {
    pub fn load(path: &Path) -> Result<Self> {
        let mut weights = Weights::read(path)?;
        let layers = (0..LAYERS).map(|number| Layer::load(&mut weights, number));
        Ok(Self {
            layers: layers.collect::<Result<_>>()?,
            words: weights.table("embeddings.word_embeddings")?,
            positions: weights.table("embeddings.position_embeddings")?,
            segments: weights.table("embeddings.token_type_embeddings")?,
            norm: Norm::load(&mut weights, "embeddings.LayerNorm")?,
        })
    }

    /// The sum of the tokens' last states, which points the same way as their mean.
    ///
    /// It works on every thread of the current `rayon` pool.
    pub fn run(&self, tokens: &[u32], topic: Topic) -> Result<State> {
        let mut states = vec![[0.0; WIDTH]; tokens.len()];
        for (position, (token, state)) in tokens.iter().zip(&mut states).enumerate() {
            self.words.add_row(*token as usize, state)?;
            self.segments.add_row(0, state)?;
            self.positions.add_row(position, state)?;
            self.norm.apply(state);
        }
        // Entering the pool once saves a hand-over at every step.
        rayon::scope(|_| self.layers.iter().try_for_each(|layer| layer.apply(&mut states, topic)))?;

        let mut sum = [0.0; WIDTH];
        states.iter().for_each(|state| add(&mut sum, state));
        Ok(sum)
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    after_attention: Residual,
    widen: Linear,
    narrow: Residual,
}

impl Layer {
    fn load(weights: &mut Weights, number: usize) -> Result<Self> {
        let part = |name| format!("encoder.layer.{number}.{name}");
        Ok(Self {
            query: weights.linear(&part("attention.self.query"))?,
            key: weights.linear(&part("attention.self.key"))?,
            value: weights.linear(&part("attention.self.value"))?,
            after_attention: Residual::load(weights, &part("attention.output"))?,
            widen: weights.linear(&part("intermediate.dense"))?,
            narrow: Residual::load(weights, &part("output"))?,
        })
    }

    /// Tokens depend on each other only through attention, so each core takes some of them.
    fn apply(&self, states: &mut [State], topic: Topic) -> Result<()> {
        let each =
            states.len().div_ceil(rayon::current_num_threads()).next_multiple_of(TOKENS_AT_ONCE);
        let offers = states.par_chunks(each).map(|states| self.offer(states, topic));
        let context = offers.try_reduce(Context::default, |a, b| Ok(a.followed_by(b)))?;
        states.par_chunks_mut(each).try_for_each(|states| self.update(states, &context, topic))
    }

    fn offer(&self, states: &[State], topic: Topic) -> Result<Context> {
        let states = states.as_flattened();
        Ok(Context {
            keys: self.key.apply(states, topic)?,
            values: self.value.apply(states, topic)?,
        })
    }

    fn update(&self, states: &mut [State], context: &Context, topic: Topic) -> Result<()> {
        let heard = context.attend(&self.query.apply(states.as_flattened(), topic)?)?;
        self.after_attention.add_to(states, &heard, topic)?;

        let mut wide = self.widen.apply(states.as_flattened(), topic)?;
        Gelu {}.map_mut(&mut wide);
        self.narrow.add_to(states, &wide, topic)
    }
}

/// The end of each half of a layer: its result is projected, added to the states and normalised.
struct Residual {
    projection: Linear,
    norm: Norm,
}

impl Residual {
    fn load(weights: &mut Weights, name: &str) -> Result<Self> {
        Ok(Self {
            projection: weights.linear(&format!("{name}.dense"))?,
            norm: Norm::load(weights, &format!("{name}.LayerNorm"))?,
        })
    }

    fn add_to(&self, states: &mut [State], result: &[f32], topic: Topic) -> Result<()> {
        let changes = self.projection.apply(result, topic)?;
        for (state, change) in states.iter_mut().zip(changes.as_chunks().0) {
            add(state, change);
            self.norm.apply(state);
        }
        Ok(())
    }
}

struct Norm {
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Norm {
    fn load(weights: &mut Weights, name: &str) -> Result<Self> {
        Ok(Self {
            scales: weights.floats(&format!("{name}.weight"))?,
            biases: weights.floats(&format!("{name}.bias"))?,
        })
    }

    fn apply(&self, state: &mut State) {
        const EPSILON: f32 = 1e-12;
        let mean = Sum::new(state).dispatch() / WIDTH as f32;
        let variance = SumSquareSub::new(state, mean).dispatch() / WIDTH as f32;
        let options = NormalizeOptions {
            pre_scale_bias: mean,
            scale: (variance + EPSILON).sqrt().recip(),
            element_scale: Some(&self.scales),
            bias: 0.0,
            element_bias: Some(&self.biases),
        };
        Normalize::new_mut(state, options).dispatch();
    }
}

fn add(total: &mut State, other: &State) {
    total.iter_mut().zip(other).for_each(|(total, value)| *total += value);
}
