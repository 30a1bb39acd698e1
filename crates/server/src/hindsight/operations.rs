//! Asynchronous operations. Retain is the only kind.

use precedent_agent::jobs::State;
use precedent_agent::memories::{Listed, Operation};
use serde_json::{Value, json};

use super::parameters::Parameters;
use super::{Answer, Id, Reached};
use crate::access::{Read, Write};
use crate::error::Error;
use crate::extract::{Json, Path};

pub async fn list(caller: Reached<Read>, mut given: Parameters) -> Answer {
    let (page, status, kind) =
        (given.page()?, given.one::<String>("status")?, given.one::<String>("type")?);
    given.moot("exclude_parents");
    given.finish()?;
    let state = status.map(|name| {
        State::named(&name).ok_or_else(|| Error::invalid("status", "there is no such status"))
    });
    let state = state.transpose()?;
    let listed = match kind.as_deref() {
        None | Some("retain" | "batch_retain") => {
            caller.run(|memories| memories.operations(state, page)).await?
        }
        Some(_) => Listed::default(),
    };
    Ok(Json(json!({
        "bank_id": caller.access.bank,
        "operations": Value::from_iter(listed.items.iter().map(shown)),
        "total": listed.total,
        "limit": page.limit,
        "offset": page.offset,
    })))
}

pub async fn get(caller: Reached<Read>, Path(Id { id }): Path<Id>) -> Answer {
    let found = caller.run(|memories| memories.operation(&id)).await?;
    Ok(Json(
        found.as_ref().map_or_else(|| json!({ "operation_id": id, "status": "not_found" }), shown),
    ))
}

pub async fn cancel(caller: Reached<Write>, Path(Id { id }): Path<Id>) -> Answer {
    caller.run(|memories| memories.cancel_operation(&id)).await?;
    Ok(Json(json!({ "success": true, "message": "It was cancelled.", "operation_id": id })))
}

pub async fn retry(caller: Reached<Write>, Path(Id { id }): Path<Id>) -> Answer {
    caller.run(|memories| memories.retry_operation(&id)).await?;
    Ok(Json(json!({ "success": true, "message": "It is queued again.", "operation_id": id })))
}

fn shown(Operation { id, items, job }: &Operation) -> Value {
    json!({
        "id": id,
        "operation_id": id,
        "task_type": "retain",
        "operation_type": "retain",
        "status": job.state.as_str(),
        "items_count": items,
        "created_at": job.created_at,
        "updated_at": job.updated_at,
        "completed_at": (job.state == State::Completed).then_some(job.updated_at),
        "error_message": job.error,
        "retry_count": job.attempts.saturating_sub(1),
    })
}
