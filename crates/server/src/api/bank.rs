//! Banks as wholes.

use axum::extract::State;
use precedent_agent::history::LogLine;
use precedent_agent::insights::Insights;
use precedent_agent::model::ModelStatus;
use precedent_agent::status::Holdings;
use precedent_core::BankName;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::InBank;
use crate::access::{Access, Caller, Read};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Json, Query};

const USUAL_LINES: usize = 100;
const MOST_LINES: usize = 10_000;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(status)).routes(routes!(insights)).routes(routes!(log))
}

#[derive(Serialize, ToSchema)]
pub struct BankNames {
    #[schema(value_type = Vec<String>)]
    banks: Vec<BankName>,
}

/// The banks that the caller may read.
#[utoipa::path(get, path = "/api/v1/banks", tag = "banks",
    responses((status = OK, body = BankNames)))]
pub async fn list_banks(caller: Caller, State(app): State<App>) -> Result<Json<BankNames>> {
    Ok(Json(BankNames { banks: caller.banks(&app).await? }))
}

#[derive(Serialize, ToSchema)]
struct BankStatus {
    #[serde(flatten)]
    holdings: Holdings,
    embedder_ready: bool,
    language_model: ModelStatus,
}

/// What the bank holds, and whether memory and the language model are ready.
#[utoipa::path(get, path = "/status", tag = "banks", params(InBank),
    responses((status = OK, body = BankStatus)))]
async fn status(access: Access<Read>) -> Result<Json<BankStatus>> {
    let memory = access.run(|agent| agent.readiness(&access.bank)).await?;
    Ok(Json(BankStatus {
        holdings: memory.holdings,
        embedder_ready: memory.embedder_ready,
        language_model: access.app.model_status().await?,
    }))
}

/// Failures that keep coming back, each action's record, traps, and time to resolve.
#[utoipa::path(get, path = "/insights", tag = "banks", params(InBank),
    responses((status = OK, body = Insights)))]
async fn insights(access: Access<Read>) -> Result<Json<Insights>> {
    access.run(|agent| agent.insights(&access.bank)).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct LogFilters {
    /// Only changes to the incident with this id.
    incident: Option<String>,
    /// 100 unless it is given, and at most 10,000.
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
struct Log {
    log: Vec<LogLine>,
}

/// Who changed what, newest first.
#[utoipa::path(get, path = "/log", tag = "banks", params(InBank, LogFilters),
    responses((status = OK, body = Log)))]
async fn log(access: Access<Read>, Query(filters): Query<LogFilters>) -> Result<Json<Log>> {
    let limit = filters.limit.unwrap_or(USUAL_LINES).min(MOST_LINES);
    let log = access.run(|agent| agent.log(&access.bank, filters.incident.as_deref(), limit));
    Ok(Json(Log { log: log.await? }))
}
