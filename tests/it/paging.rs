//! What the tests of hooks share: a past incident, signatures, and a place for briefs to go.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::sandbox::{Sandbox, days_ago};
use crate::scripted_model::{Reply, Request, ScriptedModel};
use crate::server::{Client, eventually};

pub const SYMPTOMS: &str = "Database connections time out because the connection pool is exhausted";
pub const TRAP: &str = "Restarted postgres";
pub const FIX: &str = "Raised the connection pool from 10 to 50";

pub fn past_incident() -> Value {
    json!({"id": "INC-7", "started_at": days_ago(20), "service": "checkout", "symptoms": SYMPTOMS,
           "attempts": [{"action": TRAP, "outcome": "worsened"},
                        {"action": FIX, "outcome": "worked"}]})
}

/// A sandbox that remembers [`past_incident`], with these lines as its settings.
pub fn sandbox_with(settings: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[past_incident()]);
    sandbox.write("config/precedent/config.toml", settings);
    sandbox
}

pub fn alerted(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.export().into_iter().filter(|incident| incident["from_alert"].is_object()).collect()
}

pub fn sign(secret: &str, message: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("any key");
    hex::encode(mac.chain_update(message).finalize().into_bytes())
}

/// A webhook's receiver on loopback.
pub struct Inbox(ScriptedModel);

impl Inbox {
    pub fn new() -> Self {
        Self::answering(|_| Reply::Raw(200, "", json!("ok")))
    }

    pub fn answering(answer: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        Self(ScriptedModel::answering(answer))
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    pub fn received(&self) -> Vec<Request> {
        self.0.requests()
    }

    /// Waits for the message with this number, counted from 1.
    pub fn message(&self, number: usize) -> Request {
        eventually("a message", || self.received().into_iter().nth(number - 1))
    }

    /// The titles of the briefs so far. Briefs leave in order, so once that of an alert sent now
    /// has come, no earlier one is still on its way.
    pub fn titles(&self, client: &Client) -> Vec<Value> {
        client.post("/hooks/generic", &json!({"title": "Marker"})).ok();
        eventually("the last brief", || {
            let title = |request: &Request| request.body["incident"]["title"].clone();
            let mut titles: Vec<_> = self.received().iter().map(title).collect();
            (titles.pop()? == "Marker").then_some(titles)
        })
    }
}
