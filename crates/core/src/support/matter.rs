//! One trouble that a customer has raised.

use jiff::Timestamp;

use super::clause::Reference;
use super::guide::Topic;

#[derive(Debug, Clone, PartialEq)]
pub struct Matter {
    pub(super) topic: Option<&'static Topic>,
    pub(super) reference: Option<Reference>,
    /// The customer's own words.
    pub complaint: String,
    pub raised_at: Option<Timestamp>,
    pub(super) is_open: bool,
    /// The latest message spoke of it.
    pub(super) is_current: bool,
    /// The id of the step that was suggested last.
    pub(super) offered: Option<String>,
}

impl Matter {
    /// "the delivery of order #1234".
    pub fn name(&self) -> String {
        match (self.topic, &self.reference) {
            (Some(topic), Some(reference)) => format!("{} {reference}", topic.before),
            (Some(topic), None) => topic.alone.clone(),
            (None, Some(reference)) => format!("the problem with {reference}"),
            (None, None) => "that problem".to_owned(),
        }
    }

    pub(super) fn awaits_reference(&self) -> bool {
        self.is_open && self.reference.is_none() && self.topic.is_some_and(|it| it.needs_reference)
    }

    pub(super) fn has(&self, reference: &Reference) -> bool {
        self.reference.as_ref().is_some_and(|own| own.number == reference.number)
    }

    pub(super) fn may_have(&self, reference: Option<&Reference>) -> bool {
        self.reference.is_none() || reference.is_none_or(|reference| self.has(reference))
    }
}
