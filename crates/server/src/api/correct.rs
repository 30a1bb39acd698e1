//! A person's corrections.

use axum::http::StatusCode;
use precedent_agent::correct::{Edit, Review};
use precedent_core::Incident;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, InBank};
use crate::access::{Access, Admin, Write};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Json, Path};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(edit_incident, forget_incident))
        .routes(routes!(review_attempt, dismiss_attempt))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct AttemptIn {
    id: String,
    attempt: String,
}

/// Corrects an incident's fields. No later import overwrites them.
#[utoipa::path(patch, path = "/incidents/{id}", tag = "corrections", params(InBank, Id),
    request_body = Edit, responses((status = OK, body = Incident)))]
async fn edit_incident(
    access: Access<Write>,
    Path(Id { id }): Path<Id>,
    Json(edit): Json<Edit>,
) -> Result<Json<Incident>> {
    access.run(|agent| agent.edit(&access.bank, &access.author, &id, &edit)).await.map(Json)
}

/// Erases an incident for good. It needs the scope `admin`.
#[utoipa::path(delete, path = "/incidents/{id}", tag = "corrections", params(InBank, Id),
    responses((status = NO_CONTENT)))]
async fn forget_incident(access: Access<Admin>, Path(Id { id }): Path<Id>) -> Result<StatusCode> {
    access.run(|agent| agent.forget(&access.bank, &access.author, &id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Confirms an attempt, or corrects it.
#[utoipa::path(patch, path = "/incidents/{id}/attempts/{attempt}", tag = "corrections",
    params(InBank, AttemptIn), request_body = Review, responses((status = OK, body = Incident)))]
async fn review_attempt(
    access: Access<Write>,
    Path(AttemptIn { id, attempt }): Path<AttemptIn>,
    Json(review): Json<Review>,
) -> Result<Json<Incident>> {
    let Access { bank, author, .. } = &access;
    access.run(|agent| agent.review(bank, author, &id, &attempt, &review)).await.map(Json)
}

/// Takes out an attempt that was never made.
#[utoipa::path(delete, path = "/incidents/{id}/attempts/{attempt}", tag = "corrections",
    params(InBank, AttemptIn), responses((status = OK, body = Incident)))]
async fn dismiss_attempt(
    access: Access<Write>,
    Path(AttemptIn { id, attempt }): Path<AttemptIn>,
) -> Result<Json<Incident>> {
    access.run(|agent| agent.dismiss(&access.bank, &access.author, &id, &attempt)).await.map(Json)
}
