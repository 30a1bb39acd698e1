//! Splits JSON and JSON Lines into rows.

use precedent_core::MAX_TEXT_BYTES;
use serde_json::Value;

use super::cells::Cells;
use super::columns::{Columns, Name, VOCABULARY};
use super::{Place, Record, RecordError, Row, Rows};
use crate::versioned::parse;

/// Every line is meant to be a record, so each that is not is an error.
pub fn lines<'a>(text: &'a str, columns: &'a Columns) -> Rows<'a> {
    let first_line = text.trim_start().lines().next().unwrap_or_default().trim();
    if (first_line.starts_with('[') || first_line == "{")
        && let Ok(whole) = parse(text)
    {
        return Box::new(rows(whole, None, columns).into_iter());
    }
    let lines = text.lines().zip(1..).filter(|(line, _)| !is_aside(line.trim()));
    Box::new(lines.flat_map(|(line, number)| match parse_line(line) {
        Ok(value) => rows(value, Some(number), columns),
        Err(error) => vec![(Place::line(number), Err(error))],
    }))
}

/// A `.json` file may be anything. `None` when it is plainly no list of incidents.
pub fn document<'a>(text: &'a str, columns: &'a Columns) -> Option<Rows<'a>> {
    let whole = match parse(text) {
        Ok(whole) => whole,
        Err(_) if text.trim_start().lines().next().is_some_and(|l| parse_line(l).is_ok()) => {
            return Some(lines(text, columns));
        }
        Err(error) => {
            let row = (Place::line(error.line()), Err(malformed(&error)));
            return Some(Box::new([row].into_iter()));
        }
    };
    let rows = rows(whole, None, columns);
    let mut records = rows.iter().filter_map(|(_, record)| record.as_ref().ok());
    records.any(|record| is_incident(record, columns)).then(|| Box::new(rows.into_iter()) as _)
}

/// An empty line, a comment, or the fence left from copying out of Markdown.
fn is_aside(line: &str) -> bool {
    line.is_empty() || ["//", "#", "```"].iter().any(|start| line.starts_with(start))
}

fn parse_line(line: &str) -> Result<Value, RecordError> {
    if line.len() > MAX_TEXT_BYTES {
        return Err(RecordError::TooLarge);
    }
    parse(line.trim_end().trim_end_matches(',')).map_err(|error| malformed(&error))
}

/// The parser's message ends in a line number of its own, which is wrong for one line of many.
fn malformed(error: &serde_json::Error) -> RecordError {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    RecordError::Malformed(format!("not valid JSON: {cause} at column {}", error.column()))
}

fn rows(value: Value, line: Option<usize>, columns: &Columns) -> Vec<Row> {
    let record = |value| match value {
        Value::Object(record) => Ok(record),
        _ => Err(RecordError::Malformed("a record must be a JSON object".to_owned())),
    };
    match unwrap_list(value, columns) {
        Value::Array(items) => (items.into_iter().zip(1..))
            .map(|(item, number)| (Place { line, item: Some(number) }, record(item)))
            .collect(),
        single => vec![(Place { line, item: None }, record(single))],
    }
}

/// Takes the list out of an API's answer, such as `{"incidents": […], "more": false}`.
fn unwrap_list(mut value: Value, columns: &Columns) -> Value {
    if let Some(list) = VOCABULARY.lists.iter().find(|key| value[key].is_array())
        && let Value::Object(answer) = &value
        && !answer.keys().any(|key| columns.is_complaint(&Name::new(key)))
    {
        return value[list].take();
    }
    value
}

/// A name and a description are not enough, or every `package.json` would be an incident. Nor is
/// a follow-up or an update one, which names the incident that it belongs to.
fn is_incident(record: &Record, columns: &Columns) -> bool {
    let cells = Cells::of(record);
    let has = |field| cells.texts(columns.of(field)).next().is_some();
    let belongs_to_another = record.contains_key("id")
        && record.get("incident_id").is_some_and(|id| *id != record["id"]);
    let is_marked = super::is_own(record)
        || ["started_at", "resolved_at", "severity", "root_cause", "resolution"]
            .into_iter()
            .any(has)
        || (has("id") && has("symptoms"));
    (has("title") || has("symptoms")) && is_marked && !belongs_to_another
}
