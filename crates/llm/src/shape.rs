//! The JSON Schema of a reply, in the subset that every service's strict mode accepts.

use serde_json::{Map, Value, json};

#[derive(Debug, Clone, PartialEq)]
pub struct Shape(pub(crate) Value);

impl Shape {
    pub fn text() -> Self {
        Self(json!({ "type": "string" }))
    }

    pub fn integer() -> Self {
        Self(json!({ "type": "integer" }))
    }

    pub fn boolean() -> Self {
        Self(json!({ "type": "boolean" }))
    }

    /// One of a few words of your own. For choosing among users' texts there is [`crate::Menu`].
    pub fn one_of(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words: Vec<String> = words.into_iter().map(Into::into).collect();
        Self(json!({ "type": "string", "enum": words }))
    }

    /// Not every service enforces `most`.
    pub fn list(item: Self, most: usize) -> Self {
        Self(json!({ "type": "array", "items": item.0, "maxItems": most }))
    }

    /// Every field is required, and is written in this order.
    pub fn object(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        let fields: Map<_, _> =
            fields.into_iter().map(|(name, shape)| (name.to_owned(), shape.0)).collect();
        let required: Vec<_> = fields.keys().collect();
        Self(json!({
            "type": "object",
            "properties": fields,
            "required": required,
            "additionalProperties": false,
        }))
    }
}
