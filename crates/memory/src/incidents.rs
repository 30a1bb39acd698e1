//! Writes incidents and their entries in the index together.
//!
//! Embedding is slow and a write blocks other writers, so each write is first rehearsed on a read
//! of the store, and what it will need is embedded before the real one begins.

use std::collections::{HashMap, HashSet};

use precedent_core::Incident;
use precedent_core::digest::digest;
use precedent_core::reimport::Identity;

use crate::entry::{Entry, Key, Kind, Passage};
use crate::passage::{Excerpt, excerpts};
use crate::precedents::labels;
use crate::reindex::Indexed;
use crate::store::incidents::{self, Stored};
use crate::store::log::{self, LogLine};
use crate::store::{Connection, identities};
use crate::vector::Vector;
use crate::{Bank, Error, Memory, Result};

/// What became of an incident that was brought to memory, with the id that it has there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Absorbed {
    Added(String),
    Updated(String),
    Unchanged(String),
    /// A person had it forgotten, so it stays out.
    Forgotten,
}

impl Absorbed {
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Added(id) | Self::Updated(id) | Self::Unchanged(id) => Some(id),
            Self::Forgotten => None,
        }
    }
}

/// An incident as it should be stored, and what it replaces.
struct Revision {
    before: Option<Stored>,
    after: Incident,
}

type Vectors = HashMap<String, Vector>;

/// Embedding that was done before a write began. What it lacks is embedded during the write.
#[derive(Default)]
pub struct Prepared(Vectors);

impl Memory {
    /// Stores incidents from outside, in one transaction, never doubling one that is known.
    pub fn absorb(
        &self,
        bank: &Bank,
        incoming: &[Incident],
        describe: impl Fn(&Absorbed) -> Option<LogLine>,
    ) -> Result<Vec<Absorbed>> {
        let mut incoming = incoming.to_vec();
        incoming.iter_mut().for_each(Incident::sanitize);
        let rehearsed: Vec<_> = self.store.read(|db| {
            incoming.iter().filter_map(|new| place(db, bank, new).transpose()).collect()
        })?;
        let vectors = self.embed_ahead(bank, &rehearsed)?;
        self.store.write(|db| {
            let absorb_one = |new| {
                let absorbed = self.absorb_one(db, bank, new, &vectors)?;
                describe(&absorbed).map_or(Ok(()), |line| log::append(db, bank, line))?;
                Ok(absorbed)
            };
            incoming.iter().map(absorb_one).collect()
        })
    }

    /// `incoming` as it would be stored, or `None` if it would be kept out as forgotten.
    pub fn rehearse(&self, bank: &Bank, incoming: &Incident) -> Result<Option<Incident>> {
        Ok(self.store.read(|db| place(db, bank, incoming))?.map(|revision| revision.after))
    }

    /// Changes the incident `id` and logs the line that `change` returns. `None` if there is no
    /// such incident. `change` runs more than once, so it must have no other effect.
    pub fn revise<E: From<Error>>(
        &self,
        bank: &Bank,
        id: &str,
        change: impl Fn(&mut Incident) -> Result<LogLine, E>,
    ) -> Result<Option<Incident>, E> {
        let draft = |db: &dyn Connection| -> Result<_, E> {
            let Some(stored) = incidents::by_id(db, bank, id)? else { return Ok(None) };
            let mut after = stored.incident.clone();
            let line = change(&mut after)?;
            after.sanitize();
            Ok(Some((Revision { before: Some(stored), after }, line)))
        };
        let Some((rehearsed, _)) = self.store.read(draft)? else { return Ok(None) };
        let vectors = self.embed_ahead(bank, &[rehearsed])?;
        self.store.write(|db| {
            let Some((revision, line)) = draft(db)? else { return Ok(None) };
            self.save(db, bank, &revision, &vectors)?;
            log::append(db, bank, line)?;
            Ok(Some(revision.after))
        })
    }

    /// Embeds a sanitized incident that [`Self::add`] is about to be given.
    pub fn prepare(&self, bank: &Bank, incident: &Incident) -> Result<Prepared> {
        self.embed_ahead(bank, &[Revision { before: None, after: incident.clone() }]).map(Prepared)
    }

    /// Absorbs a sanitized incident as one part of the caller's transaction.
    pub fn add(
        &self,
        db: &dyn Connection,
        bank: &Bank,
        incident: &Incident,
        Prepared(vectors): &Prepared,
    ) -> Result<Absorbed> {
        self.absorb_one(db, bank, incident, vectors)
    }

    fn absorb_one(
        &self,
        db: &dyn Connection,
        bank: &Bank,
        new: &Incident,
        vectors: &Vectors,
    ) -> Result<Absorbed> {
        let Some(revision) = place(db, bank, new)? else { return Ok(Absorbed::Forgotten) };
        let id = revision.after.id.clone();
        let (key, absorbed) = match &revision.before {
            Some(before) if before.incident == revision.after && !revision.needs_indexing() => {
                (before.key, Absorbed::Unchanged(id))
            }
            Some(_) => (self.save(db, bank, &revision, vectors)?, Absorbed::Updated(id)),
            None => (self.save(db, bank, &revision, vectors)?, Absorbed::Added(id)),
        };
        identities::remember(db, bank, key, &new.identity())?;
        Ok(absorbed)
    }

    fn embed_ahead(&self, bank: &Bank, revisions: &[Revision]) -> Result<Vectors> {
        let texts: HashSet<String> = revisions
            .iter()
            .filter(|revision| revision.needs_indexing())
            .flat_map(|revision| revision.after.texts_to_embed())
            .collect();
        if texts.is_empty() {
            return Ok(Vectors::new());
        }
        let borrowed: Vec<_> = texts.iter().map(String::as_str).collect();
        let vectors = self.embedder_for(bank, Kind::Incidents)?.embed_all(&borrowed)?;
        Ok(texts.into_iter().zip(vectors).collect())
    }

