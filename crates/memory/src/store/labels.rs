//! Tags, entities and topics, counted over the facts in a view.

use jiff::Timestamp;

use super::condition::{Condition, literal};
use super::facts::Page;
use super::{Bank, Connection};
use crate::Result;
use crate::memories::{Label, View};

/// One tag, entity or topic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tally {
    /// As one of its facts wrote it.
    pub name: String,
    pub facts: usize,
    pub first_seen: Option<Timestamp>,
    pub last_seen: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy)]
pub enum Family<'a> {
    Entities,
    /// Those that match a pattern, in which `*` stands for anything.
    Tags(&'a str),
    /// Those of more than one fact.
    Topics,
    Only(Label<'a>),
}

/// Two entities that are named together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pair {
    pub names: [String; 2],
    pub facts: usize,
}

/// The most used first.
pub fn tally(
    db: &dyn Connection,
    bank: &Bank,
    view: &View,
    family: Family<'_>,
    page: Page,
) -> Result<Vec<Tally>> {
    let mut condition = family.condition(bank, view);
    let page = condition.page(page);
    let sql = format!(
        "SELECT MIN(labels.name), COUNT(*), MIN(facts.at), MAX(facts.at) FROM {} WHERE {} {}
         ORDER BY COUNT(*) DESC, MAX(facts.key) DESC, MIN(labels.name) {page}",
        family.tables(),
        condition.sql,
        family.grouping(),
    );
    db.rows(&sql, &condition.parameters, |row| {
        Ok(Tally {
            name: row.take()?,
            facts: row.take()?,
            first_seen: row.take()?,
            last_seen: row.take()?,
        })
    })
}

/// How many labels there are, and how often they are used in all.
pub fn count(
    db: &dyn Connection,
    bank: &Bank,
    view: &View,
    family: Family<'_>,
) -> Result<(usize, usize)> {
    let Condition { sql, parameters } = family.condition(bank, view);
    let (tables, grouping) = (family.tables(), family.grouping());
    let each = format!("SELECT COUNT(*) AS uses FROM {tables} WHERE {sql} {grouping}");
    let sql = format!("SELECT COUNT(*), CAST(COALESCE(SUM(uses), 0) AS BIGINT) FROM ({each}) used");
    Ok(db.rows(&sql, &parameters, |row| Ok((row.take()?, row.take()?)))?.pop().unwrap_or_default())
}

/// The pairs that are most often named together.
pub fn pairs(db: &dyn Connection, bank: &Bank, view: &View, limit: usize) -> Result<Vec<Pair>> {
    let mut condition = Family::Entities.condition(bank, view);
    condition.starting("other.label", &Label::Entity("").to_string());
    let page = condition.page(Page::first(limit));
    let sql = format!(
        "SELECT MIN(labels.name), MIN(other.name), COUNT(*) FROM {}
         JOIN labels other ON other.fact = labels.fact AND other.label > labels.label
         WHERE {} GROUP BY labels.label, other.label
         ORDER BY COUNT(*) DESC, labels.label, other.label {page}",
        Family::Entities.tables(),
        condition.sql,
    );
    db.rows(&sql, &condition.parameters, |row| {
        Ok(Pair { names: [row.take()?, row.take()?], facts: row.take()? })
    })
}

impl Family<'_> {
    fn condition(self, bank: &Bank, view: &View) -> Condition {
        let mut condition = Condition::valid(bank, view);
        condition.and("facts.key = labels.fact");
        if !matches!(self, Self::Entities) {
            condition.and("labels.bank = ?1");
        }
        match self {
            Self::Entities => condition.starting("labels.label", &Label::Entity("").to_string()),
            Self::Topics => condition.starting("labels.label", &Label::Topic("").to_string()),
            Self::Only(label) => condition.compare("labels.label =", Some(label.to_string())),
            Self::Tags(pattern) => {
                condition.starting("labels.label", &Label::Tag("").to_string());
                let pattern = literal(pattern).replace('*', "%");
                condition.like("labels.label", &Label::Tag(&pattern).to_string());
            }
        }
        condition
    }

    /// In the order for SQLite to read them. Most facts name entities, and few have the others.
    fn tables(self) -> &'static str {
        match self {
            Self::Entities => "facts CROSS JOIN labels",
            _ => "labels CROSS JOIN facts",
        }
    }

    fn grouping(self) -> &'static str {
        match self {
            Self::Topics => "GROUP BY labels.label HAVING COUNT(*) > 1",
            _ => "GROUP BY labels.label",
        }
    }
}
