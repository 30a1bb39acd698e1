//! One row of an export as named cells, however deeply the tracker nested them.

use std::collections::HashMap;

use serde_json::Value;

use super::Record;
use super::columns::{Name, VOCABULARY};

/// How many dots a column's name may have, as in `status.statusCategory.key`.
const DEEPEST_NAME: usize = 2;

/// Where an object that stands for one value, such as a priority, keeps its words.
const LABELS: [&str; 7] =
    ["name", "summary", "value", "label", "value_text", "value_option", "value_catalog_entry"];

/// incident.io lists custom fields and timestamps as (list, key of the name, key of the value).
const NAMED_ENTRIES: [(&str, &str, &str); 2] = [
    ("custom_field_entries", "custom_field", "values"),
    ("incident_timestamp_values", "incident_timestamp", "value"),
];

pub struct Cells<'a>(HashMap<Name, &'a Value>);

impl<'a> Cells<'a> {
    pub fn of(row: &'a Record) -> Self {
        let mut cells = Self(HashMap::new());
        cells.add_row(row);
        cells
    }

    pub fn get(&self, name: &Name) -> Option<&'a Value> {
        self.0.get(name).copied()
    }

    /// Those of the named cells that hold text, in the order asked for.
    pub fn texts(&self, names: &[Name]) -> impl Iterator<Item = String> {
        names.iter().filter_map(|name| text_of(self.get(name)?))
    }

    fn add_row(&mut self, row: &'a Record) {
        for (key, value) in row {
            self.add(Name::new(key), value, DEEPEST_NAME);
        }
        for (list, name, value) in NAMED_ENTRIES {
            for entry in row.get(list).and_then(Value::as_array).into_iter().flatten() {
                if let Some(name) = text_of(&entry[name]) {
                    self.add(Name::new(&name), &entry[value], 0);
                }
            }
        }
        for (key, value) in row {
            if let Value::Object(fields) = value
                && VOCABULARY.wrappers.contains(&Name::new(key))
            {
                self.add_row(fields);
            }
        }
    }

    fn add(&mut self, name: Name, value: &'a Value, depth: usize) {
        if let (Value::Object(children), 1..) = (value, depth) {
            for (key, child) in children {
                self.add(name.child(key), child, depth - 1);
            }
        }
        let cell = self.0.entry(name).or_insert(value);
        if cell.is_null() {
            *cell = value;
        }
    }
}

/// What a cell says. A list says its first item.
pub fn text_of(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null | Value::Bool(_) => return None,
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.trim().replace("\r\n", "\n"),
        Value::Array(items) => return items.iter().find_map(text_of),
        Value::Object(_) if value["type"] == "doc" => rich_text(value).trim().to_owned(),
        Value::Object(_) => return LABELS.iter().find_map(|label| text_of(&value[label])),
    };
    let is_blank = VOCABULARY.blanks.iter().any(|blank| blank.eq_ignore_ascii_case(&text));
    (!text.is_empty() && !is_blank).then_some(text)
}

/// Jira Cloud's API gives descriptions and comments in the Atlassian Document Format.
fn rich_text(node: &Value) -> String {
    let children = node["content"].as_array().into_iter().flatten();
    let inner: String = children.map(rich_text).collect();
    match node["type"].as_str().unwrap_or_default() {
        "text" => node["text"].as_str().unwrap_or_default().to_owned(),
        "mention" | "status" => node["attrs"]["text"].as_str().unwrap_or_default().to_owned(),
        "hardBreak" => "\n".to_owned(),
        "heading" => format!("## {inner}\n\n"),
        "paragraph" => format!("{inner}\n\n"),
        "listItem" => format!("- {}\n", inner.trim()),
        "codeBlock" => format!("```\n{inner}\n```\n\n"),
        "tableCell" | "tableHeader" => format!("{} ", inner.trim()),
        "bulletList" | "orderedList" | "tableRow" => format!("{inner}\n"),
        _ => inner,
    }
}
