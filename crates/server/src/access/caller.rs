//! Finds out who sent a request.

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use precedent_agent::Author;
use precedent_core::BankName;
use precedent_core::token::{Banks, Rights, Scope};

use super::site;
use crate::app::App;
use crate::error::{Error, Result};

pub const MAKE_A_TOKEN: &str = "Make one with: precedent token create NAME --scope write";

/// Where a browser keeps the token that it signed in with.
pub const COOKIE: &str = "precedent_token";

/// Who is asking. As an extractor, it refuses a token that is bound to a customer.
#[derive(Debug, Clone)]
pub struct Caller {
    pub name: String,
    pub rights: Rights,
    /// False for the person at the machine, who needs none.
    pub has_token: bool,
}

/// Lets through only a request whose [`Caller`] is known.
pub async fn identify(
    State(app): State<App>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let caller = Caller::of(&app, request.headers()).await?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

impl Caller {
    /// Asks the database every time, so a token works or stops working on every replica at once.
    pub async fn of(app: &App, headers: &HeaderMap) -> Result<Self> {
        let secret = bearer(headers).or_else(|| cookie(headers));
        if let Some(secret) = secret
            && let Some(caller) = Self::holding(app, secret).await?
        {
            return Ok(caller);
        }
        if site::needs_token(app, headers).await? {
            let problem = match secret {
                Some(_) => "The token is unknown or revoked.",
                None => "This server needs a token, sent as `Authorization: Bearer TOKEN`.",
            };
            return Err(Error::new(StatusCode::UNAUTHORIZED, format!("{problem} {MAKE_A_TOKEN}")));
        }
        let name = app.settings.local_author.clone();
        Ok(Self { name, rights: Rights::EVERYTHING, has_token: false })
    }

    pub async fn holding(app: &App, secret: &str) -> Result<Option<Self>> {
        let token = app.run(|agent| agent.recognise_token(secret)).await?;
        Ok(token.map(|token| Self { name: token.name, rights: token.rights, has_token: true }))
    }

    /// The caller as an author, if it has `scope` in `bank`.
    pub fn author_in(&self, bank: &BankName, scope: Scope) -> Result<Author> {
        if !self.rights.banks.contains(bank) {
            Err(Error::forbidden(format!("this token does not open the bank {bank}")))
        } else if self.rights.scope < scope {
            Err(Error::forbidden(format!("this needs a token with the scope {}", scope.as_str())))
        } else {
            Ok(Author { name: self.name.clone(), kind: self.rights.speaks_for })
        }
    }

    /// The banks that exist and that the caller may read.
    pub async fn banks(&self, app: &App) -> Result<Vec<BankName>> {
        let mut banks = app.run(|agent| agent.banks()).await?;
        banks.retain(|bank| self.rights.banks.contains(bank));
        Ok(banks)
    }

    /// The server's own bank, or else the first that the token opens.
    pub fn usual_bank<'a>(&'a self, app: &'a App) -> &'a BankName {
        let served = &app.settings.bank;
        match &self.rights.banks {
            Banks::Only(banks) if !banks.contains(served) => banks.first().unwrap_or(served),
            _ => served,
        }
    }

    pub(super) fn identified(parts: &Parts) -> Result<Self> {
        let caller = parts.extensions.get().cloned();
        caller.ok_or_else(|| Error::internal("an unguarded route asked for its caller"))
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let caller = Self::identified(parts)?;
        if caller.rights.customer.is_some() { Err(bound_to_a_customer()) } else { Ok(caller) }
    }
}

pub fn bound_to_a_customer() -> Error {
    Error::forbidden("this token opens only one customer's conversations")
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

fn cookie(headers: &HeaderMap) -> Option<&str> {
    let lines = headers.get_all(header::COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let mut pairs = lines.flat_map(|line| line.split(';'));
    pairs.find_map(|pair| pair.trim().strip_prefix(COOKIE)?.strip_prefix('='))
}
