//! Signing in. The cookie holds the token itself, so there is no session to store or share.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout;
use crate::access::{COOKIE, Caller};
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::Form;

/// Long enough that nobody hunts for a token in the middle of the night.
const KEPT_FOR_SECONDS: u32 = 90 * 24 * 60 * 60;

/// Anybody can send this form, so it gets little room.
pub const MAX_FORM_BYTES: usize = 64 * 1024;

#[derive(Deserialize)]
pub struct SignIn {
    token: String,
    next: Option<String>,
}

pub async fn form() -> Markup {
    page(None, None)
}

pub async fn sign_in(
    State(app): State<App>,
    headers: HeaderMap,
    form: Result<Form<SignIn>>,
) -> Result<Response> {
    let Form(form) = form.map_err(|_| Error::invalid("token", "it is missing, or far too long"))?;
    let secret = form.token.trim();
    let next = form.next.as_deref().filter(|next| is_on_this_site(next));
    let Some(caller) = Caller::holding(&app, secret).await? else {
        let refusal = page(next, Some("That token is unknown or revoked."));
        return Ok((StatusCode::UNAUTHORIZED, refusal).into_response());
    };
    // A customer's token opens no other page.
    let next = caller.rights.customer.map_or(next, |_| Some(super::chat::PATH));
    Ok(with_cookie(&headers, secret, KEPT_FOR_SECONDS, next.unwrap_or("/")))
}

pub async fn sign_out(headers: HeaderMap) -> Response {
    with_cookie(&headers, "", 0, "/sign-in")
}

/// The sign-in form, which leads on to `next`.
pub fn page(next: Option<&str>, problem: Option<&str>) -> Markup {
    let content = html! {
        h1 { "Sign in" }
        form.card.stack method="post" action="/sign-in" {
            @if let Some(problem) = problem { p.notice.bad role="alert" { (problem) } }
            label {
                "Token"
                input type="password" name="token" autocomplete="current-password"
                    required autofocus;
            }
            @if let Some(next) = next { input type="hidden" name="next" value=(next); }
            button.primary { "Sign in" }
        }
        p.muted { "No token yet? Make one where the server runs:" }
        pre { "precedent token create NAME --scope write" }
    };
    layout::bare("Sign in", &content)
}

fn with_cookie(request: &HeaderMap, secret: &str, seconds: u32, next: &str) -> Response {
    let origin = request.get(header::ORIGIN);
    let is_https = origin.is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let secure = if is_https { "; Secure" } else { "" };
    // Lax, so that a link in a chat message or a page opens signed in.
    let cookie =
        format!("{COOKIE}={secret}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
    ([(header::SET_COOKIE, cookie)], Redirect::to(next)).into_response()
}

/// Browsers read `//host` and `/\host` as other sites, and drop tabs and line ends first.
fn is_on_this_site(address: &str) -> bool {
    address.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']))
        && address.bytes().all(|byte| byte.is_ascii_graphic())
}
