//! Reading back incidents, and what is written from them.

use precedent_agent::Agent;
use precedent_agent::history::{Page, Selection};
use precedent_agent::write_up::{Moment, timeline};
use precedent_core::{BankName, Incident, Status};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, InBank};
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Json, Path, Query};

const USUAL_PAGE: usize = 25;
const LARGEST_PAGE: usize = 500;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_incidents))
        .routes(routes!(incident))
        .routes(routes!(incident_timeline))
        .routes(routes!(handover))
        .routes(routes!(postmortem))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filters {
    /// Puts the nearest to this text first, in place of the newest.
    pub q: Option<String>,
    #[param(inline)]
    pub status: Option<Status>,
    pub service: Option<String>,
    pub severity: Option<String>,
    pub category: Option<String>,
    /// Only incidents with an attempt that nobody has confirmed.
    #[serde(default)]
    pub unreviewed: bool,
    #[serde(default)]
    pub offset: usize,
    /// 25 unless it is given, and at most 500.
    limit: Option<usize>,
}

impl Filters {
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(USUAL_PAGE).min(LARGEST_PAGE)
    }

    pub fn page(&self, agent: &Agent, bank: &BankName) -> precedent_agent::Result<Page> {
        let selection = Selection {
            status: self.status,
            service: self.service.clone(),
            severity: self.severity.clone(),
            category: self.category.clone(),
            unreviewed: self.unreviewed,
        };
        agent.browse(bank, self.q.as_deref(), &selection, self.offset, self.limit())
    }
}

/// Searches, filters and pages through incidents.
#[utoipa::path(get, path = "/incidents", tag = "incidents", params(InBank, Filters),
    responses((status = OK, body = Page)))]
async fn list_incidents(
    access: Access<Read>,
    Query(filters): Query<Filters>,
) -> Result<Json<Page>> {
    access.run(|agent| filters.page(agent, &access.bank)).await.map(Json)
}

/// One incident, with the document that it was read from.
#[utoipa::path(get, path = "/incidents/{id}", tag = "incidents", params(InBank, Id),
    responses((status = OK, body = Incident)))]
async fn incident(access: Access<Read>, Path(Id { id }): Path<Id>) -> Result<Json<Incident>> {
    access.run(|agent| agent.incident(&access.bank, &id)).await.map(Json)
}

#[derive(Serialize, ToSchema)]
struct Timeline {
    timeline: Vec<Moment>,
}

/// What happened, in order.
#[utoipa::path(get, path = "/incidents/{id}/timeline", tag = "incidents", params(InBank, Id),
    responses((status = OK, body = Timeline)))]
async fn incident_timeline(
    access: Access<Read>,
    Path(Id { id }): Path<Id>,
) -> Result<Json<Timeline>> {
    let incident = access.run(|agent| agent.incident(&access.bank, &id)).await?;
    Ok(Json(Timeline { timeline: timeline(&incident) }))
}

#[derive(Serialize, ToSchema)]
struct WriteUp {
    text: String,
}

/// A summary for the next person on call, as plain text.
#[utoipa::path(get, path = "/incidents/{id}/handover", tag = "incidents", params(InBank, Id),
    responses((status = OK, body = WriteUp)))]
async fn handover(access: Access<Read>, Path(Id { id }): Path<Id>) -> Result<Json<WriteUp>> {
    Ok(Json(WriteUp { text: access.run(|agent| agent.handover(&access.bank, &id)).await? }))
}

/// A postmortem drafted from the record, in Markdown, with unknowns left blank.
#[utoipa::path(get, path = "/incidents/{id}/postmortem", tag = "incidents", params(InBank, Id),
    responses((status = OK, body = WriteUp)))]
async fn postmortem(access: Access<Read>, Path(Id { id }): Path<Id>) -> Result<Json<WriteUp>> {
    Ok(Json(WriteUp { text: access.run(|agent| agent.postmortem(&access.bank, &id)).await? }))
}
