//! Fills large banks quickly, through the real use cases but with approximate vectors.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use etcetera::BaseStrategy;
use precedent_agent::files::Haul;
use precedent_agent::memories::Item;
use precedent_agent::{Agent, Author};
use precedent_core::memories::Reach;
use precedent_memory::embed::{LocalEmbedder, ModelFiles, Remembered};
use precedent_memory::vector::Vector;
use precedent_memory::{Embedder, Memory, Store, Topic};

use crate::data::Failure;
use crate::product::Product;

pub fn incidents(product: &Product, bank: &str, numbers: Range<usize>) -> Result<()> {
    let records = numbers.map(|n| serde_json::from_value(Failure::nth(n).record()));
    let haul = Haul { incidents: records.collect::<Result<_, _>>()?, ..Haul::default() };
    agent(product)?.import(&bank.parse()?, &Author::person("benchmark"), haul, |_| ())?;
    Ok(())
}

pub fn memories(product: &Product, bank: &str, numbers: Range<usize>) -> Result<()> {
    let (agent, bank) = (agent(product)?, bank.parse()?);
    for batch in numbers.collect::<Vec<_>>().chunks(500) {
        let item = |n: &usize| Item { content: Failure::nth(*n).memory(), ..Item::default() };
        agent.memories(&bank, &Reach::Bank).retain(batch.iter().map(item).collect())?;
    }
    Ok(())
}

fn agent(product: &Product) -> Result<Agent> {
    static EMBEDDER: std::sync::OnceLock<Arc<Blended>> = std::sync::OnceLock::new();
    let cache = etcetera::choose_base_strategy()?.cache_dir().join("precedent");
    let embedder = EMBEDDER.get_or_init(|| {
        let files = ModelFiles::cached(&cache, None, Box::new(|_, _| ()));
        Arc::new(Blended(Remembered::new(Arc::new(LocalEmbedder::new(files)))))
    });
    Ok(Agent::new(Memory::new(Store::open(&product.database)?, embedder.clone())))
}

/// A text's vector as the mean of its clauses' real vectors, weighted by their words. Clauses
/// recur, so 100,000 records cost a few thousand runs of the model. Queries use the model itself.
struct Blended(Remembered);

impl Embedder for Blended {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn is_ready(&self) -> bool {
        self.0.is_ready()
    }

    fn embed(&self, text: &str, topic: Topic) -> precedent_memory::Result<Vector> {
        let mut vectors = Vec::new();
        for clause in text.replace(char::is_numeric, "").split([':', ',']) {
            let words = clause.split_whitespace().count();
            vectors.extend(std::iter::repeat_n(self.0.embed(clause.trim(), topic)?, words));
        }
        Ok(Vector::mean(&vectors))
    }
}
