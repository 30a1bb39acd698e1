//! The pages. They are rendered here and work without the script, which only smooths them.

mod assets;
mod banks;
mod brief;
mod chart;
mod chat;
mod correct;
mod counsel;
mod finding;
mod graph;
mod history;
mod home;
mod incident;
mod insights;
pub mod layout;
pub mod link;
mod live;
mod memories;
mod parts;
mod quoted;
mod record;
mod session;
mod trouble;
mod upload;
mod write_up;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use maud::html;

use crate::app::App;
use crate::error::Error;

pub fn guarded() -> Router<App> {
    Router::new()
        .merge(home::routes())
        .merge(brief::routes())
        .merge(counsel::routes())
        .merge(incident::routes())
        .merge(correct::routes())
        .merge(write_up::routes())
        .merge(history::routes())
        .merge(upload::routes())
        .merge(insights::routes())
        .merge(memories::routes())
        .merge(chat::routes())
        .merge(banks::routes())
}

pub fn unguarded() -> Router<App> {
    Router::new()
        .route("/assets/{name}", get(assets::asset))
        .route("/sign-in", get(session::form).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .layer(DefaultBodyLimit::max(session::MAX_FORM_BYTES))
}

/// Shows an [`Error`] to a browser as a page. One that asks for a token becomes the sign-in form.
pub async fn show_errors(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    let is_browser = accepted.is_some_and(|types| types.contains("text/html"));
    let wanted = (request.method() == Method::GET).then(|| request.uri().to_string());
    let mut response = next.run(request).await;
    let Some(error) = response.extensions_mut().remove::<Error>().filter(|_| is_browser) else {
        return response;
    };
    if error.status == StatusCode::UNAUTHORIZED {
        return (error.status, session::page(wanted.as_deref(), None)).into_response();
    }
    let title =
        if wanted.is_some() { "This page cannot be shown" } else { "That did not go through" };
    let content = html! {
        h1 { (title) }
        p.notice.bad.sentence role="alert" { (error.detail) }
        @if wanted.is_none() { p.muted { "Going back keeps what you typed." } }
        p.row {
            a.button href="/" { "Home" }
            @if error.status == StatusCode::FORBIDDEN {
                a.button href="/sign-in" { "Use another token" }
            }
        }
    };
    (error.status, layout::bare(title, &content)).into_response()
}
