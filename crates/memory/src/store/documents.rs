//! The table of documents: the sources that facts were read from.

use jiff::Timestamp;
use precedent_core::memories::{Fact, Origin};

use super::condition::{Condition, owner};
use super::facts::{self, Page};
use super::{Bank, Connection};
use crate::entry::Key;
use crate::memories::View;
use crate::{Error, Result, values};

/// A document without its text.
#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    pub key: Key,
    /// What its latest part was retained with.
    pub origin: Origin,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// Which documents to list. Each field that is set narrows the list.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub id: Option<String>,
    /// In its id or its text.
    pub containing: Option<String>,
    /// Bounds on the time of its last update.
    pub from: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

/// Adds `text` to the end of the document that `origin` names, creating it if need be.
pub(crate) fn append(
    db: &dyn Connection,
    bank: &Bank,
    origin: &Origin,
    text: &str,
    now: Timestamp,
) -> Result<Key> {
    let key = db.value(
        "INSERT INTO documents (bank, id, owner, created_at, updated_at, origin, text)
         VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?6)
         ON CONFLICT (bank, id, owner) DO UPDATE
         SET updated_at = ?4, origin = ?5, text = documents.text || ?7 || ?6
         RETURNING key",
        values![
            bank.key,
            origin.document.as_str(),
            owner(origin.owner.as_ref()),
            now,
            serde_json::to_string(origin)?,
            text,
            "\n",
        ],
    )?;
    key.ok_or_else(|| Error::Corrupt("a document got no key".to_owned()))
}

pub fn set_origin(db: &dyn Connection, key: Key, origin: &Origin, now: Timestamp) -> Result<()> {
    db.execute(
        "UPDATE documents SET owner = ?2, origin = ?3, updated_at = ?4 WHERE key = ?1",
        values![key, owner(origin.owner.as_ref()), serde_json::to_string(origin)?, now],
    )?;
    Ok(())
}

/// Returns the number of facts that went with it.
pub fn delete(db: &dyn Connection, bank: &Bank, document: &Document) -> Result<usize> {
    let deleted = facts::delete_where(db, bank, &its_facts(bank, &View::whole_bank(), document))?;
    db.execute("DELETE FROM documents WHERE key = ?1", values![document.key])?;
    Ok(deleted)
}

/// The documents that have a fact in `view`, newest first.
pub fn list(
    db: &dyn Connection,
    bank: &Bank,
    view: &View,
    selection: &Selection,
    page: Page,
) -> Result<Vec<Document>> {
    let mut condition = selection.condition(bank, view);
    let page = condition.page(page);
    let sql = format!(
        "SELECT key, origin, created_at, updated_at FROM documents WHERE {} ORDER BY key DESC {page}",
        condition.sql,
    );
    db.rows(&sql, &condition.parameters, |row| {
        Ok(Document {
            key: row.take()?,
            origin: row.take_json()?,
            created_at: row.take()?,
            updated_at: row.take()?,
        })
    })
}

/// One for each owner who has used this id.
pub fn with_id(db: &dyn Connection, bank: &Bank, view: &View, id: &str) -> Result<Vec<Document>> {
    let selection = Selection { id: Some(id.to_owned()), ..Selection::default() };
    list(db, bank, view, &selection, Page::ALL)
}

pub fn count(
    db: &dyn Connection,
    bank: &Bank,
    view: &View,
    selection: &Selection,
) -> Result<usize> {
    let Condition { sql, parameters } = selection.condition(bank, view);
    let sql = format!("SELECT COUNT(*) FROM documents WHERE {sql}");
    Ok(db.value(&sql, &parameters)?.unwrap_or_default())
}

pub fn text(db: &dyn Connection, document: &Document) -> Result<String> {
    let sql = "SELECT text FROM documents WHERE key = ?1";
    Ok(db.value(sql, values![document.key])?.unwrap_or_default())
}

/// In the order of the text, the invalidated ones too.
pub fn facts(db: &dyn Connection, bank: &Bank, view: &View, of: &Document) -> Result<Vec<Fact>> {
    facts::select(db, "facts", &its_facts(bank, view, of), "ORDER BY facts.key")
}

fn its_facts(bank: &Bank, view: &View, document: &Document) -> Condition {
    let mut condition = Condition::any_state(bank, view);
    condition.compare("facts.document =", Some(document.key));
    condition
}

impl Selection {
    fn condition(&self, bank: &Bank, view: &View) -> Condition {
        let Condition { sql, parameters } = Condition::any_state(bank, view);
        let seen = format!("SELECT 1 FROM facts WHERE facts.document = documents.key AND {sql}");
        let sql = format!("documents.bank = ?1 AND EXISTS ({seen})");
        let mut condition = Condition { sql, parameters };
        condition.compare("id =", self.id.as_deref());
        condition.containing("id || ' ' || documents.text", self.containing.as_deref());
        condition.compare("updated_at >=", self.from);
        condition.compare("updated_at <", self.until);
        condition
    }
}
