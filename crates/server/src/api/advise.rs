//! Asking memory. Nothing is stored.

use precedent_agent::Agent;
use precedent_agent::advise::Subject;
use precedent_agent::model::Unaided;
use precedent_core::{Brief, Finding, Situation};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, InBank};
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::{Json, Path, Query};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(ask))
        .routes(routes!(unaided))
        .routes(routes!(check))
        .routes(routes!(incident_brief))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Consulting {
    /// Set it to false for the evidence at once, without waiting for a language model's words.
    model: Option<bool>,
}

impl Consulting {
    async fn brief(self, access: &Access<Read>, subject: Subject) -> Result<Json<Brief>> {
        let answer = if self.model == Some(false) { Agent::ask } else { Agent::advise };
        access.run(|agent| answer(agent, &access.bank, subject)).await.map(Json)
    }
}

/// The brief: what not to do, what worked, and what to check first.
#[utoipa::path(post, path = "/ask", tag = "advice", params(InBank, Consulting),
    request_body = Situation, responses((status = OK, body = Brief)))]
async fn ask(
    access: Access<Read>,
    Query(consulting): Query<Consulting>,
    Json(situation): Json<Situation>,
) -> Result<Json<Brief>> {
    consulting.brief(&access, Subject::Situation(situation)).await
}

/// What the language model says without memory, for comparison.
#[utoipa::path(post, path = "/ask/unaided", tag = "advice", params(InBank),
    request_body = Situation, responses((status = OK, body = Unaided),
    (status = CONFLICT, body = Error, description = "No language model is configured"),
    (status = BAD_GATEWAY, body = Error, description = "The language model failed")))]
async fn unaided(access: Access<Read>, Json(situation): Json<Situation>) -> Result<Json<Unaided>> {
    access.run(|agent| agent.unaided(&access.bank, Subject::Situation(situation))).await.map(Json)
}

/// An incident's brief as it stands, with its own attempts and overrides counted.
#[utoipa::path(get, path = "/incidents/{id}/brief", tag = "advice", params(InBank, Id, Consulting),
    responses((status = OK, body = Brief)))]
async fn incident_brief(
    access: Access<Read>,
    Path(Id { id }): Path<Id>,
    Query(consulting): Query<Consulting>,
) -> Result<Json<Brief>> {
    consulting.brief(&access, Subject::incident(id)).await
}

/// An action, with either the symptoms or the id of an incident.
#[derive(Deserialize, ToSchema, JsonSchema)]
pub struct Proposal {
    /// What you mean to do, in words or as the command.
    action: String,
    /// What is wrong, if there is no incident yet.
    symptoms: Option<String>,
    /// The id of the incident that you are working on.
    incident: Option<String>,
    service: Option<String>,
    environment: Option<std::collections::BTreeMap<String, String>>,
}

impl Proposal {
    pub fn into_question(self) -> Result<(Subject, String)> {
        let Self { action, symptoms, incident, service, environment } = self;
        let environment = environment.unwrap_or_default();
        let subject = match (symptoms, incident) {
            (Some(symptoms), None) => {
                Subject::Situation(Situation { service, environment, ..Situation::new(symptoms) })
            }
            (None, Some(id)) => Subject::Incident { id, service, environment },
            _ => return Err(Error::invalid("symptoms", "give either symptoms or incident")),
        };
        Ok((subject, action))
    }
}

/// Is this safe? The verdict on one action or command.
#[utoipa::path(post, path = "/check", tag = "advice", params(InBank), request_body = Proposal,
    responses((status = OK, body = Finding)))]
async fn check(access: Access<Read>, Json(proposal): Json<Proposal>) -> Result<Json<Finding>> {
    let (subject, action) = proposal.into_question()?;
    access.run(|agent| agent.check(&access.bank, subject, &action)).await.map(Json)
}
