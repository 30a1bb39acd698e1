//! Finds an incident's fields in one row of an export.

use precedent_core::{Incident, Status};
use serde_json::Value;

use super::cells::{Cells, text_of};
use super::columns::{Columns, Mapping, Name, VOCABULARY};
use super::story::Story;
use super::{Record, RecordError, wire};
use crate::date::DateOrder;

/// A longer "Impact" or "Priority" is a sentence, not a severity.
const LONGEST_SEVERITY: usize = 40;

/// A row with its fields under our names. Its dates wait until the whole file has been seen.
pub struct Ticket {
    record: Record,
    story: Story,
}

impl Ticket {
    /// One of our own records, taken at its word.
    pub fn exact(record: Record) -> Self {
        Self { record, story: Story::default() }
    }

    pub fn from_cells(cells: &Cells<'_>, columns: &Columns) -> Self {
        let texts = |field| cells.texts(columns.of(field));
        let title = texts("title").next();
        let symptoms = texts("symptoms").find(|text| !repeats_title(text, title.as_deref()));
        let resolved_at = texts("resolved_at").find(|text| text.contains(char::is_numeric));
        let is_open = resolved_at.is_none()
            && texts("status").next().is_some_and(|s| VOCABULARY.open.contains(&Name::new(&s)));
        let story = Story::from_cells(cells, columns, symptoms.as_deref());
        let found = [
            ("id", texts("id").next().map(without_decimal_point)),
            ("title", title),
            ("symptoms", symptoms),
            ("service", texts("service").next()),
            ("severity", texts("severity").find(|text| text.len() <= LONGEST_SEVERITY)),
            ("started_at", texts("started_at").next()),
            ("resolved_at", resolved_at),
            ("status", is_open.then(|| Status::Open.as_str().to_owned())),
            ("root_cause", texts("root_cause").next()),
            ("category", texts("category").next()),
            // An alert's "source" is often only the name of the monitor that raised it.
            ("source", texts("source").find(|text| text.contains(['/', '.']))),
        ];
        let mut record: Record =
            found.into_iter().map(|(field, text)| (field.to_owned(), text.into())).collect();
        record.extend(structured_fields(cells, columns));
        Self { record, story }
    }

    /// Lets the fields of a hand-written record stand, unless the user mapped them.
    pub fn overlay(&mut self, own: Record, mappings: &[Mapping]) {
        let is_mapped = |field: &str| mappings.iter().any(|mapping| mapping.field == field);
        let stated = own.into_iter().filter(|(field, value)| !value.is_null() && !is_mapped(field));
        self.record.extend(stated.map(|(field, value)| match value {
            Value::String(text) => (field, text.trim().into()),
            other => (field, other),
        }));
    }

    pub fn dates(&self) -> impl Iterator<Item = &str> {
        wire::dates(&self.record).chain(self.story.dates())
    }

    pub fn into_incident(self, order: Option<DateOrder>) -> Result<Incident, RecordError> {
        let mut incident = wire::incident(self.record, order)?;
        self.story.tell(&mut incident, order);
        Ok(incident)
    }
}

/// A spreadsheet or data frame writes the id 101 as 101.0.
fn without_decimal_point(id: String) -> String {
    let whole = id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok());
    whole.map(str::to_owned).unwrap_or(id)
}

/// PagerDuty's description is its title again, and its summary is "[#4] " and the title.
fn repeats_title(text: &str, title: Option<&str>) -> bool {
    let before = title.and_then(|title| text.strip_suffix(title));
    before.is_some_and(|before| !before.contains(char::is_alphabetic))
}

fn structured_fields(cells: &Cells<'_>, columns: &Columns) -> Record {
    let environment = columns.of("environment").iter().find_map(|n| environment(cells.get(n)?));
    let attempts = cells.get(&Name::new("attempts")).filter(|attempts| attempts.is_array());
    let borrowed = cells.get(&Name::new("borrowed")).map(|cell| {
        let word = text_of(cell).unwrap_or_default().to_lowercase();
        Value::Bool(cell == true || ["true", "yes", "1"].contains(&word.as_str()))
    });
    [("environment", environment), ("attempts", attempts.cloned()), ("borrowed", borrowed)]
        .into_iter()
        .map(|(field, value)| (field.to_owned(), value.into()))
        .collect()
}

/// Only keys with values make a fingerprint. A bare "Production" or a sentence makes none.
fn environment(cell: &Value) -> Option<Value> {
    if cell.is_object() {
        return text_of(cell).is_none().then(|| cell.clone());
    }
    let text = text_of(cell)?;
    let pairs = text.split([',', ';', '\n']).filter_map(|pair| pair.split_once('='));
    Some(pairs.map(|(key, value)| (key.trim(), value.trim())).collect())
}
