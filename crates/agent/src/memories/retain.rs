//! Retain: read each item into facts, embed them, and keep them all in one transaction.

use std::collections::HashSet;

use precedent_core::memories::{Customer, Kind, Origin, Reach, Statement};
use precedent_ingest::facts::{passages, statement};
use precedent_memory::Bank;
use precedent_memory::memories::{Draft, Embedded, View};
use precedent_memory::store::{Connection, documents};

use super::item::{Admitted, Mode};
use super::{Item, Memories};
use crate::{Error, Result};

const MAX_ITEMS: usize = 10_000;
const MAX_PASSAGES: usize = 50_000;

impl Memories<'_> {
    /// All of the items are on disk and searchable when this returns, or none is.
    ///
    /// Returns the id of each item's document.
    pub fn retain(&self, items: Vec<Item>) -> Result<Vec<String>> {
        let admitted = self.admit(items)?;
        let ids = admitted.iter().map(|item| item.origin.document.clone()).collect();
        let bank = self.agent.memory.bank_or_create(self.name)?;
        let prepared = self.prepare(&bank, admitted)?;
        self.write(|db| self.keep(db, &bank, prepared))?;
        Ok(ids)
    }

    pub(super) fn admit(&self, items: Vec<Item>) -> Result<Vec<Admitted>> {
        if items.len() > MAX_ITEMS {
            return Err(Error::invalid("items", format!("a batch has at most {MAX_ITEMS}")));
        }
        let now = self.agent.now();
        let admitted: Vec<_> =
            items.into_iter().map(|item| item.admit(self.reach, now)).collect::<Result<_>>()?;
        if admitted.iter().map(|item| passages(&item.text).len()).sum::<usize>() > MAX_PASSAGES {
            let problem = format!("a batch has at most {MAX_PASSAGES} turns and paragraphs");
            return Err(Error::invalid("items", problem));
        }
        Ok(admitted)
    }

    /// All the slow work.
    pub(super) fn prepare(
        &self,
        bank: &Bank,
        items: Vec<Admitted>,
    ) -> Result<Vec<(Mode, Embedded)>> {
        let modes: Vec<_> = items.iter().map(|item| item.mode).collect();
        let mut drafts: Vec<_> = items.iter().map(Admitted::read).collect();
        self.extract(&mut drafts)?;
        for (draft, item) in drafts.iter_mut().zip(&items) {
            for statement in &mut draft.statements {
                add_entities(statement, &item.entities);
            }
        }
        Ok(modes.into_iter().zip(self.agent.memory.embed_drafts(bank, drafts)?).collect())
    }

    /// Items of one batch that share an id make one document.
    pub(super) fn keep(
        &self,
        db: &dyn Connection,
        bank: &Bank,
        prepared: Vec<(Mode, Embedded)>,
    ) -> Result<()> {
        let mut begun: HashSet<(Option<Customer>, String)> = HashSet::new();
        let now = self.agent.now();
        for (mode, embedded) in prepared {
            let Origin { owner, document, .. } = embedded.origin();
            if mode != Mode::New && begun.insert((owner.clone(), document.clone())) {
                self.make_way(db, bank, embedded.origin(), mode, &begun)?;
            }
            embedded.keep(db, bank, now)?;
        }
        Ok(())
    }

    /// Deletes what a document replaces. Another customer's document is never among that.
    fn make_way(
        &self,
        db: &dyn Connection,
        bank: &Bank,
        origin: &Origin,
        mode: Mode,
        begun: &HashSet<(Option<Customer>, String)>,
    ) -> Result<()> {
        let namesakes = documents::with_id(db, bank, &View::of(self.reach), &origin.document)?;
        let are_all_owned = namesakes.iter().all(|known| known.origin.owner.is_some());
        if origin.owner.is_none() && !namesakes.is_empty() && are_all_owned {
            // Sharing it with the whole bank would leak what was most likely meant for them.
            let problem = format!("{} is a customer's: tag the item as theirs", origin.document);
            return Err(Error::invalid("document_id", problem));
        }
        let is_shared_anew = begun.contains(&(None, origin.document.clone()));
        let takes_shared = *self.reach == Reach::Bank && !is_shared_anew;
        for known in namesakes.iter().filter(|_| mode == Mode::Replace) {
            if known.origin.owner == origin.owner || (known.origin.owner.is_none() && takes_shared)
            {
                documents::delete(db, bank, known)?;
            }
        }
        Ok(())
    }
}

impl Admitted {
    fn read(&self) -> Draft {
        let read = |passage| attributed(statement(passage, self.origin.mentioned_at), &self.origin);
        let statements = passages(&self.text).into_iter().map(read).collect();
        Draft { text: self.text.clone(), origin: self.origin.clone(), statements }
    }
}

/// In a customer's memory, a bare "I" is the customer and not the agent.
pub(crate) fn attributed(statement: Statement, origin: &Origin) -> Statement {
    let is_theirs = origin.owner.is_some() && statement.speaker.is_none();
    Statement { kind: if is_theirs { Kind::World } else { statement.kind }, ..statement }
}

pub(super) fn add_entities(statement: &mut Statement, names: &[String]) {
    for name in names {
        if !statement.entities.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            statement.entities.push(name.clone());
        }
    }
}
