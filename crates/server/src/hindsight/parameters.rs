//! A query string, from which a handler takes what it understands. Anything left is refused.

use std::fmt::Display;
use std::str::FromStr;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use jiff::Timestamp;
use precedent_agent::memories::{Listed, Page, TagFilter, TagMatch};
use serde_json::{Value, json};

use super::tags::Tagged;
use super::unsupported;
use crate::error::{Error, Result};
use crate::extract::{Json, from_json};

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 10_000;

pub struct Parameters(Vec<(String, String)>);

impl<S: Sync> FromRequestParts<S> for Parameters {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let is_for_access = |name: &str| ["bank", "customer"].contains(&name);
        Ok(Self(pairs.into_owned().filter(|(name, _)| !is_for_access(name)).collect()))
    }
}

impl Parameters {
    fn all(&mut self, name: &str) -> Vec<String> {
        let taken = self.0.extract_if(.., |(own, _)| own == name);
        taken.map(|(_, value)| value).filter(|value| !value.is_empty()).collect()
    }

    pub fn one<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        match self.all(name).as_slice() {
            [] => Ok(None),
            [value] => value.parse().map(Some).map_err(|error| Error::invalid(name, error)),
            _ => Err(Error::invalid(name, "it is given more than once")),
        }
    }

    /// Takes a parameter that changes nothing here.
    pub fn moot(&mut self, name: &str) {
        self.all(name);
    }

    /// Takes a parameter that is supported with one value only.
    pub fn only(&mut self, name: &str, supported: &str) -> Result<()> {
        let other = self.all(name).into_iter().find(|value| value != supported);
        other.map_or(Ok(()), |value| Err(unsupported(format!("{name}={value}"))))
    }

    pub fn time(&mut self, name: &str) -> Result<Option<Timestamp>> {
        self.one::<String>(name)?.map(|text| time(name, &text)).transpose()
    }

    pub fn tags(&mut self) -> Result<TagFilter> {
        self.tags_or(TagMatch::Any)
    }

    pub fn tags_or(&mut self, rule: TagMatch) -> Result<TagFilter> {
        let groups = self.one::<String>("tag_groups")?;
        Tagged {
            tags: Some(self.all("tags").into_iter().collect()),
            tags_match: self.one("tags_match")?.or(Some(rule)),
            tag_groups: groups.map(|groups| from_json(groups.as_bytes())).transpose()?,
        }
        .filter()
    }

    pub fn page(&mut self) -> Result<Page> {
        let limit = self.one("limit")?.unwrap_or(DEFAULT_LIMIT);
        if limit > MAX_LIMIT {
            return Err(Error::invalid("limit", format!("it is at most {MAX_LIMIT}")));
        }
        Ok(Page { limit, offset: self.one("offset")?.unwrap_or_default() })
    }

    pub fn finish(self) -> Result<()> {
        self.0
            .first()
            .map_or(Ok(()), |(name, _)| Err(unsupported(format!("the parameter {name} here"))))
    }
}

/// With no zone, it is in UTC.
pub fn time(field: &str, text: &str) -> Result<Timestamp> {
    precedent_ingest::date::parse(text, None)
        .map_err(|_| Error::invalid(field, "write it like 2026-09-01T06:31:00Z"))
}

/// A page of a list, as Hindsight wraps it.
pub fn paged<T>(listed: &Listed<T>, page: Page, show: impl Fn(&T) -> Value) -> Json<Value> {
    let items: Vec<_> = listed.items.iter().map(show).collect();
    Json(
        json!({ "items": items, "total": listed.total, "limit": page.limit, "offset": page.offset }),
    )
}
