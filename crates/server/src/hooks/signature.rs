//! Checks each sender's signature. All are HMAC-SHA256, over a message of the sender's choosing.

use axum::http::{HeaderMap, StatusCode};
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use sha2::Sha256;

use super::Secret;
use crate::error::{Error, Result};

/// How far a signed time may be from ours, either way.
pub const FRESHNESS: SignedDuration = SignedDuration::from_mins(5);

/// What a request says was signed, and the signatures of which one must hold.
pub struct Signature {
    /// What comes before the body in the signed message.
    preamble: String,
    claims: Vec<Vec<u8>>,
}

impl Signature {
    pub fn of_grafana(headers: &HeaderMap) -> Result<Option<Self>> {
        let Some(claim) = header(headers, "x-grafana-alerting-signature") else { return Ok(None) };
        let time = header(headers, "x-grafana-alerting-timestamp").map(fresh).transpose()?;
        Ok(Some(Self::new(time.map(|time| format!("{time}:")).unwrap_or_default(), [claim])))
    }

    /// While a secret is being replaced, PagerDuty signs with the old one and the new.
    pub fn of_pagerduty(headers: &HeaderMap) -> Option<Self> {
        let claims = header(headers, "x-pagerduty-signature")?.split(',');
        Some(Self::new(String::new(), claims.filter_map(|claim| claim.trim().strip_prefix("v1="))))
    }

    pub fn of_slack(headers: &HeaderMap) -> Result<Self> {
        let claim = header(headers, "x-slack-signature");
        let signed = claim.zip(header(headers, "x-slack-request-timestamp"));
        let (claim, time) = signed.ok_or_else(|| refusal("the request is not signed by Slack"))?;
        Ok(Self::new(format!("v0:{}:", fresh(time)?), claim.strip_prefix("v0=")))
    }

    fn new<'a>(preamble: String, claims: impl IntoIterator<Item = &'a str>) -> Self {
        let claims = claims.into_iter().filter_map(|claim| hex::decode(claim).ok()).collect();
        Self { preamble, claims }
    }

    /// The claim that `secret` proves, if any. They are compared in constant time.
    pub fn proven(&self, secret: &Secret, body: &[u8]) -> Option<&[u8]> {
        let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).ok()?;
        let mac = mac.chain_update(&self.preamble).chain_update(body);
        self.claims.iter().map(Vec::as_slice).find(|claim| mac.clone().verify_slice(claim).is_ok())
    }
}

pub fn mismatch() -> Error {
    refusal("the signature was not made with a secret that is set for this bank")
}

pub fn refusal(problem: &str) -> Error {
    Error::new(StatusCode::UNAUTHORIZED, problem)
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn fresh(seconds: &str) -> Result<&str> {
    let time = seconds.parse().ok().and_then(|seconds| Timestamp::from_second(seconds).ok());
    match time {
        Some(time) if Timestamp::now().duration_since(time).abs() <= FRESHNESS => Ok(seconds),
        _ => Err(refusal("the signed time is not within five minutes of this server's")),
    }
}
