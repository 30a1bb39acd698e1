//! Hindsight's HTTP API, so that programs written for it need only another URL.
//!
//! What has no counterpart here answers 501. So does a filter that cannot be applied.

mod banks;
mod documents;
mod entities;
mod memories;
mod operations;
mod parameters;
mod recall;
mod retain;
mod tags;

use std::fmt::Display;

use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::routing::{any, get, post, put};
use precedent_agent::Agent;
use precedent_agent::memories::Memories;
use precedent_core::memories::{Customer, Reach};
use serde::Deserialize;

use crate::access::{Access, CustomerAccess, Need};
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::{Json, Query};

type Answer = Result<Json<serde_json::Value>>;

pub fn routes() -> Router<App> {
    let unknown = any(async || unsupported("this part of Hindsight's API"));
    let in_a_bank = [
        ("", put(banks::describe).patch(banks::describe).delete(banks::delete)),
        ("/config", get(banks::config).patch(banks::configure).delete(banks::reset)),
        ("/stats", get(banks::stats)),
        ("/tags", get(entities::tags)),
        ("/graph", get(memories::graph)),
        ("/reflect", post(recall::reflect)),
        ("/memories", post(retain::retain).delete(memories::clear)),
        ("/memories/recall", post(recall::recall)),
        ("/memories/list", get(memories::list)),
        ("/memories/dry-run-extract", unknown.clone()),
        ("/memories/{id}", get(memories::get).patch(memories::correct)),
        ("/documents", get(documents::list)),
        ("/documents/{id}", get(documents::get).patch(documents::retag).delete(documents::delete)),
        ("/documents/{id}/chunks", get(documents::chunks)),
        ("/entities", get(entities::list)),
        ("/entities/graph", get(entities::graph)),
        ("/entities/{id}", get(entities::get)),
        ("/operations", get(operations::list)),
        ("/operations/{id}", get(operations::get).delete(operations::cancel)),
        ("/operations/{id}/retry", post(operations::retry)),
    ];
    let router = Router::new()
        .route("/version", get(banks::version))
        .route("/v1/default/banks", get(banks::list))
        .route("/v1/{*rest}", unknown);
    in_a_bank.into_iter().fold(router, |router, (path, methods)| {
        router.route(&format!("/v1/default/banks/{{bank}}{path}"), methods)
    })
}

fn unsupported(what: impl Display) -> Error {
    Error::new(StatusCode::NOT_IMPLEMENTED, format!("Precedent does not support {what}"))
}

/// The `{id}` in a path.
#[derive(Deserialize)]
struct Id {
    id: String,
}

/// Access to a bank's memories, kept to the token's customer or to the one in `?customer=`.
struct Reached<N> {
    access: Access<N>,
    reach: Reach,
}

impl<N: Need> Reached<N> {
    /// A bank that was never written to is not found.
    async fn run<T>(
        &self,
        work: impl FnOnce(Memories<'_>) -> precedent_agent::Result<T>,
    ) -> Result<T> {
        self.run_in_any(|memories| work(memories.existing()?)).await
    }

    async fn run_in_any<T>(
        &self,
        work: impl FnOnce(Memories<'_>) -> precedent_agent::Result<T>,
    ) -> Result<T> {
        self.access.run(|agent: &Agent| work(agent.memories(&self.access.bank, &self.reach))).await
    }
}

impl<N: Need> FromRequestParts<App> for Reached<N> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        #[derive(Deserialize)]
        struct Named {
            customer: Option<Customer>,
        }

        let caller = CustomerAccess::from_request_parts(parts, app).await?;
        let Query(Named { customer }) = Query::from_request_parts(parts, app).await?;
        Ok(Self { reach: caller.acting_for(customer)?.into(), access: caller.access })
    }
}
