//! Hindsight's HTTP API.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, each};
use crate::scripted_model::{Reply, ScriptedModel};
use crate::server::{Client, eventually};

pub fn at(path: &str) -> String {
    format!("/v1/default/banks/default{path}")
}

pub fn retain(client: &Client, items: &Value) {
    client.post(&at("/memories"), &json!({ "items": items })).ok();
}

/// Sorted, and joined by spaces.
pub fn recalled(client: &Client, mut request: Value) -> String {
    request["query"] = "anything".into();
    let reply = client.post(&at("/memories/recall"), &request).ok();
    let mut texts = each(&reply["results"], "text");
    texts.sort_unstable();
    texts.join(" ")
}

#[test]
fn tags_filter_recall_and_lists_alike() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let client = server.client();
    let item = |content, tags: &[&str]| json!({ "content": content, "tags": tags });
    retain(
        &client,
        &json!([
            item("a", &["a"]),
            item("ab", &["a", "b"]),
            item("abc", &["a", "b", "c"]),
            item("c", &["c"]),
            item("none", &[])
        ]),
    );

    for (rule, expected) in [
        ("any", "a ab abc none"),
        ("all", "ab abc none"),
        ("any_strict", "a ab abc"),
        ("all_strict", "ab abc"),
        ("exact", "ab"),
    ] {
        assert_eq!(recalled(&client, json!({ "tags": ["a", "b"], "tags_match": rule })), expected);
        let listed =
            client.get(&at(&format!("/memories/list?tags=a&tags=b&tags_match={rule}"))).ok();
        assert_eq!(listed["total"], expected.split(' ').count(), "{rule}");
    }
    assert_eq!(recalled(&client, json!({ "tags_match": "exact" })), "none");
    let groups = json!([{ "tags": ["a"] }, { "not": { "or": [{ "tags": ["c"] }] } }]);
    assert_eq!(recalled(&client, json!({ "tag_groups": groups })), "a ab");
    assert_eq!(client.get(&at("/tags?q=a*")).ok()["items"], json!([{ "tag": "a", "count": 3 }]));
}

#[test]
fn a_document_is_replaced_appended_to_retagged_and_deleted() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let client = server.client();
    let part =
        |content, mode| json!({ "content": content, "document_id": "d/1", "update_mode": mode });
    let document = at("/documents/d%2F1");

    retain(&client, &json!([part("old", "replace")]));
    retain(&client, &json!([part("one", "replace"), part("two", "replace")]));
    retain(&client, &json!([part("three", "append")]));
    assert_eq!(client.get(&document).ok()["original_text"], "one\ntwo\nthree");
    assert_eq!(client.get(&at("/documents?q=TWO")).ok()["items"][0]["memory_unit_count"], 3);

    client.send("PATCH", &document, r#"{"tags": ["kept"]}"#).ok();
    assert_eq!(
        recalled(&client, json!({ "tags": ["kept"], "tags_match": "exact" })),
        "one three two"
    );
    assert_eq!(client.send("DELETE", &document, "").ok()["memory_units_deleted"], 3);
    assert_eq!((recalled(&client, json!({})), client.get(&document).status), (String::new(), 404));
}

#[test]
fn observations_and_entities_follow_a_correction() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let client = server.client();
    retain(
        &client,
        &json!([{ "content": "Ines works at Quillon" }, { "content": "Ines joined Acme" }]),
    );
    let listed = |path| client.get(&at(path)).ok()["items"].take();
    let observed = || each(&listed("/memories/list?type=observation"), "text").concat();
    let latest = at(&format!("/memories/{}", each(&listed("/memories/list"), "id")[0]));
    assert_eq!(observed(), "Ines works at Acme (earlier: Quillon).");

    client.send("PATCH", &latest, r#"{"text": "Ines joined Brightwell"}"#).ok();
    assert_eq!(observed(), "Ines works at Brightwell (earlier: Quillon).");
    assert_eq!(each(&listed("/entities"), "canonical_name"), ["Ines", "Brightwell", "Quillon"]);
    assert_eq!(client.get(&at("/entities/graph")).ok()["total_edges"], 2);

    client.send("PATCH", &latest, r#"{"state": "invalidated"}"#).ok();
    assert_eq!(
        (observed(), recalled(&client, json!({}))),
        (String::new(), "Ines works at Quillon".to_owned())
    );
    client.send("PATCH", &latest, r#"{"state": "valid"}"#).ok();
    assert_eq!(client.get(&at("/stats")).ok()["total_observations"], 1);
}

#[test]
fn a_queued_retain_survives_a_kill_is_done_once_and_leaves_out_a_forgotten_customer() {
    let sandbox = Sandbox::new();
    let stuck = ScriptedModel::saying([Reply::Hangs]).serve(&sandbox);
    let items = json!([{ "content": "kept" }, { "content": "zanzibar", "tags": ["user:ines"] }]);
    let request = json!({ "items": items, "async": true, "operation_id": "op-1" });
    let status = |client: &Client| client.get(&at("/operations/op-1")).ok()["status"].take();

    let killed = sandbox.serve();
    killed.client().post(&at("/memories"), &request).ok();
    eventually("a request to the model", || stuck.requests().pop());
    assert_eq!(status(&killed.client()), "processing");
    drop(killed);

    sandbox.write("config/precedent/config.toml", "");
    sandbox.ok(&["forget", "--customer", "ines"]);
    let server = sandbox.serve();
    server.client().post(&at("/memories"), &request).ok();
    eventually("the operation", || (status(&server.client()) == "completed").then_some(()));
    assert_eq!(recalled(&server.client(), json!({})), "kept");
    assert!(!sandbox.database_holds("zanzibar"));
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let sandbox = Sandbox::with(&[json!({ "symptoms": "the disk is full" })]);
    let server = sandbox.serve();
    let client = server.client();
    let recall = |body| client.post(&at("/memories/recall"), &body).status;
    let retain = |item| {
        client.post(&at("/memories"), &json!({ "items": [{ "content": "fine" }, item] })).status
    };

    assert_eq!(
        client.post("/v1/default/banks/other/memories/recall", &json!({ "query": "x" })).status,
        404
    );
    assert_eq!(recall(json!({ "query": " " })), 422);
    assert_eq!(recall(json!({ "query": "x", "user_id": "ines" })), 422);
    assert_eq!(
        recall(json!({ "query": "x", "tag_groups": [{ "tags": ["a"], "resolve": "fuzzy" }] })),
        501
    );
    assert_eq!(retain(json!({ "content": "" })), 422);
    assert_eq!(retain(json!({ "content": "x", "timestamp": "soon" })), 422);
    assert_eq!(retain(json!({ "content": "x", "tags": ["user:a", "user:b"] })), 422);
    for path in
        ["/mental-models", "/knowledge-base/tree", "/memories/list?consolidation_state=done"]
    {
        assert_eq!(client.get(&at(path)).status, 501, "{path}");
    }
    assert_eq!(client.send("DELETE", &at(""), "").status, 422);
    assert_eq!(client.get(&at("/memories/list")).ok()["total"], 0);
}
