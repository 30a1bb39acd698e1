//! all-MiniLM-L6-v2 with 8-bit weights, run in this process.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use precedent_minilm::MiniLm;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};

use super::files::{ModelFiles, TOKENIZER, WEIGHTS};
use super::{Embedder, Topic};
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
    /// The number counts the adapters for incidents, since their vectors are stored.
    fn name(&self) -> &str {
        "all-MiniLM-L6-v2-int8-tuned-1"
    }

    fn is_ready(&self) -> bool {
        self.files.are_present()
    }

    fn embed(&self, text: &str, topic: Topic) -> Result<Vector> {
        self.network()?.embed(text, topic, Cores::AllIfIdle).map_err(Error::Embedding)
    }

    /// Each core takes one text after another. They are threads of its own, so that a question
    /// never queues behind an import.
    fn embed_all(&self, texts: &[&str], topic: Topic) -> Result<Vec<Vector>> {
        let results: Vec<_> = texts.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || -> Result<()> {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(text) = texts.get(index) else { return Ok(()) };
                let vector =
                    self.network()?.embed(text, topic, Cores::One).map_err(Error::Embedding)?;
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
    tokenizer: Tokenizer,
    model: MiniLm,
    running: AtomicUsize,
    /// A single-threaded pool for each caller that does not get all the cores.
    idle_pools: Mutex<Vec<ThreadPool>>,
}

impl Network {
    fn load(files: &ModelFiles) -> Result<Self> {
        files.provide()?;
        let (words, weights) = (files.path(&TOKENIZER), files.path(&WEIGHTS));
        let (tokenizer, model) = thread::scope(|scope| {
            let model = scope.spawn(|| MiniLm::load(&weights));
            (tokenizers::from_file(&words), finish(model))
        });
        Ok(Self {
            model: model.map_err(|cause| Error::Model { path: weights, cause: cause.into() })?,
            tokenizer: tokenizer.map_err(|cause| Error::Model { path: words, cause })?,
            running: AtomicUsize::new(0),
            idle_pools: Mutex::default(),
        })
    }

    fn embed(&self, text: &str, topic: Topic, cores: Cores) -> Result<Vector, Failure> {
        let tokens = self.tokenize(text)?;
        let run = || Ok(Vector::quantize(&self.model.run(&tokens, topic)?));
        let is_alone = self.running.fetch_add(1, Ordering::Relaxed) == 0;
        let vector =
            if cores == Cores::AllIfIdle && is_alone { run() } else { self.on_one_core(run) };
        self.running.fetch_sub(1, Ordering::Relaxed);
        vector
    }

    fn tokenize(&self, text: &str) -> Result<Vec<u32>, Failure> {
        let options = EncodeOptions::default()
            .with_padding(Override::Off)
            .with_truncation(TruncationParams::new(MAX_TOKENS));
        let start = &text[..text.floor_char_boundary(MAX_BYTES)];
        let encodings = self.tokenizer.encode(start, &options).wait()?;
        Ok(encodings.iter().flat_map(|one| one.ids()).copied().collect())
    }

    fn on_one_core(
        &self,
        run: impl FnOnce() -> Result<Vector, Failure> + Send,
    ) -> Result<Vector, Failure> {
        let idle = || self.idle_pools.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let pool = spare.map_or_else(|| ThreadPoolBuilder::new().num_threads(1).build(), Ok)?;
        let vector = pool.install(run);
        idle().push(pool);
        vector
    }
}
