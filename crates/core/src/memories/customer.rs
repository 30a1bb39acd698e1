//! Whose a memory is, and whose memories a caller may touch.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Metadata, Tags};

const TAG_PREFIX: &str = "user:";
const METADATA_KEY: &str = "user_id";
const MAX_CHARS: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Customer(String);

#[derive(Debug, thiserror::Error)]
pub enum BadCustomer {
    #[error("a customer's id has 1 to {MAX_CHARS} characters, and no control character")]
    Malformed,
    #[error("a memory belongs to one customer, but this names both {0} and {1}")]
    Several(Customer, Customer),
}

impl Customer {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The tag that each of their memories carries.
    pub fn tag(&self) -> String {
        format!("{TAG_PREFIX}{self}")
    }

    /// `None` for a tag that is not about a customer.
    pub fn in_tag(tag: &str) -> Option<Result<Self, BadCustomer>> {
        tag.strip_prefix(TAG_PREFIX).map(str::parse)
    }

    /// The customer that a `user:` tag or the `user_id` in the metadata names.
    pub fn named_by(tags: &Tags, metadata: &Metadata) -> Result<Option<Self>, BadCustomer> {
        let in_metadata = metadata.get(METADATA_KEY).map(|id| id.parse());
        let mut named = tags.iter().filter_map(|tag| Self::in_tag(tag)).chain(in_metadata);
        named.try_fold(None, |first: Option<Self>, next| match (first, next?) {
            (Some(first), next) if first != next => Err(BadCustomer::Several(first, next)),
            (_, next) => Ok(Some(next)),
        })
    }
}

impl TryFrom<String> for Customer {
    type Error = BadCustomer;

    fn try_from(id: String) -> Result<Self, BadCustomer> {
        id.parse()
    }
}

impl FromStr for Customer {
    type Err = BadCustomer;

    fn from_str(id: &str) -> Result<Self, BadCustomer> {
        let id = id.trim();
        let fits = (1..=MAX_CHARS).contains(&id.chars().count()) && !id.contains(char::is_control);
        if fits { Ok(Self(id.to_owned())) } else { Err(BadCustomer::Malformed) }
    }
}

impl fmt::Display for Customer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// What a caller may read and write.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    Bank,
    /// That customer's memories, and not even the shared ones.
    Customer(Customer),
}

impl Reach {
    pub fn customer(&self) -> Option<&Customer> {
        match self {
            Self::Bank => None,
            Self::Customer(customer) => Some(customer),
        }
    }
}

impl From<Option<Customer>> for Reach {
    fn from(customer: Option<Customer>) -> Self {
        customer.map_or(Self::Bank, Self::Customer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owner(tags: &[&str], user_id: Option<&str>) -> Result<Option<String>, BadCustomer> {
        let tags = tags.iter().map(ToString::to_string).collect();
        let metadata = user_id.map(|id| (METADATA_KEY.to_owned(), id.to_owned()));
        Ok(Customer::named_by(&tags, &metadata.into_iter().collect())?.map(|owner| owner.0))
    }

    #[test]
    fn a_tag_or_the_metadata_names_the_owner() {
        assert_eq!(owner(&["vip"], Some("ines")).unwrap().unwrap(), "ines");
        assert_eq!(owner(&["user:ines"], Some("ines")).unwrap().unwrap(), "ines");
        assert_eq!(owner(&["vip"], None).unwrap(), None);
    }

    #[test]
    fn a_doubtful_owner_is_refused_rather_than_shared() {
        assert!(matches!(owner(&["user:omar"], Some("ines")), Err(BadCustomer::Several(..))));
        assert!(matches!(owner(&[], Some(" ")), Err(BadCustomer::Malformed)));
    }
}
