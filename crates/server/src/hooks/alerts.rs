//! The hooks that monitors and pagers deliver to.

use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use base64::prelude::{BASE64_STANDARD, Engine};
use precedent_agent::Author;
use precedent_agent::alerts::{Outlet, Receipt};
use precedent_core::token::Scope;
use precedent_core::{BankName, Reporter};
use precedent_ingest::alert::{self, BadDelivery, Sender};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::ToBank;
use super::signature::{self, Signature};
use crate::access::{Caller, bound_to_a_customer, named_bank};
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::{self, Json};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(alertmanager))
        .routes(routes!(grafana))
        .routes(routes!(pagerduty))
        .routes(routes!(generic))
}

/// What a delivery did. All of it is on disk.
#[derive(Serialize, ToSchema)]
struct Acknowledgement {
    bank: String,
    /// One for each name, service and place among its alerts.
    alerts: Vec<Receipt>,
    /// Where this bank's briefs go.
    outlets: Vec<Outlet>,
}

/// Alertmanager's webhook.
#[utoipa::path(post, path = "/alertmanager", tag = "hooks", params(ToBank), request_body = Object,
    responses((status = OK, body = Acknowledgement)))]
async fn alertmanager(State(app): State<App>, request: Request) -> Result<Json<Acknowledgement>> {
    receive(&app, Sender::Alertmanager, request).await
}

/// Grafana's webhook contact point. A signature can take the place of a token.
#[utoipa::path(post, path = "/grafana", tag = "hooks", params(ToBank), request_body = Object,
    responses((status = OK, body = Acknowledgement)))]
async fn grafana(State(app): State<App>, request: Request) -> Result<Json<Acknowledgement>> {
    receive(&app, Sender::Grafana, request).await
}

/// PagerDuty's version 3 webhook. A signature can take the place of a token.
#[utoipa::path(post, path = "/pagerduty", tag = "hooks", params(ToBank), request_body = Object,
    responses((status = OK, body = Acknowledgement)))]
async fn pagerduty(State(app): State<App>, request: Request) -> Result<Json<Acknowledgement>> {
    receive(&app, Sender::PagerDuty, request).await
}

/// An alert from anything else, with a `title` or `symptoms`.
#[utoipa::path(post, path = "/generic", tag = "hooks", params(ToBank), request_body = Object,
    responses((status = OK, body = Acknowledgement)))]
async fn generic(State(app): State<App>, request: Request) -> Result<Json<Acknowledgement>> {
    receive(&app, Sender::Generic, request).await
}

async fn receive(app: &App, sender: Sender, request: Request) -> Result<Json<Acknowledgement>> {
    let Delivery { bank, author, body } = Delivery::admit(app, sender, request).await?;
    let storms = alert::read(sender, &body)?;
    let policy = app.settings.hooks.of(&bank).policy();
    let alerts = app.run(|agent| {
        storms.iter().map(|storm| agent.receive(&bank, &author, storm, &policy)).collect()
    });
    let alerts: Vec<Receipt> = alerts.await?;
    if policy.outlets.is_empty() && alerts.iter().any(|receipt| receipt.opened) {
        tracing::warn!(%bank, "no brief goes out, since this bank has no slack_url or webhook_url");
    }
    Ok(Json(Acknowledgement { bank: bank.to_string(), alerts, outlets: policy.outlets }))
}

/// A body from somebody who may write to `bank`.
struct Delivery {
    bank: BankName,
    author: Author,
    body: Bytes,
}

impl Delivery {
    /// A signature counts where its bank has a secret for the sender. Anything else needs a token.
    async fn admit(app: &App, sender: Sender, request: Request) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let named = named_bank(&mut parts).await?;
        let bank = named.clone().unwrap_or_else(|| app.settings.bank.clone());
        let hooks = app.settings.hooks.of(&bank);
        let signed = match sender {
            Sender::Grafana => Signature::of_grafana(&parts.headers)?.zip(hooks.grafana_secret),
            Sender::PagerDuty => {
                Signature::of_pagerduty(&parts.headers).zip(hooks.pagerduty_secret)
            }
            Sender::Alertmanager | Sender::Generic => None,
        };
        let Some((signature, secret)) = signed else {
            let (bank, author) = token_holder(app, &mut parts.headers, named).await?;
            let body = extract::body(Request::from_parts(parts, body)).await?;
            return Ok(Self { bank, author, body });
        };
        let body = extract::body(Request::from_parts(parts, body)).await?;
        signature.proven(&secret, &body).ok_or_else(signature::mismatch)?;
        let author = Author { name: sender.as_str().to_owned(), kind: Reporter::Agent };
        Ok(Self { bank, author, body })
    }
}

async fn token_holder(
    app: &App,
    headers: &mut HeaderMap,
    named: Option<BankName>,
) -> Result<(BankName, Author)> {
    if let Some(bearer) = password_as_bearer(headers) {
        headers.insert(header::AUTHORIZATION, bearer);
    }
    let caller = Caller::of(app, headers).await?;
    if caller.rights.customer.is_some() {
        return Err(bound_to_a_customer());
    }
    let bank = named.unwrap_or_else(|| caller.usual_bank(app).clone());
    let author = caller.author_in(&bank, Scope::Write)?;
    Ok((bank, author))
}

/// Some senders have only basic authentication. Their password is a token.
fn password_as_bearer(headers: &HeaderMap) -> Option<HeaderValue> {
    let encoded = headers.get(header::AUTHORIZATION)?.to_str().ok()?.strip_prefix("Basic ")?;
    let credentials = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    format!("Bearer {}", credentials.split_once(':')?.1).parse().ok()
}

impl From<BadDelivery> for Error {
    fn from(error: BadDelivery) -> Self {
        match error {
            BadDelivery::TooMany => Self::in_field(StatusCode::PAYLOAD_TOO_LARGE, "body", error),
            BadDelivery::NotJson(_) => Self::in_field(StatusCode::BAD_REQUEST, "body", error),
            _ => Self::invalid("body", error),
        }
    }
}
