//! The table of access tokens. A revoked one keeps its row.

use jiff::Timestamp;
use precedent_core::BankName;
use precedent_core::token::{Rights, Token};

use super::{Connection, Row};
use crate::{Result, values};

const ERASED: &str = "(forgotten)";
const WHOLE: &str = "SELECT name, rights, created_at, revoked_at FROM tokens";

/// False if a token in use already has the name.
pub fn add(db: &dyn Connection, token: &Token, digest: &str) -> Result<bool> {
    let rights = serde_json::to_string(&token.rights)?;
    let added = db.execute(
        "INSERT INTO tokens (name, digest, rights, created_at) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT DO NOTHING",
        values![token.name.as_str(), digest, rights, token.created_at],
    )?;
    Ok(added > 0)
}

pub fn in_use(db: &dyn Connection, digest: &str) -> Result<Option<Token>> {
    let sql = format!("{WHOLE} WHERE digest = ?1 AND revoked_at IS NULL");
    Ok(db.rows(&sql, values![digest], read)?.pop())
}

pub fn all(db: &dyn Connection) -> Result<Vec<Token>> {
    db.rows(&format!("{WHOLE} ORDER BY key"), &[], read)
}

pub fn any(db: &dyn Connection) -> Result<bool> {
    Ok(db.value::<i64>("SELECT key FROM tokens LIMIT 1", &[])?.is_some())
}

/// False if no token in use has the name.
pub fn revoke(db: &dyn Connection, name: &str, at: Timestamp) -> Result<bool> {
    let sql = "UPDATE tokens SET revoked_at = ?2 WHERE name = ?1 AND revoked_at IS NULL";
    Ok(db.execute(sql, values![name, at])? > 0)
}

/// Revokes the tokens that open `customer` in `bank`, and takes the customer's name out of them.
pub fn erase_customer(
    db: &dyn Connection,
    bank: &BankName,
    customer: &str,
    at: Timestamp,
) -> Result<()> {
    let all: Vec<(i64, Rights)> =
        db.rows("SELECT key, rights FROM tokens", &[], |row| Ok((row.take()?, row.take_json()?)))?;
    for (key, rights) in all {
        if rights.customer.as_deref().map(str::trim) == Some(customer)
            && rights.banks.contains(bank)
        {
            let rights =
                serde_json::to_string(&Rights { customer: Some(ERASED.to_owned()), ..rights })?;
            db.execute(
                "UPDATE tokens SET name = ?2, rights = ?3, revoked_at = COALESCE(revoked_at, ?4)
                 WHERE key = ?1",
                values![key, ERASED, rights, at],
            )?;
        }
    }
    Ok(())
}

fn read(row: &mut Row) -> Result<Token> {
    Ok(Token {
        name: row.take()?,
        rights: row.take_json()?,
        created_at: row.take()?,
        revoked_at: row.take()?,
    })
}
