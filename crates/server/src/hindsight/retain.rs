//! Retain.

use std::collections::BTreeMap;

use precedent_agent::memories::{Item, When};
use precedent_core::memories::Tags;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::parameters::time;
use super::{Answer, Reached, unsupported};
use crate::access::Write;
use crate::error::{Error, Result};
use crate::extract::Json;

/// An unknown field is refused, since it may be an attempt to say whose the memory is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    items: Vec<WireItem>,
    #[serde(rename = "async")]
    is_async: Option<bool>,
    document_tags: Option<Tags>,
    operation_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WireItem {
    content: Value,
    #[serde(alias = "event_date")]
    timestamp: Option<String>,
    context: Option<String>,
    metadata: Option<BTreeMap<String, Value>>,
    document_id: Option<String>,
    entities: Option<Vec<Entity>>,
    tags: Option<Tags>,
    observation_scopes: Option<Value>,
    strategy: Option<String>,
    update_mode: Option<UpdateMode>,
    #[serde(rename = "resolve_entities")]
    _resolve_entities: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Entity {
    text: String,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum UpdateMode {
    Replace,
    Append,
}

pub async fn retain(caller: Reached<Write>, Json(request): Json<Request>) -> Answer {
    let common = request.document_tags.unwrap_or_default();
    let items = request.items.into_iter().map(|item| item.read(&common));
    let items = items.collect::<Result<Vec<_>>>()?;
    let count = items.len();
    let operation = caller
        .run_in_any(|memories| match request.is_async {
            Some(true) => memories.retain_later(items, request.operation_id).map(Some),
            _ => memories.retain(items).map(|_| None),
        })
        .await?;
    Ok(Json(json!({
        "success": true,
        "bank_id": caller.access.bank,
        "items_count": count,
        "async": operation.is_some(),
        "operation_id": operation,
    })))
}

impl WireItem {
    fn read(self, common_tags: &Tags) -> Result<Item> {
        if self.strategy.is_some() {
            return Err(unsupported("named retain strategies"));
        }
        let as_text = |(key, value)| match value {
            Value::Null => None,
            Value::String(text) => Some((key, text)),
            other => Some((key, other.to_string())),
        };
        Ok(Item {
            content: text(self.content)?,
            when: match self.timestamp.as_deref() {
                None | Some("") => When::Now,
                Some("unset") => When::Timeless,
                Some(text) => When::At(time("timestamp", text)?),
            },
            context: self.context,
            metadata: self.metadata.into_iter().flatten().filter_map(as_text).collect(),
            tags: common_tags | &self.tags.unwrap_or_default(),
            entities: self.entities.into_iter().flatten().map(|entity| entity.text).collect(),
            document: self.document_id.filter(|id| !id.is_empty()),
            appends: self.update_mode == Some(UpdateMode::Append),
            across_tags: self.observation_scopes.is_some_and(|scopes| scopes != "combined"),
        })
    }
}

/// Plain text, or a list of text blocks.
fn text(content: Value) -> Result<String> {
    match content {
        Value::String(text) => Ok(text),
        Value::Array(blocks) => {
            let texts: Option<Vec<_>> = blocks.iter().map(|block| block["text"].as_str()).collect();
            texts.map(|texts| texts.join("\n")).ok_or_else(|| unsupported("images and files"))
        }
        _ => Err(Error::invalid("content", "it must be text")),
    }
}
