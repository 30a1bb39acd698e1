//! Inputs at the edge of what users bring. Imports here run the real model.

use std::fs::{self, File};

use anyhow::{Result, ensure};
use precedent_memory::entry::{Entry, Kind, Passage};
use precedent_memory::search::{Filter, Probe, Searches};
use precedent_memory::store::banks;
use precedent_memory::terms::Terms;
use precedent_memory::vector::Vector;
use precedent_memory::{Error, Store};

use crate::data::{self, Failure};
use crate::features::{PROCESSES, REQUESTS, brief};
use crate::product::{Product, finish, peak, peak_of};
use crate::seed;
use crate::table::Table;

const SMALL_BANKS: usize = 200;
const MILLION: usize = 1_000_000;

pub fn documents(product: &Product, table: &mut Table, count: usize) -> Result<()> {
    const BANK: &str = "documents";
    fs::create_dir(product.path("postmortems"))?;
    for n in 0..count {
        fs::write(product.path(&format!("postmortems/{n}.md")), Failure::nth(n).postmortem(20))?;
    }
    let run = |args: &[&str]| product.run(BANK, args);
    table
        .time(&format!("`import`, {count} postmortems"), 1, |_| run(&["import", "postmortems"]))?;
    table.time("`import`, the same again", 1, |_| run(&["import", "postmortems"]))?;
    table.time("`ask` among them", PROCESSES, |n| run(&["ask", &Failure::asked(n).alert()]))?;
    let ask = product.command(BANK, &["ask", &Failure::asked(0).alert()]);
    table.memory("`ask` among them, peak memory", peak_of(ask)?);

    fs::write(product.path("pasted.log"), data::log(10 << 20))?;
    table.time("`ask` with a 10 MB log", 3, |_| {
        let mut ask = product.command(BANK, &["ask", "-"]);
        ask.stdin(File::open(product.path("pasted.log"))?);
        finish(ask)
    })?;
    fs::write(product.path("long.md"), Failure::nth(count).postmortem(10_000))?;
    table.time("`import`, one postmortem of 1 MB", 1, |_| run(&["import", "long.md"]))?;

    // Only kinds of failure that were imported have a precedent.
    let known: Vec<_> = (0..REQUESTS * 20).filter(|n| Failure::asked(*n).is_below(count)).collect();
    let server = product.serve(BANK)?;
    let ask = |n: usize| brief(&server, BANK, known[n % known.len()]);
    table.time("HTTP brief among them", REQUESTS, ask)?;
    let mut import = product.command("second", &["import", "postmortems"]).spawn()?;
    table.time("HTTP brief during an import", REQUESTS, ask)?;
    ensure!(import.try_wait()?.is_none(), "the import ended before the briefs");
    import.kill()?;
    Ok(import.wait().map(drop)?)
}

pub fn small_banks(product: &Product, table: &mut Table) -> Result<()> {
    let bank = |n| format!("small-{n}");
    (0..SMALL_BANKS).try_for_each(|n| seed::incidents(product, &bank(n), 0..25))?;
    let server = product.serve(&bank(0))?;
    let name = format!("HTTP brief, first in each of {SMALL_BANKS} small banks");
    table.time(&name, SMALL_BANKS, |n| brief(&server, &bank(n), 0))?;
    table.memory("That server's peak memory", peak(&server.process));
    Ok(())
}

/// The store's search alone, with random vectors.
pub fn million(product: &Product, table: &mut Table) -> Result<()> {
    let store = Store::open(&product.database)?;
    let bank = store.write(|db| banks::create(db, &Default::default(), "synthetic", None))?;
    let shelf = bank.shelf(Kind::Memories);
    let texts: Vec<_> = (0..100_000).map(|n| Terms::of(&Failure::nth(n).memory())).collect();
    store.write(|db| {
        for n in 0..MILLION {
            let (terms, vector) = (texts[n % texts.len()].clone(), Some(random_vector(n)));
            let passages = vec![Passage { role: 0, terms, vector }];
            db.put_entry(shelf, &Entry { key: n as i64, at: None, labels: Vec::new(), passages })?;
        }
        Ok::<_, Error>(())
    })?;
    table.time("Loading 1,000,000 entries", 1, |_| Ok(store.warm(shelf, Searches::Many)?))?;
    table.time("Retrieval among them", 21, |n| {
        let terms = Terms::of(&Failure::asked(n).alert());
        let terms: Vec<_> = terms.iter().map(|(term, _)| term).collect();
        let (vector, filter) = (&random_vector(n), &Filter::EVERYTHING);
        let found = store.candidates(shelf, &Probe { vector, terms: &terms, filter, depth: 64 })?;
        ensure!(found.entries.iter().any(|entry| entry.key == n as i64), "the nearest was missed");
        Ok(())
    })
}

fn random_vector(seed: usize) -> Vector {
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::SmallRng::seed_from_u64(seed as u64);
    Vector::new((0..384).map(|_| random.random_range(-127..=127)).collect())
}
