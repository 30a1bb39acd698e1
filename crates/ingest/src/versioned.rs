//! Parses JSON in which a version may be written as a number, where 1.30 would become 1.3.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::Value;

/// The objects whose values are versions.
const HOLDERS: [&str; 2] = ["environment", "labels"];

/// A JSON string, or else a number with a decimal point.
static STRING_OR_DECIMAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|-?[0-9]+\.[0-9eE+-]+"#).expect("the pattern is valid")
});

/// If any version is a decimal, every decimal becomes text in its own spelling.
pub fn parse(json: impl AsRef<[u8]>) -> serde_json::Result<Value> {
    let value = serde_json::from_slice(json.as_ref())?;
    if !has_decimal_version(&value) {
        return Ok(value);
    }
    let quoted = |found: &Captures<'_>| match &found[0] {
        string @ [b'"', ..] => string.to_vec(),
        decimal => [b"\"", decimal, b"\""].concat(),
    };
    serde_json::from_slice(&STRING_OR_DECIMAL.replace_all(json.as_ref(), quoted))
}

fn has_decimal_version(value: &Value) -> bool {
    let holds_versions = |name: &str| HOLDERS.iter().any(|it| name.eq_ignore_ascii_case(it));
    match value {
        Value::Array(items) => items.iter().any(has_decimal_version),
        Value::Object(fields) => fields.iter().any(|(name, value)| match value {
            Value::Object(versions) if holds_versions(name) => versions.values().any(Value::is_f64),
            _ => has_decimal_version(value),
        }),
        _ => false,
    }
}
