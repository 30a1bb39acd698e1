//! all-MiniLM-L6-v2 with 8-bit weights, run in this process.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use precedent_minilm::{Cores, MiniLm, Tokenizer};

use super::Embedder;
use super::files::{ModelFiles, TOKENIZER, WEIGHTS};
use crate::vector::Vector;
use crate::{Error, Result};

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
        self.network()?.embed(text, Cores::All)
    }

    /// Each core takes one text after another. They are threads of its own, so that a question
    /// never queues behind an import.
    fn embed_all(&self, texts: &[&str]) -> Result<Vec<Vector>> {
        let results: Vec<_> = texts.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || -> Result<()> {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(text) = texts.get(index) else { return Ok(()) };
                let vector = self.network()?.embed(text, Cores::One)?;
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

struct Network {
    tokenizer: Tokenizer,
    model: MiniLm,
    running: AtomicUsize,
}

impl Network {
    fn load(files: &ModelFiles) -> Result<Self> {
        files.provide()?;
        let (words, weights) = (files.path(&TOKENIZER), files.path(&WEIGHTS));
        let unusable = |path| |cause| Error::Model { path, cause: Box::new(cause) };
        Ok(Self {
            tokenizer: Tokenizer::load(&words).map_err(unusable(words))?,
            model: MiniLm::load(&weights).map_err(unusable(weights))?,
            running: AtomicUsize::new(0),
        })
    }

    /// It takes no more than one core while another text is being embedded.
    fn embed(&self, text: &str, cores: Cores) -> Result<Vector> {
        let tokens = self.tokenizer.tokens(text);
        let is_alone = self.running.fetch_add(1, Ordering::Relaxed) == 0;
        let sum = self.model.run(&tokens, if is_alone { cores } else { Cores::One });
        self.running.fetch_sub(1, Ordering::Relaxed);
        Ok(Vector::quantize(&sum.map_err(|cause| Error::Embedding(cause.into()))?))
    }
}
