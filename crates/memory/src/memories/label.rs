//! What a fact can be filtered and linked by.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use precedent_core::digest::digest;
use precedent_core::memories::{Customer, Fact, Kind, Tags, Topic};

use crate::search::Filter;

#[derive(Debug, Clone, Copy)]
pub enum Label<'a> {
    Kind(Kind),
    Owner(Option<&'a Customer>),
    Tag(&'a str),
    /// All of a fact's tags together.
    TagSet(&'a Tags),
    Entity(&'a str),
    /// One word of its speaker's name.
    Speaker(&'a str),
    /// The month in which what it tells of began or ended.
    Month(Timestamp),
    Topic(&'a str),
}

impl Label<'_> {
    /// Each of the fact's labels once, with the name to show for it where it has one.
    pub(crate) fn all_of(fact: &Fact) -> BTreeMap<String, String> {
        let Fact { statement, origin, .. } = fact;
        let topics = Topic::all_of(fact);
        let mut labels = vec![
            Label::Kind(statement.kind),
            Label::Owner(origin.owner.as_ref()),
            Label::TagSet(&origin.tags),
        ];
        labels.extend(origin.tags.iter().map(|tag| Label::Tag(tag)));
        labels.extend(statement.entities.iter().map(|name| Label::Entity(name)));
        labels
            .extend(statement.speaker.iter().flat_map(|name| name.split(' ')).map(Label::Speaker));
        labels.extend(
            statement.occurred.iter().flat_map(|at| [at.start, at.last()]).map(Label::Month),
        );
        labels.extend(topics.iter().map(|topic| Label::Topic(&topic.0)));
        labels.into_iter().map(|label| (label.to_string(), label.name().to_owned())).collect()
    }

    fn name(&self) -> &str {
        match self {
            Self::Tag(name) | Self::Entity(name) | Self::Topic(name) => name,
            _ => "",
        }
    }
}

/// Labels are stored, so these spellings must never change within a format version.
impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kind(kind) => write!(f, "kind:{}", kind.as_str()),
            Self::Owner(owner) => write!(f, "owner:{}", owner.map_or("", Customer::as_str)),
            Self::Tag(tag) => write!(f, "tag:{tag}"),
            Self::TagSet(tags) if tags.is_empty() => f.write_str("untagged"),
            Self::TagSet(tags) => {
                write!(f, "tags:{}", digest(&Vec::from_iter(tags.iter().map(String::as_str))))
            }
            Self::Entity(name) => write!(f, "entity:{}", name.to_lowercase()),
            Self::Speaker(word) => write!(f, "speaker:{}", word.to_lowercase()),
            Self::Month(time) => write!(f, "month:{}", time.strftime("%Y-%m")),
            Self::Topic(topic) => write!(f, "topic:{topic}"),
        }
    }
}

impl From<Label<'_>> for Filter {
    fn from(label: Label<'_>) -> Self {
        Self::Labelled(label.to_string())
    }
}
