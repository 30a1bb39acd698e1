//! Times every feature through every interface, on generated data. `cargo bench -- --help` has
//! the options, and docs/figures.md the method.

mod data;
mod extremes;
mod features;
mod product;
mod seed;
mod table;

use anyhow::Result;
use clap::Parser;

use crate::product::Product;
use crate::table::Table;

#[derive(Parser)]
struct Options {
    /// The sizes of bank: each holds that many incidents and as many memories
    #[arg(long, value_delimiter = ',', default_value = "1000,10000,100000")]
    sizes: Vec<usize>,

    /// What to run
    #[arg(long, value_delimiter = ',', default_value = "incidents,memories,extremes")]
    parts: Vec<Part>,

    /// Use this PostgreSQL database, which must be empty, in place of SQLite
    #[arg(long, value_name = "URL")]
    postgres: Option<String>,

    /// How many postmortems the import among the extremes reads
    #[arg(long, default_value_t = 500)]
    documents: usize,

    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Incidents,
    Memories,
    /// Imports, a huge log, a long document, and many small banks
    Extremes,
    /// Retrieval alone among a million synthetic entries
    Million,
}

fn main() -> Result<()> {
    let mut options = Options::parse();
    options.sizes.sort_unstable();
    let product = Product::new(options.postgres)?;
    let mut table = Table::default();
    let wants = |part| options.parts.contains(&part);
    let mut stored = 0;
    for size in options.sizes {
        table.column(&size.to_string());
        if wants(Part::Incidents) {
            seed::incidents(&product, features::INCIDENTS, stored..size)?;
            features::incidents(&product, &mut table)?;
        }
        if wants(Part::Memories) {
            seed::memories(&product, features::MEMORIES, stored..size)?;
            features::memories(&product, &mut table)?;
        }
        stored = size;
    }
    print!("{table}");

    let mut table = Table::default();
    table.column("");
    if wants(Part::Extremes) {
        extremes::documents(&product, &mut table, options.documents)?;
        extremes::small_banks(&product, &mut table)?;
    }
    if wants(Part::Million) {
        extremes::million(&product, &mut table)?;
    }
    print!("{table}");
    Ok(())
}
