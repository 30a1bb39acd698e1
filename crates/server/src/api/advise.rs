//! Asking memory. Nothing is stored.

use precedent_agent::advise::Subject;
use precedent_core::{Brief, Finding, Situation};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, InBank};
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::{Json, Path};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(ask)).routes(routes!(check)).routes(routes!(incident_brief))
}

/// The brief: what not to do, what worked, and what to check first.
#[utoipa::path(post, path = "/ask", tag = "advice", params(InBank), request_body = Situation,
    responses((status = OK, body = Brief)))]
async fn ask(access: Access<Read>, Json(situation): Json<Situation>) -> Result<Json<Brief>> {
    access.run(|agent| agent.advise(&access.bank, Subject::Situation(situation))).await.map(Json)
}

/// An incident's brief as it stands, with its own attempts and overrides counted.
#[utoipa::path(get, path = "/incidents/{id}/brief", tag = "advice", params(InBank, Id),
    responses((status = OK, body = Brief)))]
async fn incident_brief(access: Access<Read>, Path(Id { id }): Path<Id>) -> Result<Json<Brief>> {
    access.run(|agent| agent.ask(&access.bank, Subject::incident(id))).await.map(Json)
}

/// An action, with either the symptoms or the id of an incident.
#[derive(Deserialize, ToSchema)]
struct Proposal {
    action: String,
    symptoms: Option<String>,
    incident: Option<String>,
    service: Option<String>,
    environment: Option<std::collections::BTreeMap<String, String>>,
}

/// Is this safe? The verdict on one action or command.
#[utoipa::path(post, path = "/check", tag = "advice", params(InBank), request_body = Proposal,
    responses((status = OK, body = Finding)))]
async fn check(access: Access<Read>, Json(proposal): Json<Proposal>) -> Result<Json<Finding>> {
    let Proposal { action, symptoms, incident, service, environment } = proposal;
    let environment = environment.unwrap_or_default();
    let subject = match (symptoms, incident) {
        (Some(symptoms), None) => {
            Subject::Situation(Situation { service, environment, ..Situation::new(symptoms) })
        }
        (None, Some(id)) => Subject::Incident { id, service, environment },
        _ => return Err(Error::invalid("symptoms", "give either symptoms or incident")),
    };
    access.run(|agent| agent.check(&access.bank, subject, &action)).await.map(Json)
}
