//! Tag filters as Hindsight writes them.

use precedent_agent::memories::{TagFilter, TagMatch};
use precedent_core::memories::Tags;
use serde::Deserialize;

use super::unsupported;
use crate::error::{Error, Result};

/// The three fields that filter by tag. Each that is given must hold.
#[derive(Deserialize)]
pub struct Tagged {
    pub tags: Option<Tags>,
    pub tags_match: Option<TagMatch>,
    pub tag_groups: Option<Vec<Group>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    tags: Option<Tags>,
    #[serde(rename = "match")]
    rule: Option<TagMatch>,
    resolve: Option<String>,
    and: Option<Vec<Group>>,
    or: Option<Vec<Group>>,
    not: Option<Box<Group>>,
}

impl Tagged {
    pub fn filter(self) -> Result<TagFilter> {
        let plain =
            TagFilter::Tags(self.tags.unwrap_or_default(), self.tags_match.unwrap_or_default());
        match self.tag_groups {
            None => Ok(plain),
            Some(groups) => Ok(TagFilter::All(vec![plain, TagFilter::All(filters(groups)?)])),
        }
    }
}

impl Group {
    fn filter(self) -> Result<TagFilter> {
        if let Some(way) = self.resolve.filter(|way| way != "exact") {
            return Err(unsupported(format!("{way} matching of tags")));
        }
        match (self.tags, self.and, self.or, self.not) {
            (Some(tags), None, None, None) => {
                Ok(TagFilter::Tags(tags, self.rule.unwrap_or(TagMatch::AnyStrict)))
            }
            (None, Some(all), None, None) => filters(all).map(TagFilter::All),
            (None, None, Some(any), None) => filters(any).map(TagFilter::Any),
            (None, None, None, Some(not)) => Ok(TagFilter::Not(Box::new(not.filter()?))),
            _ => Err(Error::invalid("tag_groups", "a group has one of tags, and, or, not")),
        }
    }
}

fn filters(groups: Vec<Group>) -> Result<Vec<TagFilter>> {
    groups.into_iter().map(Group::filter).collect()
}
