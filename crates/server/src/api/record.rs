//! A live incident. Each change answers with the advice as it now stands.

use axum::http::StatusCode;
use precedent_agent::Agent;
use precedent_agent::advise::Subject;
use precedent_agent::record::duration;
use precedent_core::{BankName, Brief, Incident, Outcome, Situation};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, InBank};
use crate::access::{Access, Write};
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::{Json, Path};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(open))
        .routes(routes!(record))
        .routes(routes!(override_warning))
        .routes(routes!(resolve))
}

#[derive(Serialize, ToSchema)]
pub struct Advice {
    /// The incident's id.
    id: String,
    #[serde(flatten)]
    brief: Brief,
}

impl Advice {
    pub fn after(
        agent: &Agent,
        bank: &BankName,
        changed: Incident,
    ) -> precedent_agent::Result<Self> {
        Ok(Self { brief: agent.ask(bank, Subject::incident(&changed.id))?, id: changed.id })
    }
}

/// Opens an incident.
#[utoipa::path(post, path = "/incidents", tag = "incidents", params(InBank),
    request_body = Situation, responses((status = CREATED, body = Advice)))]
async fn open(
    access: Access<Write>,
    Json(situation): Json<Situation>,
) -> Result<(StatusCode, Json<Advice>)> {
    let Access { bank, author, .. } = &access;
    let open = |agent: &Agent| Advice::after(agent, bank, agent.open(bank, author, situation)?);
    Ok((StatusCode::CREATED, Json(access.run(open).await?)))
}

#[derive(Deserialize, ToSchema)]
pub struct Tried {
    /// In words, or as a command.
    pub action: String,
    pub outcome: Outcome,
}

/// Records what was tried, and how it ended.
#[utoipa::path(post, path = "/incidents/{id}/attempts", tag = "incidents", params(InBank, Id),
    request_body = Tried, responses((status = OK, body = Advice)))]
async fn record(
    access: Access<Write>,
    Path(Id { id }): Path<Id>,
    Json(Tried { action, outcome }): Json<Tried>,
) -> Result<Json<Advice>> {
    let Access { bank, author, .. } = &access;
    let record = |agent: &Agent| {
        Advice::after(agent, bank, agent.record(bank, author, &id, &action, outcome)?)
    };
    access.run(record).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
pub struct SetAside {
    pub action: String,
    /// Why the warning does not hold this time.
    pub reason: String,
    /// Such as `30m`, `4h` or `2d`; at most 30 days.
    expiry: String,
}

impl SetAside {
    pub fn duration(&self) -> Result<jiff::SignedDuration> {
        duration(&self.expiry).map_err(|_| Error::invalid("expiry", "write it as 30m, 4h or 2d"))
    }
}

/// Sets a warning aside in this incident, for a while. Only a person can.
#[utoipa::path(post, path = "/incidents/{id}/overrides", tag = "incidents", params(InBank, Id),
    request_body = SetAside, responses((status = OK, body = Advice)))]
async fn override_warning(
    access: Access<Write>,
    Path(Id { id }): Path<Id>,
    Json(wish): Json<SetAside>,
) -> Result<Json<Advice>> {
    let (Access { bank, author, .. }, duration) = (&access, wish.duration()?);
    let set_aside = |agent: &Agent| {
        let changed =
            agent.override_warning(bank, author, &id, &wish.action, &wish.reason, duration)?;
        Advice::after(agent, bank, changed)
    };
    access.run(set_aside).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    pub cause: Option<String>,
    pub category: Option<String>,
}

/// Closes an incident.
#[utoipa::path(post, path = "/incidents/{id}/resolve", tag = "incidents", params(InBank, Id),
    request_body = Ending, responses((status = OK, body = Incident)))]
async fn resolve(
    access: Access<Write>,
    Path(Id { id }): Path<Id>,
    Json(ending): Json<Ending>,
) -> Result<Json<Incident>> {
    let Access { bank, author, .. } = &access;
    let (cause, category) = (ending.cause.as_deref(), ending.category.as_deref());
    access.run(|agent| agent.resolve(bank, author, &id, cause, category)).await.map(Json)
}
