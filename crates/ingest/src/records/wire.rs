//! Turns a record as people write it into an [`Incident`].
//!
//! The JSON is tidied and then deserialised, so a field that is not named here still reads back
//! exactly as it was exported.

use precedent_core::attempt::MAX_QUOTE_WORDS;
use precedent_core::{Incident, Outcome};
use serde_json::Value;

use super::{Record, RecordError};
use crate::date::{self, DateOrder};

const DATES: [&str; 2] = ["started_at", "resolved_at"];
const TEXTS: [&str; 8] =
    ["id", "title", "service", "severity", "symptoms", "root_cause", "category", "source"];

pub fn incident(mut record: Record, order: Option<DateOrder>) -> Result<Incident, RecordError> {
    drop_absent(&mut record);
    for (field, value) in &mut record {
        match (field.as_str(), value) {
            ("status", Value::String(status)) => *status = status.trim().to_lowercase(),
            ("environment", Value::Object(environment)) => tidy_environment(environment),
            ("attempts", Value::Array(attempts)) => tidy_attempts(attempts, order)?,
            (field, value) if DATES.contains(&field) => tidy_date(field, value, order)?,
            (field, value) if TEXTS.contains(&field) => tidy_text(value),
            _ => {}
        }
    }
    let incident: Incident =
        serde_path_to_error::deserialize(Value::Object(record)).map_err(|error| {
            RecordError::Field { field: error.path().to_string(), cause: error.inner().to_string() }
        })?;
    if incident.title.is_none() && incident.symptoms.is_none() {
        return Err(RecordError::NoComplaint);
    }
    Ok(incident)
}

/// Every date that the record spells out.
pub fn dates(record: &Record) -> impl Iterator<Item = &str> {
    let attempts = record.get("attempts").and_then(Value::as_array).into_iter().flatten();
    let own = DATES.iter().filter_map(|field| record.get(*field));
    own.chain(attempts.filter_map(|attempt| attempt.get("at"))).filter_map(Value::as_str)
}

fn drop_absent(record: &mut Record) {
    record.retain(|_, value| match value {
        Value::Null => false,
        Value::String(text) => !text.trim().is_empty(),
        _ => true,
    });
}

fn tidy_text(value: &mut Value) {
    if value.is_number() || value.is_boolean() {
        *value = value.to_string().into();
    }
}

fn tidy_environment(environment: &mut Record) {
    environment.retain(|_, value| !value.is_null());
    environment.values_mut().for_each(tidy_text);
}

fn tidy_date(field: &str, value: &mut Value, order: Option<DateOrder>) -> Result<(), RecordError> {
    tidy_text(value);
    if let Value::String(text) = value {
        let date = date::parse(text, order);
        *text = date.map_err(|cause| RecordError::Date { field: field.into(), cause })?.to_string();
    }
    Ok(())
}

fn tidy_attempts(attempts: &mut [Value], order: Option<DateOrder>) -> Result<(), RecordError> {
    for (index, attempt) in attempts.iter_mut().enumerate() {
        let Some(attempt) = attempt.as_object_mut() else { continue };
        drop_absent(attempt);
        attempt.entry("outcome").or_insert(Outcome::Unknown.as_str().into());
        for (field, value) in attempt {
            match (field.as_str(), value) {
                ("id", value) => tidy_text(value),
                ("at", value) => tidy_date(&format!("attempts[{index}].at"), value, order)?,
                ("quote", Value::String(quote)) => cut_quote(quote),
                ("outcome" | "reported_by", Value::String(word)) => {
                    *word = word.trim().to_lowercase();
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn cut_quote(quote: &mut String) {
    if quote.split_whitespace().nth(MAX_QUOTE_WORDS).is_some() {
        *quote = quote.split_whitespace().take(MAX_QUOTE_WORDS).collect::<Vec<_>>().join(" ");
    }
}
