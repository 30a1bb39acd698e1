//! One thing to retain: as it is given, and once it is checked, cleaned and has its owner.

use jiff::Timestamp;
use precedent_core::memories::{Customer, Metadata, Origin, Reach, Tags};
use precedent_core::sanitize::clean;
use serde::{Deserialize, Serialize};

use crate::error::require_text;
use crate::{Error, Result};

/// The limit on an id, a tag or an entity's name.
const MAX_NAME_BYTES: usize = 1024;
const MAX_NAMES: usize = 100;
/// Context and metadata are copied to each of a text's facts.
const MAX_NOTES_BYTES: usize = 16 * 1024;

#[derive(Debug, Clone, Default)]
pub struct Item {
    pub content: String,
    pub when: When,
    pub context: Option<String>,
    pub metadata: Metadata,
    pub tags: Tags,
    /// Entities that it is about, beside those that it names.
    pub entities: Vec<String>,
    /// A document that has this id is replaced. With none, the item is a new document.
    pub document: Option<String>,
    /// Adds to the document in place of replacing it.
    pub appends: bool,
    pub across_tags: bool,
}

/// When an item was said or written.
#[derive(Debug, Clone, Copy, Default)]
pub enum When {
    #[default]
    Now,
    At(Timestamp),
    Timeless,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Admitted {
    pub text: String,
    pub origin: Origin,
    pub entities: Vec<String>,
    pub(super) mode: Mode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Mode {
    New,
    Replace,
    Append,
}

impl Item {
    pub(crate) fn admit(self, reach: &Reach, now: Timestamp) -> Result<Admitted> {
        require_text("content", &self.content)?;
        let text = clean(&self.content);
        require_text("content", &text)?;
        require_names("document_id", self.document.iter())?;
        require_names("entities", self.entities.iter())?;
        let mode = match (&self.document, self.appends) {
            (None, true) => return Err(Error::invalid("document_id", "appending needs one")),
            (None, false) => Mode::New,
            (Some(_), false) => Mode::Replace,
            (Some(_), true) => Mode::Append,
        };
        let notes = self.metadata.iter().flat_map(|(key, value)| [key, value]).chain(&self.context);
        if notes.map(String::len).sum::<usize>() > MAX_NOTES_BYTES {
            return Err(Error::TooLarge { field: "context and metadata", limit: MAX_NOTES_BYTES });
        }
        let (owner, tags) = ownership(self.tags, &self.metadata, reach)?;
        let origin = Origin {
            document: self.document.unwrap_or_else(new_id),
            owner,
            mentioned_at: match self.when {
                When::Now => Some(now),
                When::At(time) => Some(time),
                When::Timeless => None,
            },
            context: self.context.as_deref().map(clean).filter(|context| !context.is_empty()),
            metadata: self.metadata.iter().map(|(key, value)| (clean(key), clean(value))).collect(),
            tags,
            across_tags: self.across_tags,
        };
        Ok(Admitted { text, origin, entities: self.entities, mode })
    }
}

/// Whose a memory is, and its tags with the owner's among them.
pub(super) fn ownership(
    mut tags: Tags,
    metadata: &Metadata,
    reach: &Reach,
) -> Result<(Option<Customer>, Tags)> {
    require_names("tags", tags.iter())?;
    let named =
        Customer::named_by(&tags, metadata).map_err(|error| Error::invalid("tags", error))?;
    let owner = match (reach.customer(), named) {
        (Some(own), Some(other)) if *own != other => {
            return Err(Error::OutOfReach(format!("write for {other}")));
        }
        (own, named) => own.cloned().or(named),
    };
    tags.extend(owner.as_ref().map(Customer::tag));
    Ok((owner, tags))
}

pub(super) fn require_names<'a>(
    field: &'static str,
    mut names: impl ExactSizeIterator<Item = &'a String>,
) -> Result<()> {
    if names.len() > MAX_NAMES {
        return Err(Error::invalid(field, format!("there can be at most {MAX_NAMES}")));
    }
    names.try_for_each(|name| {
        if name.len() > MAX_NAME_BYTES {
            Err(Error::TooLarge { field, limit: MAX_NAME_BYTES })
        } else if name.trim().is_empty() || name.contains(char::is_control) {
            Err(Error::invalid(field, "it must be one line, and not empty"))
        } else {
            Ok(())
        }
    })
}

/// A random UUID, which is what Hindsight's clients expect of an id.
pub(super) fn new_id() -> String {
    let hex = hex::encode(rand::random::<[u8; 15]>());
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..])
}
