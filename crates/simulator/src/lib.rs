//! A seeded benchmark: the product and simpler policies are put on call for the same incidents.

mod policy;
pub mod report;
mod world;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::{panic, thread};

use precedent_agent::Result;
use precedent_llm::Model;
use precedent_memory::Embedder;
use precedent_memory::embed::Remembered;
use rand::SeedableRng;

use policy::{Gated, Habit, Notebook, Policy, Remembering, Reuse, Unaided};
use report::{Report, Standing, Tally};
use world::World;

pub struct Simulation<'a> {
    pub first_seed: u64,
    pub seeds: NonZeroUsize,
    /// How many are scored on each seed. Half as many come before them, as history.
    pub incidents: NonZeroUsize,
    pub embedder: Arc<dyn Embedder>,
    /// Gives each policy that chooses through a language model a client of its own.
    pub model: &'a (dyn Fn() -> Option<Model> + Sync),
}

#[derive(Clone, Copy)]
enum Contender {
    Gated,
    Hint,
    Naive,
    NoMemory,
    Random,
    Always { key: &'static str, name: &'static str },
}

impl Contender {
    fn all() -> Vec<Self> {
        let habits = world::actions().map(|(key, name)| Self::Always { key, name });
        let thinkers = [Self::Gated, Self::Hint, Self::Naive, Self::NoMemory, Self::Random];
        thinkers.into_iter().chain(habits).collect()
    }

    fn name(self) -> String {
        match self {
            Self::Gated => "gated".to_owned(),
            Self::Hint => "hint".to_owned(),
            Self::Naive => "naive".to_owned(),
            Self::NoMemory => "no_memory".to_owned(),
            Self::Random => "random".to_owned(),
            Self::Always { key, .. } => format!("always_{key}"),
        }
    }
}

impl Simulation<'_> {
    /// `on_seed` is called as each seed is finished.
    pub fn run(&self, on_seed: impl Fn() + Sync) -> Result<Report> {
        let seeds: Vec<_> =
            (0..self.seeds.get() as u64).map(|nth| self.first_seed.wrapping_add(nth)).collect();
        let embedder: Arc<dyn Embedder> = Arc::new(Remembered::new(Arc::clone(&self.embedder)));
        let play = |seed: &u64| self.play(*seed, &embedder).inspect(|_| on_seed());
        let by_seed = on_every_core(&seeds, play)?;
        let standing = |(place, contender): (usize, Contender)| {
            let tallies: Vec<_> = by_seed.iter().map(|tallies| tallies[place].clone()).collect();
            (contender.name(), Standing::of(&tallies))
        };
        Ok(Report {
            seeds,
            history: self.history(),
            incidents: self.incidents.get(),
            model: (self.model)().map(|model| model.name().to_owned()),
            policies: Contender::all().into_iter().enumerate().map(standing).collect(),
        })
    }

    fn history(&self) -> usize {
        self.incidents.get() / 2
    }

    /// One tally for each contender.
    fn play(&self, seed: u64, embedder: &Arc<dyn Embedder>) -> Result<Vec<Tally>> {
        let world = World::new(seed, self.history(), self.incidents.get());
        let test = |contender| world.test(self.policy(contender, seed, embedder)?.as_mut());
        Contender::all().into_iter().map(test).collect()
    }

    fn policy(
        &self,
        contender: Contender,
        seed: u64,
        embedder: &Arc<dyn Embedder>,
    ) -> Result<Box<dyn Policy>> {
        let notebook = || Notebook::new(Arc::clone(embedder), (self.model)());
        Ok(match contender {
            Contender::Gated => Box::new(Gated::new(notebook()?)),
            Contender::Hint => Box::new(Remembering::new(Reuse::Hinted, notebook()?)),
            Contender::Naive => Box::new(Remembering::new(Reuse::NearestSuccess, notebook()?)),
            Contender::NoMemory => {
                Box::new(Unaided { embedder: Arc::clone(embedder), model: (self.model)() })
            }
            // The complement, so that its dice are not the world's.
            Contender::Random => Box::new(Habit::Random(SeedableRng::seed_from_u64(!seed))),
            Contender::Always { name, .. } => Box::new(Habit::Always(name)),
        })
    }
}

/// Plain threads, not a work-stealing pool: a worker that waits for the embedder would take up
/// another seed meanwhile, and could then wait for a lock that it holds itself.
fn on_every_core<T: Send>(
    seeds: &[u64],
    play: impl Fn(&u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let mut results = Vec::new();
    for batch in seeds.chunks(4 * cores) {
        thread::scope(|scope| {
            let playing: Vec<_> = batch.iter().map(|seed| scope.spawn(|| play(seed))).collect();
            for seed in playing {
                results.push(seed.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            }
        });
    }
    results.into_iter().collect()
}
