//! An incident's address, and the forms that move a live one on.

use axum::Router;
use axum::response::Redirect;
use axum::routing::{get, post};
use maud::Markup;
use precedent_agent::Agent;
use precedent_core::Status;
use serde::Deserialize;

use super::link::segment;
use super::live::Live;
use super::record;
use crate::access::{Access, Read, Write};
use crate::api::{Ending, SetAside, Tried};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Form, Path, Query};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/incidents/{id}", get(show))
        .route("/incidents/{id}/check", post(check))
        .route("/incidents/{id}/attempts", post(record_attempt))
        .route("/incidents/{id}/undo", post(undo))
        .route("/incidents/{id}/overrides", post(override_warning))
        .route("/incidents/{id}/resolve", post(resolve))
}

/// The id of an attempt that was recorded a moment ago.
#[derive(Deserialize)]
struct Latest {
    recorded: Option<String>,
}

async fn show(
    access: Access<Read>,
    Path(id): Path<String>,
    Query(Latest { recorded }): Query<Latest>,
) -> Result<Markup> {
    let page = |agent: &Agent| {
        let incident = agent.incident(&access.bank, &id)?;
        if incident.status == Status::Resolved {
            return record::page(agent, &access, &incident);
        }
        Ok(Live { recorded, ..Live::gather(agent, &access, incident, None)? }.page())
    };
    access.run(page).await
}

#[derive(Deserialize)]
struct Proposal {
    action: String,
}

/// Posted, because a command can hold a secret that must stay out of addresses.
async fn check(
    access: Access<Read>,
    Path(id): Path<String>,
    Form(Proposal { action }): Form<Proposal>,
) -> Result<Markup> {
    let gather = |agent: &Agent| {
        Live::gather(agent, &access, agent.incident(&access.bank, &id)?, Some(&action))
    };
    Ok(access.run(gather).await?.page())
}

async fn record_attempt(
    access: Access<Write>,
    Path(id): Path<String>,
    Form(Tried { action, outcome }): Form<Tried>,
) -> Result<Redirect> {
    let Access { bank, author, .. } = &access;
    let incident = access.run(|agent| agent.record(bank, author, &id, &action, outcome)).await?;
    let recorded = incident.attempts.last().map_or("", |attempt| &attempt.id);
    let page = format!("/incidents/{}", segment(&id));
    Ok(Redirect::to(&access.link_with(&page, &[("recorded", recorded)])))
}

#[derive(Deserialize)]
struct Undo {
    attempt: String,
}

async fn undo(
    access: Access<Write>,
    Path(id): Path<String>,
    Form(Undo { attempt }): Form<Undo>,
) -> Result<Redirect> {
    access.run(|agent| agent.dismiss(&access.bank, &access.author, &id, &attempt)).await?;
    Ok(Redirect::to(&access.incident_link(&id, "")))
}

async fn override_warning(
    access: Access<Write>,
    Path(id): Path<String>,
    Form(wish): Form<SetAside>,
) -> Result<Redirect> {
    let (Access { bank, author, .. }, duration) = (&access, wish.duration()?);
    let SetAside { action, reason, .. } = &wish;
    access.run(|agent| agent.override_warning(bank, author, &id, action, reason, duration)).await?;
    Ok(Redirect::to(&access.incident_link(&id, "")))
}

async fn resolve(
    access: Access<Write>,
    Path(id): Path<String>,
    Form(ending): Form<Ending>,
) -> Result<Redirect> {
    let Access { bank, author, .. } = &access;
    let [cause, category] = [&ending.cause, &ending.category]
        .map(|field| field.as_deref().filter(|text| !text.trim().is_empty()));
    access.run(|agent| agent.resolve(bank, author, &id, cause, category)).await?;
    Ok(Redirect::to(&access.incident_link(&id, "")))
}
