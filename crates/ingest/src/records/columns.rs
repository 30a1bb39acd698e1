//! Which column of an export holds which field.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer};

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    toml::from_str(include_str!("columns.toml")).expect("every test of an export loads this file")
});

/// The contents of `columns.toml`, which explains each list.
#[derive(Deserialize)]
pub struct Vocabulary {
    pub blanks: Vec<String>,
    pub open: Vec<Name>,
    pub closures: Vec<Name>,
    pub lists: Vec<String>,
    pub wrappers: Vec<Name>,
    pub update: UpdateNames,
    pub fields: BTreeMap<String, Vec<Name>>,
}

#[derive(Deserialize)]
pub struct UpdateNames {
    pub text: Vec<Name>,
    pub time: Vec<Name>,
}

/// A column's name without what varies between two spellings of it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Name(String);

impl Name {
    pub fn new(spelled: &str) -> Self {
        let lowercase = spelled.trim().to_lowercase();
        let name = lowercase.strip_prefix("custom field").unwrap_or(&lowercase);
        let name = name.strip_suffix("(utc)").unwrap_or(name);
        Self(name.chars().filter(|c| c.is_alphanumeric()).collect())
    }

    pub fn child(&self, key: &str) -> Self {
        Self(format!("{}{}", self.0, Self::new(key).0))
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|spelled| Self::new(&spelled))
    }
}

/// A user's `FIELD=COLUMN`, which replaces the names known for that field.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mapping {
    pub(super) field: &'static str,
    pub(super) column: Name,
    pub(super) spelled: String,
}

#[derive(Debug, thiserror::Error)]
pub enum BadMapping {
    #[error("write it as FIELD=COLUMN, such as symptoms=Details")]
    Shape,
    #[error("{0:?} is not a field; use one of {fields}", fields = field_names())]
    Field(String),
}

fn field_names() -> String {
    VOCABULARY.fields.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
}

impl FromStr for Mapping {
    type Err = BadMapping;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let pair = text.split_once('=').filter(|(_, column)| !column.trim().is_empty());
        let (field, column) = pair.ok_or(BadMapping::Shape)?;
        let known = VOCABULARY.fields.keys().find(|known| Name::new(known) == Name::new(field));
        Ok(Self {
            field: known.ok_or_else(|| BadMapping::Field(field.to_owned()))?,
            column: Name::new(column),
            spelled: column.trim().to_owned(),
        })
    }
}

/// The columns to try for each field, best first.
pub struct Columns(BTreeMap<&'static str, Vec<Name>>);

impl Columns {
    pub fn new(mappings: &[Mapping]) -> Self {
        let is_free = |name: &&Name| mappings.iter().all(|mapping| mapping.column != **name);
        let columns = VOCABULARY.fields.iter().map(|(field, known)| {
            let mapped = mappings.iter().filter(|mapping| mapping.field == field);
            let mut names: Vec<_> = mapped.map(|mapping| mapping.column.clone()).collect();
            if names.is_empty() {
                names.extend(known.iter().filter(is_free).cloned());
            }
            (field.as_str(), names)
        });
        Self(columns.collect())
    }

    pub fn of(&self, field: &str) -> &[Name] {
        self.0.get(field).map_or(&[], Vec::as_slice)
    }

    pub fn knows(&self, name: &Name) -> bool {
        self.0.values().any(|names| names.contains(name))
    }

    /// Whether the column says what went wrong, which every incident needs.
    pub fn is_complaint(&self, name: &Name) -> bool {
        self.of("title").contains(name) || self.of("symptoms").contains(name)
    }
}
