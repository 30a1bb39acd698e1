//! `simulate`.

use std::num::NonZeroUsize;

use anyhow::Result;
use precedent_simulator::Simulation;

use crate::context::{embedder, show};
use crate::settings::{Flags, Settings};
use crate::{progress, render};

const SEEDS: u8 = 5;

#[derive(clap::Args)]
pub struct Simulate {
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// How many seeds to run [default: 5, or 1 with a language model]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    seeds: Option<u8>,

    /// How many incidents to score on each seed, after half as many of history
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=5000))]
    incidents: u16,

    /// Leave the language model out, even if one is configured
    #[arg(long)]
    no_model: bool,
}

impl Simulate {
    /// It never opens the user's database.
    pub fn run(self, flags: Flags) -> Result<()> {
        let json = flags.json;
        let settings = Settings::load(flags)?;
        let asks_model = !self.no_model && settings.llm.model()?.is_some();
        if asks_model {
            render::note("Four policies ask the language model at each step; --no-model does not.");
        }
        let seeds = usize::from(self.seeds.unwrap_or(if asks_model { 1 } else { SEEDS }));
        let simulation = Simulation {
            first_seed: self.seed,
            seeds: NonZeroUsize::try_from(seeds)?,
            incidents: usize::from(self.incidents).try_into()?,
            embedder: embedder(&settings),
            model: &|| settings.llm.model().ok().flatten().filter(|_| asks_model),
        };
        let bar = progress::counting("Simulating", seeds);
        let report = simulation.run(|| bar.inc(1))?;
        drop(bar);
        show(json, &report, render::simulation)
    }
}
