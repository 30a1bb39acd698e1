//! Documents.

use precedent_agent::memories::{DocumentSelection, Listed, Recalled, Source, TagMatch};
use precedent_core::BankName;
use precedent_core::digest::digest;
use precedent_core::memories::Tags;
use serde::Deserialize;
use serde_json::{Value, json};

use super::parameters::{Parameters, paged};
use super::{Answer, Id, Reached, unsupported};
use crate::access::{Read, Write};
use crate::extract::{Json, Path};

#[derive(Deserialize)]
pub struct Update {
    tags: Option<Tags>,
    observation_scopes: Option<Value>,
}

pub async fn list(caller: Reached<Read>, mut given: Parameters) -> Answer {
    let (page, tags) = (given.page()?, given.tags_or(TagMatch::AnyStrict)?);
    let (from, until) = (given.time("start_date")?, given.time("end_date")?);
    let which = DocumentSelection { id: None, containing: given.one("q")?, from, until };
    given.only("time_field", "updated_at")?;
    given.finish()?;
    let listed = caller.run(|memories| memories.documents(&tags, &which, page)).await?;
    Ok(paged(&listed, page, |source| summary(&caller.access.bank, source)))
}

pub async fn get(caller: Reached<Read>, Path(Id { id }): Path<Id>) -> Answer {
    let source = caller.run(|memories| memories.document(&id)).await?;
    let mut shown = summary(&caller.access.bank, &source);
    shown["original_text"] = source.text.into();
    Ok(Json(shown))
}

/// A chunk is the passage that one fact was read from.
pub async fn chunks(
    caller: Reached<Read>,
    Path(Id { id }): Path<Id>,
    mut given: Parameters,
) -> Answer {
    let page = given.page()?;
    given.finish()?;
    let Source { facts, created_at, .. } = caller.run(|memories| memories.document(&id)).await?;
    let items = facts.iter().enumerate().skip(page.offset).take(page.limit).collect();
    Ok(paged(&Listed { items, total: facts.len() }, page, |(index, fact): &(usize, &Recalled)| {
        json!({
            "chunk_id": fact.chunk_id,
            "document_id": id,
            "bank_id": caller.access.bank,
            "chunk_index": index,
            "chunk_text": fact.source_text(),
            "created_at": created_at,
        })
    }))
}

pub async fn retag(
    caller: Reached<Write>,
    Path(Id { id }): Path<Id>,
    Json(update): Json<Update>,
) -> Answer {
    let Update { tags: Some(tags), observation_scopes: None } = update else {
        return Err(unsupported("changing anything of a document but its tags"));
    };
    caller.run(|memories| memories.retag(&id, tags)).await?;
    Ok(Json(json!({ "success": true })))
}

pub async fn delete(caller: Reached<Write>, Path(Id { id }): Path<Id>) -> Answer {
    let deleted = caller.run(|memories| memories.delete_document(&id)).await?;
    Ok(Json(json!({
        "success": true,
        "message": "The document and its facts were deleted.",
        "document_id": id,
        "memory_units_deleted": deleted,
    })))
}

fn summary(
    bank: &BankName,
    Source { origin, created_at, updated_at, text, facts }: &Source,
) -> Value {
    json!({
        "id": origin.document,
        "bank_id": bank,
        "content_hash": digest(&[text]),
        "created_at": created_at,
        "updated_at": updated_at,
        "text_length": text.chars().count(),
        "memory_unit_count": facts.len(),
        "tags": origin.tags,
        "document_metadata": origin.metadata,
        "retain_params": { "context": origin.context, "metadata": origin.metadata },
    })
}