    fn save(
        &self,
        db: &dyn Connection,
        bank: &Bank,
        revision: &Revision,
        vectors: &Vectors,
    ) -> Result<Key> {
        let incident = &revision.after;
        let key = incidents::put(db, bank, incident, &index_digest(incident))?;
        identities::remember(db, bank, key, &incident.identity())?;
        if revision.needs_indexing() {
            let passages = excerpts(incident)
                .iter()
                .map(|excerpt| self.passage(bank, excerpt, vectors))
                .collect::<Result<_>>()?;
            let entry = Entry { key, at: incident.started_at, labels: labels(incident), passages };
            bank.put_entry(db, Kind::Incidents, &entry)?;
        }
        Ok(key)
    }

    fn passage(&self, bank: &Bank, excerpt: &Excerpt, vectors: &Vectors) -> Result<Passage> {
        let embed = |text: &String| match vectors.get(text) {
            Some(vector) => Ok(vector.clone()),
            // Another writer changed the incident after the rehearsal.
            None => self.embedder_for(bank, Kind::Incidents)?.embed(text),
        };
        let vector = excerpt.embedded.as_ref().map(embed).transpose()?;
        Ok(Passage { role: excerpt.role as u8, terms: excerpt.terms(), vector })
    }
}

impl Indexed for Incident {
    const KIND: Kind = Kind::Incidents;

    fn following(
        db: &dyn Connection,
        bank: &Bank,
        after: Key,
        limit: usize,
    ) -> Result<Vec<(Key, Self)>> {
        let stored = incidents::following(db, bank, after, limit)?;
        Ok(stored.into_iter().map(|stored| (stored.key, stored.incident)).collect())
    }

    fn texts_to_embed(&self) -> Vec<String> {
        excerpts(self).into_iter().filter_map(|excerpt| excerpt.embedded).collect()
    }

    fn index(
        self,
        memory: &Memory,
        db: &dyn Connection,
        bank: &Bank,
        vectors: Vec<Vector>,
    ) -> Result<()> {
        let vectors = self.texts_to_embed().into_iter().zip(vectors).collect();
        memory.save(db, bank, &Revision { before: None, after: self }, &vectors).map(drop)
    }
}

impl Revision {
    fn needs_indexing(&self) -> bool {
        self.before.as_ref().is_none_or(|before| before.indexed != index_digest(&self.after))
    }
}

/// Changes whenever the incident's entry would.
fn index_digest(incident: &Incident) -> String {
    let start = incident.started_at.map(|start| start.to_string()).unwrap_or_default();
    let (excerpts, labels) = (excerpts(incident), labels(incident).join(" "));
    let texts = excerpts.iter().map(|excerpt| excerpt.text.as_str());
    digest(&texts.chain([start.as_str(), labels.as_str()]).collect::<Vec<_>>())
}

/// Where `new` belongs: in a stored incident, beside them all, or nowhere if it was forgotten.
fn place(db: &dyn Connection, bank: &Bank, new: &Incident) -> Result<Option<Revision>> {
    let identity = new.identity();
    if let Some(stored) = known_as(db, bank, new, &identity)? {
        let is_copy = is_replaced_copy(db, bank, new, &identity, &stored)?;
        let after =
            if is_copy { stored.incident.clone() } else { stored.incident.merged_with(new) };
        return Ok(Some(Revision { before: Some(stored), after }));
    }
    if identities::is_forgotten(db, bank, &identity)? {
        return Ok(None);
    }
    let after = Incident { id: free_id(db, bank, &new.id, &identity)?, ..new.clone() };
    Ok(Some(Revision { before: None, after }))
}

fn known_as(
    db: &dyn Connection,
    bank: &Bank,
    new: &Incident,
    identity: &Identity,
) -> Result<Option<Stored>> {
    if let Some(key) = identities::holders(db, bank, &identity.content)?.first() {
        return incidents::by_key(db, *key);
    }
    for clue in &identity.clues {
        for key in identities::holders(db, bank, clue)? {
            let suspect = incidents::by_key(db, key)?;
            if suspect.as_ref().is_some_and(|stored| new.is_revision_of(&stored.incident)) {
                return Ok(suspect);
            }
        }
    }
    Ok(None)
}

/// Whether this very file was read before, and another copy of the account has taken its place.
/// A draft and its final version in one folder would otherwise take turns, at every import.
fn is_replaced_copy(
    db: &dyn Connection,
    bank: &Bank,
    new: &Incident,
    identity: &Identity,
    stored: &Stored,
) -> Result<bool> {
    let was_read = |digest| Ok(identities::holders(db, bank, digest)?.contains(&stored.key));
    match &identity.file {
        Some(file) if new.source != stored.incident.source && was_read(file)? => {
            was_read(&identity.content)
        }
        _ => Ok(false),
    }
}

/// `wanted` if no other incident has it, or else `wanted` with a suffix from its content.
fn free_id(db: &dyn Connection, bank: &Bank, wanted: &str, identity: &Identity) -> Result<String> {
    let as_given = (!wanted.is_empty()).then(|| wanted.to_owned());
    for id in as_given.into_iter().chain(identity.derived_ids(wanted)) {
        if incidents::key_of(db, bank, &id)?.is_none() {
            return Ok(id);
        }
    }
    Err(Error::Corrupt(format!("no id is free for {wanted:?}")))
}
