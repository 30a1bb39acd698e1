//! Who may do what. [`identify`] finds the [`Caller`], and a handler asks for the [`Access`] that
//! it needs.

mod caller;
mod site;

use std::marker::PhantomData;

use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use precedent_agent::{Agent, Author};
use precedent_core::BankName;
use precedent_core::memories::Customer;
use precedent_core::token::Scope;
use serde::Deserialize;

pub use caller::{COOKIE, Caller, MAKE_A_TOKEN, bound_to_a_customer, identify};
pub use site::refuse_other_sites;

use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::Query;

/// A [`Scope`] as a type, so that a handler's signature states what it needs.
pub trait Need: Send + Sync {
    const SCOPE: Scope;
}

pub struct Read;
pub struct Write;
pub struct Admin;

impl Need for Read {
    const SCOPE: Scope = Scope::Read;
}

impl Need for Write {
    const SCOPE: Scope = Scope::Write;
}

impl Need for Admin {
    const SCOPE: Scope = Scope::Admin;
}

/// Proof that the caller has the scope `N` in the request's bank: the `{bank}` in the path, or
/// else `?bank=`, or else the caller's usual one.
pub struct Access<N> {
    pub bank: BankName,
    pub author: Author,
    pub caller: Caller,
    pub app: App,
    need: PhantomData<N>,
}

/// An [`Access`] that a token bound to one customer gets too. The handler must keep such a caller
/// to `customer`.
pub struct CustomerAccess<N> {
    pub access: Access<N>,
    pub customer: Option<String>,
}

impl<N: Need> Access<N> {
    /// See [`App::run`].
    pub async fn run<T>(
        &self,
        work: impl FnOnce(&Agent) -> precedent_agent::Result<T>,
    ) -> Result<T> {
        self.app.run(work).await
    }
}

impl<N> Access<N> {
    /// Whether to offer what needs `scope`.
    pub fn may(&self, scope: Scope) -> bool {
        self.caller.rights.scope >= scope
    }
}

impl<N> CustomerAccess<N> {
    /// The customer whom the request is for: the one that it names, or else the token's own.
    pub fn acting_for(&self, named: Option<Customer>) -> Result<Option<Customer>> {
        let own = self.customer.as_deref().map(str::parse).transpose().map_err(Error::forbidden)?;
        match (own, named) {
            (Some(own), Some(named)) if own != named => Err(caller::bound_to_a_customer()),
            (own, named) => Ok(own.or(named)),
        }
    }
}

impl<N: Need> FromRequestParts<App> for Access<N> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let CustomerAccess { access, customer } =
            CustomerAccess::from_request_parts(parts, app).await?;
        if customer.is_some() { Err(bound_to_a_customer()) } else { Ok(access) }
    }
}

impl<N: Need> FromRequestParts<App> for CustomerAccess<N> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let caller = Caller::identified(parts)?;
        let bank = named_bank(parts).await?.unwrap_or_else(|| caller.usual_bank(app).clone());
        let author = caller.author_in(&bank, N::SCOPE)?;
        let customer = caller.rights.customer.clone();
        let access = Access { bank, author, caller, app: app.clone(), need: PhantomData };
        Ok(Self { access, customer })
    }
}

pub async fn named_bank(parts: &mut Parts) -> Result<Option<BankName>> {
    #[derive(Deserialize)]
    struct Named {
        bank: Option<BankName>,
    }

    let path = RawPathParams::from_request_parts(parts, &()).await;
    let path = path.map_err(|refusal| Error::invalid("path", refusal.body_text()))?;
    match path.iter().find(|(name, _)| *name == "bank") {
        Some((_, bank)) => bank.parse().map(Some).map_err(|error| Error::invalid("bank", error)),
        None => Ok(Query::<Named>::from_request_parts(parts, &()).await?.0.bank),
    }
}
