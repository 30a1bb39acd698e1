//! Copies everything from one store to another, of either backend. Nothing is embedded again.

use super::migrations::{Table, tables};
use super::{Connection, Store, Value, banks};
use crate::entry::{Key, Kind, Shelf};
use crate::{Error, Result};

/// What to do if the destination already holds something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Replace,
}

impl Store {
    pub fn is_empty(&self) -> Result<bool> {
        self.read(holds_nothing)
    }

    /// Copies one moment of this store, in one transaction, and returns the number of rows.
    pub fn copy_to(&self, destination: &Self, existing: Existing) -> Result<usize> {
        self.read(|from| {
            destination.write(|to| {
                if existing == Existing::Refuse && !holds_nothing(to)? {
                    return Err(Error::NotEmpty);
                }
                erase(to)?;
                let shift = unused_bank_key(to)?;
                let rows =
                    tables().map(|table| copy_table(from, to, &table, shift)).sum::<Result<_>>()?;
                copy_entries(from, to, shift)?;
                Ok(rows)
            })
        })
    }
}

fn holds_nothing(db: &dyn Connection) -> Result<bool> {
    let sql = "SELECT key FROM banks UNION ALL SELECT key FROM tokens LIMIT 1";
    Ok(db.query(sql, &[])?.is_empty())
}

fn erase(db: &dyn Connection) -> Result<()> {
    tables().try_for_each(|table| db.execute(&format!("DELETE FROM {}", table.name), &[]).map(drop))
}

/// Copied banks get keys above this, so that a running server cannot take one for a bank whose
/// index it still holds.
fn unused_bank_key(db: &dyn Connection) -> Result<Key> {
    let key = db.value("INSERT INTO banks (name, embedder) VALUES ('', '') RETURNING key", &[])?;
    db.execute("DELETE FROM banks", &[])?;
    Ok(key.unwrap_or_default())
}

fn copy_table(
    from: &dyn Connection,
    to: &dyn Connection,
    table: &Table,
    shift: Key,
) -> Result<usize> {
    let mut rows = 0;
    from.scan(table.name, &mut |row| {
        let mut values = row.into_values();
        if let Some(Value::Integer(bank)) = table.bank_column.and_then(|at| values.get_mut(at)) {
            *bank += shift;
        }
        let places: Vec<_> = (1..=values.len()).map(|place| format!("?{place}")).collect();
        let sql = format!("INSERT INTO {} VALUES ({})", table.name, places.join(", "));
        rows += to.execute(&sql, &values)?;
        Ok(())
    })?;
    if table.has_serial_key {
        to.resume_keys(table.name)?;
    }
    Ok(rows)
}

fn copy_entries(from: &dyn Connection, to: &dyn Connection, shift: Key) -> Result<()> {
    for bank in banks::all(from)? {
        for kind in Kind::ALL {
            let shelf = Shelf { bank: bank.key + shift, kind };
            from.scan_entries(bank.shelf(kind), &mut |entry| to.put_entry(shelf, &entry))?;
        }
    }
    Ok(())
}
