//! Reaching a language model: settings, retries, timeouts and keys.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, finish};
use crate::scripted_model::{KEY, Reply, ScriptedModel};

fn ready() -> Reply {
    Reply::json(json!({ "ready": true }))
}

/// What `status` says of a model that gives `replies`, and how many requests it took.
fn status_after(replies: impl IntoIterator<Item = Reply>) -> (Value, usize) {
    let sandbox = Sandbox::new();
    let model = ScriptedModel::saying(replies).serve(&sandbox);
    (sandbox.json(&["status"])["language_model"].clone(), model.requests().len())
}

#[test]
fn status_says_when_no_model_is_named() {
    assert!(Sandbox::new().ok(&["status"]).contains("Language model  none"));
}

#[test]
fn a_request_is_authorised_deterministic_and_bounded() {
    let sandbox = Sandbox::new();
    let model = ScriptedModel::saying([ready()]).serve(&sandbox);
    assert!(sandbox.ok(&["status"]).contains("scripted, ready"));

    let request = &model.requests()[0];
    assert!(request.head.starts_with("post /v1/chat/completions"));
    assert!(request.head.contains(&format!("authorization: bearer {KEY}")));
    assert_eq!(request.body["temperature"], 0);
    assert!(request.body["max_tokens"].is_u64());
    assert_eq!(request.data(), json!({}));
}

#[test]
fn a_busy_service_is_asked_once_more() {
    let (status, requests) = status_after([Reply::error(429, "slow down"), ready()]);
    assert_eq!((&status["state"], requests), (&json!("ready"), 2));

    let (status, requests) = status_after([Reply::error(500, "out of memory")]);
    assert_eq!(status["problem"], "the service answered 500: out of memory");
    assert_eq!(requests, 2);
}

#[test]
fn a_retry_never_comes_sooner_than_the_service_allows() {
    let (status, requests) = status_after([Reply::Raw(429, "Retry-After: 600\r\n", json!({}))]);
    assert_eq!((&status["state"], requests), (&json!("failing"), 1));
}

#[test]
fn a_silent_service_is_given_up_on() {
    let sandbox = Sandbox::new();
    ScriptedModel::saying([Reply::Hangs]).serve_with(&sandbox, "timeout = 1");
    assert_eq!(sandbox.json(&["status"])["language_model"]["problem"], "no reply came within 1s");
}

#[test]
fn a_model_that_refuses_schemas_is_asked_for_plain_json() {
    let sandbox = Sandbox::new();
    let refusal = Reply::error(400, "This model does not support `json_schema`");
    let model = ScriptedModel::saying([refusal, ready()]).serve(&sandbox);
    assert_eq!(sandbox.json(&["status"])["language_model"]["state"], "ready");
    assert_eq!(model.requests()[1].body["response_format"], json!({ "type": "json_object" }));
}

#[test]
fn a_key_that_the_service_quotes_is_not_shown() {
    let (status, _) = status_after([Reply::error(401, &format!("{KEY} is not known"))]);
    assert_eq!(status["problem"], "the service answered 401: [REDACTED] is not known");
}

#[test]
fn the_files_key_does_not_follow_a_url_from_the_environment() {
    let sandbox = Sandbox::new();
    ScriptedModel::saying([ready()]).serve(&sandbox);
    let other = ScriptedModel::saying([ready()]);
    let mut command = sandbox.command(&["status"]);
    command.env("PRECEDENT_LLM_URL", &other.url);
    finish(command, "");
    assert!(!other.requests()[0].head.contains("authorization"));
}

#[test]
fn a_half_named_model_is_reported_and_breaks_nothing() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["status"]);
    command.env("PRECEDENT_LLM_MODEL", "any");
    let ran = finish(command, "");
    assert_eq!(ran.code, 0);
    assert!(ran.err.contains("neither a provider nor a URL is set"), "{ran:?}");
}
