//! Every route, in the group that says how it is guarded, and the OpenAPI document made of them.

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::{StatusCode, header};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::app::App;
use crate::error::Error;
use crate::extract::{Json, MAX_BODY_BYTES};
use crate::{access, api, hindsight, hooks, mcp, metrics, observe, pages};

#[derive(OpenApi)]
#[openapi(
    info(title = "Precedent", description = "Every refusal has an `Error` as its body."),
    components(schemas(Error)),
    security(("token" = [])),
)]
struct Document;

/// Routes for programs. Nobody reaches them without being identified.
fn guarded() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .merge(api::routes())
        .merge(hindsight::routes().into())
        .routes(routes!(metrics::metrics))
        .routes(routes!(mcp::mcp))
}

/// Routes that hold nothing private, or that check a signature of their own.
fn unguarded() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(health)).merge(hooks::routes())
}

pub fn router(app: &App) -> Router {
    let identified = from_fn_with_state(app.clone(), access::identify);
    let (programs, document) = OpenApiRouter::with_openapi(Document::openapi())
        .merge(guarded().route_layer(identified.clone()))
        .merge(unguarded())
        .split_for_parts();
    let people = pages::guarded()
        .route_layer(identified)
        .merge(pages::unguarded())
        .fallback(async || Error::new(StatusCode::NOT_FOUND, "there is nothing at this address"))
        .layer(from_fn(pages::show_errors));
    let document = publish(document);
    programs
        .route("/openapi.json", get(([(header::CONTENT_TYPE, "application/json")], document)))
        .merge(people)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(app.clone(), access::refuse_other_sites))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        .with_state(app.clone())
}

fn publish(mut document: utoipa::openapi::OpenApi) -> Bytes {
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    json!(document).to_string().into()
}

/// Whether the server is up. It needs no token, and never waits behind other work.
#[utoipa::path(get, path = "/health", tag = "server", security(()), responses((status = OK)))]
async fn health() -> Json<Value> {
    Json(json!({ "status": "healthy", "version": env!("CARGO_PKG_VERSION") }))
}
