//! Keeps other sites' pages out, and knows when loopback is no longer private.

use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::Response;
use precedent_core::host::is_loopback;

use crate::app::App;
use crate::error::{Error, Result};

const SIGNS_OF_A_PROXY: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/// A page elsewhere can make a browser post here, or point its own name at loopback and read.
/// A token defeats the second trick, so where one is needed the server answers to any name.
pub async fn refuse_other_sites(
    State(app): State<App>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let headers = request.headers();
    if has_foreign_origin(headers) {
        return Err(Error::forbidden("Origin: requests from other sites are refused"));
    }
    if has_foreign_host(headers) && !needs_token(&app, headers).await? {
        return Err(Error::forbidden("Host: without tokens, this server answers only to loopback"));
    }
    Ok(next.run(request).await)
}

pub(super) async fn needs_token(app: &App, headers: &HeaderMap) -> Result<bool> {
    let is_forwarded = SIGNS_OF_A_PROXY.iter().any(|name| headers.contains_key(*name));
    Ok(app.settings.always_needs_token()
        || is_forwarded
        || app.run(precedent_agent::Agent::has_tokens).await?)
}

fn has_foreign_origin(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text("origin") else { return false };
    // Behind a proxy that rewrites Host, the browser's own word is the only way to tell.
    if text("sec-fetch-site") == Some("same-origin") {
        return false;
    }
    let Some((_, site)) = origin.split_once("://") else { return true };
    let mut ours = ["host", "x-forwarded-host"].into_iter().filter_map(text);
    !ours.any(|host| host.eq_ignore_ascii_case(site))
}

fn has_foreign_host(headers: &HeaderMap) -> bool {
    headers.get("host").is_some_and(|host| {
        !Authority::try_from(host.as_bytes()).is_ok_and(|host| is_loopback(host.host()))
    })
}
