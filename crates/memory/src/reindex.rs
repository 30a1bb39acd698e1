//! Rebuilds a bank's whole index from its records, with the same embedder or another.
//!
//! The slow part, embedding, is staged in small transactions while the old index goes on serving.
//! One last transaction swaps everything. So a bank is never half of each, and a run that is
//! interrupted has changed nothing and is picked up by the next.

use precedent_core::Incident;
use precedent_core::digest::digest;
use precedent_core::memories::Fact;

use crate::embed::Calibration;
use crate::entry::{Key, Kind};
use crate::store::log::{self, LogLine};
use crate::store::{Connection, banks, staged};
use crate::vector::Vector;
use crate::{Bank, Memory, Result};

const BATCH: usize = 32;
/// The swap blocks other writers, so it waits until about this little is left for it to embed.
const STRAGGLERS: usize = 32;
const MAX_PASSES: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// The embedder that a new bank would get.
    Preferred,
    BuiltIn,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reindexed {
    pub embedder: String,
    pub incidents: usize,
    pub memories: usize,
}

/// A record that has an entry in the index.
pub(crate) trait Indexed: Sized {
    const KIND: Kind;

    /// Records in the order of their keys, from after the key `after`.
    fn following(
        db: &dyn Connection,
        bank: &Bank,
        after: Key,
        limit: usize,
    ) -> Result<Vec<(Key, Self)>>;

    fn texts_to_embed(&self) -> Vec<String>;

    /// Writes all that is derived from it, given a vector for each of those texts.
    fn index(
        self,
        memory: &Memory,
        db: &dyn Connection,
        bank: &Bank,
        vectors: Vec<Vector>,
    ) -> Result<()>;
}

impl Memory {
    /// `progress` is told how many records are embedded, and how many there are.
    pub fn reindex(
        &self,
        bank: &Bank,
        target: Target,
        mut progress: impl FnMut(usize, usize),
        describe: impl FnOnce(&Reindexed) -> LogLine,
    ) -> Result<Reindexed> {
        let other = self.preferred.as_deref().filter(|_| target == Target::Preferred);
        let bank = &Bank {
            embedder: other.unwrap_or(&*self.embedder).name().to_owned(),
            calibration: other.map(Calibration::measure).transpose()?,
            ..bank.clone()
        };
        let total = self.store.read(|db| staged::count_owners(db, bank))?;
        let mut done = 0;
        let mut advance = |more: usize| {
            done = total.min(done + more);
            progress(done, total);
        };
        for _ in 0..MAX_PASSES {
            let incidents = self.stage::<Incident>(bank, &mut advance)?;
            let facts = self.stage::<Fact>(bank, &mut advance)?;
            if incidents + facts <= STRAGGLERS {
                break;
            }
        }
        self.store.write(|db| {
            banks::set_embedder(db, bank)?;
            let reindexed = Reindexed {
                embedder: bank.embedder.clone(),
                incidents: self.swap::<Incident>(db, bank)?,
                memories: self.swap::<Fact>(db, bank)?,
            };
            staged::clear(db, bank)?;
            log::append(db, bank, describe(&reindexed))?;
            Ok(reindexed)
        })
    }

    /// Embeds the records that have no staged vectors, and returns how many there were.
    fn stage<T: Indexed>(&self, bank: &Bank, advance: &mut impl FnMut(usize)) -> Result<usize> {
        let (mut after, mut embedded) = (0, 0);
        loop {
            let batch = self.store.read(|db| T::following(db, bank, after, BATCH))?;
            let Some((last, _)) = batch.last() else { return Ok(embedded) };
            let mut missing = Vec::new();
            self.store.read(|db| -> Result<()> {
                for wanted in batch.iter().map(|(key, record)| Wanted::of(bank, *key, record)) {
                    if wanted.staged(db)?.is_none() {
                        missing.push(wanted);
                    }
                }
                Ok(())
            })?;
            self.embed_and_stage(bank, T::KIND, &missing)?;
            (after, embedded) = (*last, embedded + missing.len());
            advance(batch.len());
        }
    }

    fn embed_and_stage(&self, bank: &Bank, kind: Kind, missing: &[Wanted]) -> Result<()> {
        if missing.is_empty() {
            return Ok(());
        }
        let texts: Vec<_> = missing.iter().flat_map(Wanted::texts).collect();
        let mut vectors = self.embedder_for(bank, kind)?.embed_all(&texts)?.into_iter();
        self.store.write(|db| {
            missing.iter().try_for_each(|Wanted { kind, key, digest, texts }| {
                staged::put(db, *kind, *key, digest, vectors.by_ref().take(texts.len()).collect())
            })
        })
    }

    /// Indexes every record anew, and returns how many there are.
    fn swap<T: Indexed>(&self, db: &dyn Connection, bank: &Bank) -> Result<usize> {
        let embedder = self.embedder_for(bank, T::KIND)?;
        let (mut after, mut count) = (0, 0);
        loop {
            let batch = T::following(db, bank, after, BATCH)?;
            let Some((last, _)) = batch.last() else { return Ok(count) };
            (after, count) = (*last, count + batch.len());
            for (key, record) in batch {
                let wanted = Wanted::of(bank, key, &record);
                let vectors = match wanted.staged(db)? {
                    Some(staged) => embedder.adopt_all(staged)?,
                    None => embedder.embed_all(&wanted.texts().collect::<Vec<_>>())?,
                };
                record.index(self, db, bank, vectors)?;
            }
        }
    }
}

/// The vectors that one record needs.
struct Wanted {
    kind: Kind,
    key: Key,
    texts: Vec<String>,
    digest: String,
}

impl Wanted {
    fn of<T: Indexed>(bank: &Bank, key: Key, record: &T) -> Self {
        let texts = record.texts_to_embed();
        let size = bank.calibration.map(|it| it.dimensions().to_string()).unwrap_or_default();
        let parts = [&bank.embedder, &size].into_iter().chain(&texts).map(String::as_str);
        Self { kind: T::KIND, key, digest: digest(&parts.collect::<Vec<_>>()), texts }
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(String::as_str)
    }

    fn staged(&self, db: &dyn Connection) -> Result<Option<Vec<Vector>>> {
        staged::get(db, self.kind, self.key, &self.digest)
    }
}
