//! What the support agent answered to each message, kept apart from the facts.

use precedent_core::memories::{Customer, Fact, FactKey, Kind, Reach};
use precedent_core::support::Reply;

use super::condition::Condition;
use super::facts::{self, COLUMNS};
use super::{Bank, Connection};
use crate::memories::View;
use crate::{Result, values};

/// Keeps `reply` with the document that `fact` came from.
pub fn add(db: &dyn Connection, fact: FactKey, reply: &Reply) -> Result<()> {
    db.execute(
        "INSERT INTO replies (document, text, offered)
         VALUES ((SELECT document FROM facts WHERE key = ?1), ?2, ?3)",
        values![fact, reply.text.as_str(), reply.offered.as_deref()],
    )?;
    Ok(())
}

/// The latest that was said by or about a customer, oldest first, each with any reply to it.
pub fn history(
    db: &dyn Connection,
    bank: &Bank,
    customer: &Customer,
    limit: usize,
) -> Result<Vec<(Fact, Option<Reply>)>> {
    let theirs = View::of(&Reach::Customer(customer.clone())).of_kinds(&[Kind::World]);
    let mut condition = Condition::valid(bank, &theirs);
    let limit = condition.bind(limit);
    let sql = format!(
        "SELECT {COLUMNS}, replies.text, replies.offered
         FROM facts LEFT JOIN replies ON replies.document = facts.document
         WHERE {} ORDER BY facts.at DESC NULLS LAST, facts.key DESC LIMIT {limit}",
        condition.sql,
    );
    let mut history = db.rows(&sql, &condition.parameters, |row| {
        let (fact, text, offered): (_, Option<_>, _) =
            (facts::read(row)?, row.take()?, row.take()?);
        Ok((fact, text.map(|text| Reply { text, offered })))
    })?;
    history.reverse();
    Ok(history)
}
