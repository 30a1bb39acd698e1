//! all-MiniLM-L6-v2 with 8-bit weights, run in this process.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};

use super::Embedder;
use super::files::{ModelFiles, TOKENIZER, WEIGHTS};
use crate::vector::Vector;
use crate::{Error, Result};

/// The longest input that the model was tuned on.
const MAX_TOKENS: usize = 256;
/// More than [`MAX_TOKENS`] can span, so that a huge text is not tokenized only to be cut.
const MAX_BYTES: usize = MAX_TOKENS * 16;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Loads on first use, so that a command that embeds nothing pays nothing.
pub struct LocalEmbedder {
    files: ModelFiles,
    network: OnceLock<Network>,
    loading: Mutex<()>,
}

impl LocalEmbedder {
    pub fn new(files: ModelFiles) -> Self {
        Self { files, network: OnceLock::new(), loading: Mutex::new(()) }
    }

    fn network(&self) -> Result<&Network> {
        let _one_loader = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(network) = self.network.get() {
            return Ok(network);
        }
        let network = Network::load(&self.files)?;
        Ok(self.network.get_or_init(|| network))
    }
}

impl Embedder for LocalEmbedder {
    fn name(&self) -> &str {
        "all-MiniLM-L6-v2-int8"
    }

    fn is_ready(&self) -> bool {
        self.files.are_present()
    }

    fn embed(&self, text: &str) -> Result<Vector> {
        self.network()?.embed(text, Cores::AllIfIdle).map_err(Error::Embedding)
    }

    /// One text a run, on every core: with 8-bit weights, a batch-mate would change a vector.
    fn embed_all(&self, texts: &[&str]) -> Result<Vec<Vector>> {
        let results: Vec<_> = texts.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || -> Result<()> {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(text) = texts.get(index) else { return Ok(()) };
                let vector = self.network()?.embed(text, Cores::One).map_err(Error::Embedding)?;
                results[index].get_or_init(|| vector);
            }
        };
        if !texts.is_empty() {
            self.network()?;
        }
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        thread::scope(|scope| {
            let others: Vec<_> = (1..cores.min(texts.len())).map(|_| scope.spawn(work)).collect();
            work().and(others.into_iter().try_for_each(finish))
        })?;
        Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
    }
}

fn finish<T>(worker: thread::ScopedJoinHandle<'_, T>) -> T {
    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cores {
    /// The most texts a second.
    One,
    /// The shortest wait for one text, where that takes nothing from another.
    AllIfIdle,
}

struct Network {
    model: Model,
    tokenizer: Tokenizer,
    running: AtomicUsize,
    /// A single-threaded runner for each caller that does not get all the cores.
    idle_runners: Mutex<Vec<Arc<ThreadPool>>>,
}

impl Network {
    fn load(files: &ModelFiles) -> Result<Self> {
        files.provide()?;
        let (weights, words) = (files.path(&WEIGHTS), files.path(&TOKENIZER));
        let (model, tokenizer) = thread::scope(|scope| {
            let tokenizer = scope.spawn(|| tokenizers::from_file(&words));
            let model = ModelOptions::with_all_ops().prepack_weights(true).load_file(&weights);
            (model, finish(tokenizer))
        });
        Ok(Self {
            model: model.map_err(|cause| Error::Model { path: weights, cause: cause.into() })?,
            tokenizer: tokenizer.map_err(|cause| Error::Model { path: words, cause })?,
            running: AtomicUsize::new(0),
            idle_runners: Mutex::default(),
        })
    }

    fn embed(&self, text: &str, cores: Cores) -> Result<Vector, Failure> {
        let states = self.run(self.tokenize(text)?, cores)?;
        // The mean of the tokens' states; its length does not matter.
        let mut sum = vec![0.0; states.size(2)];
        for state in states.into_data().chunks_exact(sum.len()) {
            sum.iter_mut().zip(state).for_each(|(total, value)| *total += value);
        }
        Ok(Vector::quantize(&sum))
    }

    fn tokenize(&self, text: &str) -> Result<Vec<i32>, Failure> {
        let options = EncodeOptions::default()
            .with_padding(Override::Off)
            .with_truncation(TruncationParams::new(MAX_TOKENS));
        let start = &text[..text.floor_char_boundary(MAX_BYTES)];
        let encodings = self.tokenizer.encode(start, &options).wait()?;
        Ok(encodings.iter().flat_map(|one| one.ids()).map(|id| id.cast_signed()).collect())
    }

    fn run(&self, ids: Vec<i32>, cores: Cores) -> Result<NdTensor<f32, 3>, Failure> {
        let shape = [1, ids.len()];
        let input = |name, values: NdTensor<i32, 2>| -> Result<_, Failure> {
            Ok((self.model.node_id(name)?, values.into()))
        };
        let inputs = vec![
            input("input_ids", NdTensor::from_data(shape, ids))?,
            input("attention_mask", NdTensor::full(shape, 1))?,
            input("token_type_ids", NdTensor::zeros(shape))?,
        ];
        let output = self.model.node_id("last_hidden_state")?;

        let idle = || self.idle_runners.lock().unwrap_or_else(PoisonError::into_inner);
        let is_alone = self.running.fetch_add(1, Ordering::Relaxed) == 0;
        let runner = (cores == Cores::One || !is_alone)
            .then(|| idle().pop().unwrap_or_else(|| Arc::new(ThreadPool::with_num_threads(1))));
        let options = RunOptions::default().with_thread_pool(runner.clone());
        let result = self.model.run_n(inputs, [output], Some(options));
        idle().extend(runner);
        self.running.fetch_sub(1, Ordering::Relaxed);
        let [states] = result?;
        Ok(states.try_into()?)
    }
}
