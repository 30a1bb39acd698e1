//! Asking memory. Nothing is stored.

use precedent_agent::advise::Subject;
use precedent_core::{Brief, Situation};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::InBank;
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::Result;
use crate::extract::Json;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(ask))
}

/// The brief: what not to do, what worked, and what to check first.
#[utoipa::path(post, path = "/ask", tag = "advice", params(InBank), request_body = Situation,
    responses((status = OK, body = Brief)))]
async fn ask(access: Access<Read>, Json(situation): Json<Situation>) -> Result<Json<Brief>> {
    access.run(|agent| agent.advise(&access.bank, Subject::Situation(situation))).await.map(Json)
}
