//! Importing in the background.

use axum::http::StatusCode;
use precedent_agent::files::Haul;
use precedent_agent::upload::Upload;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, InBank};
use crate::access::{Access, Read, Write};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Json, Path};
use crate::uploaded::Files;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(upload))
        .routes(routes!(load_starter_pack))
        .routes(routes!(follow_upload))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it is only described here")]
struct UploadForm {
    /// Postmortems, tracker exports or records. A file's name tells its format.
    #[schema(format = Binary)]
    files: Vec<String>,
}

/// Imports files in the background. They are safely queued when this answers.
#[utoipa::path(post, path = "/uploads", tag = "uploads", params(InBank),
    request_body(content = UploadForm, content_type = "multipart/form-data"),
    responses((status = ACCEPTED, body = Upload)))]
async fn upload(access: Access<Write>, files: Files) -> Result<(StatusCode, Json<Upload>)> {
    let upload = access.run(|agent| agent.upload(&access.bank, &access.author, files.read()));
    Ok((StatusCode::ACCEPTED, Json(upload.await?)))
}

/// Imports the built-in pack of public outages, marked as borrowed.
#[utoipa::path(post, path = "/starter-pack", tag = "uploads", params(InBank),
    responses((status = ACCEPTED, body = Upload)))]
async fn load_starter_pack(access: Access<Write>) -> Result<(StatusCode, Json<Upload>)> {
    let Access { bank, author, .. } = &access;
    let upload = access.run(|agent| agent.upload(bank, author, Haul::starter_pack()));
    Ok((StatusCode::ACCEPTED, Json(upload.await?)))
}

/// How far an upload has come, and in the end its report.
#[utoipa::path(get, path = "/uploads/{id}", tag = "uploads", params(InBank, Id),
    responses((status = OK, body = Upload)))]
async fn follow_upload(access: Access<Read>, Path(Id { id }): Path<Id>) -> Result<Json<Upload>> {
    access.run(|agent| agent.follow_upload(&access.bank, &id)).await.map(Json)
}
