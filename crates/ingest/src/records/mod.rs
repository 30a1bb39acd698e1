//! Reads files that hold many incidents: Precedent's own records.

mod wire;

use std::fmt::Display;

use precedent_core::MAX_TEXT_BYTES;
use serde_json::{Map, Value};

use crate::date::{DateError, DateOrder};
use crate::{Options, Problem, Reading};

type Record = Map<String, Value>;

/// Why one record was left out.
#[derive(Debug, thiserror::Error)]
enum RecordError {
    #[error("{0}")]
    Malformed(String),
    #[error("the record is over the limit of {} MB", MAX_TEXT_BYTES >> 20)]
    TooLarge,
    #[error("a record needs symptoms or a title")]
    NoComplaint,
    #[error("{field}: {cause}")]
    Field { field: String, cause: String },
    #[error("{field}: {cause}")]
    Date { field: String, cause: DateError },
}

impl RecordError {
    fn field(field: impl Display, cause: impl Display) -> Self {
        Self::Field { field: field.to_string(), cause: cause.to_string() }
    }
}

pub fn read_json_lines(source: &str, text: &str, options: &Options) -> Reading {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let records: Vec<_> = lines.map(|(line, number)| (number, parse(line))).collect();
    let dates = records.iter().flat_map(|(_, record)| record).flat_map(wire::dates);
    let order = options.date_order.or_else(|| DateOrder::settle(dates));
    let mut reading = Reading::default();
    for (line, record) in records {
        match record.and_then(|record| wire::incident(record, order)) {
            Ok(mut incident) => {
                incident.source.get_or_insert_with(|| source.to_owned());
                reading.incidents.push(incident);
            }
            Err(error) => {
                reading.problems.push(Problem { line: Some(line), cause: error.to_string() });
            }
        }
    }
    reading
}

fn parse(line: &str) -> Result<Record, RecordError> {
    if line.len() > MAX_TEXT_BYTES {
        return Err(RecordError::TooLarge);
    }
    serde_json::from_str(line).map_err(|error| RecordError::Malformed(error.to_string()))
}
