//! Proves that a request is Slack's, is fresh, and has not been seen before.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use precedent_core::BankName;

use crate::access::named_bank;
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract;
use crate::hooks::signature::{self, FRESHNESS, Signature};

pub struct Signed {
    pub body: Bytes,
    pub named_bank: Option<BankName>,
    /// The banks whose secret signed it. An app has one address for all of its buttons.
    banks: Vec<BankName>,
}

impl Signed {
    pub fn admit(&self, bank: &BankName) -> Result<BankName> {
        if self.banks.contains(bank) { Ok(bank.clone()) } else { Err(signature::mismatch()) }
    }
}

impl FromRequest<App> for Signed {
    type Rejection = Error;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let signature = Signature::of_slack(&parts.headers)?;
        let named_bank = named_bank(&mut parts).await?;
        let body = extract::body(Request::from_parts(parts, body)).await?;
        let (banks, proofs): (Vec<_>, Vec<_>) = (app.settings.hooks.banks.iter())
            .filter_map(|(bank, hooks)| {
                Some((bank.clone(), signature.proven(hooks.slack_secret.as_ref()?, &body)?))
            })
            .unzip();
        let proof = proofs.first().ok_or_else(signature::mismatch)?;
        // A time that is fresh now, at the far edge of the future, stays so for twice the margin.
        if !app.run(|agent| agent.spend_signature(proof, FRESHNESS * 2)).await? {
            return Err(signature::refusal("this request has been answered already"));
        }
        Ok(Self { body, named_bank, banks })
    }
}
