//! The HTTP API.

use serde_json::{Value, json};

use crate::on_call::{LAG, lag_incident};
use crate::sandbox::{Sandbox, days_ago, each};
use crate::server::{Client, eventually};

fn at(path: &str) -> String {
    format!("/api/v1/banks/default{path}")
}

fn open(client: &Client) -> String {
    let opened = client.post(&at("/incidents"), &json!({"symptoms": LAG})).ok();
    at(&format!("/incidents/{}", opened["id"].as_str().expect("an id")))
}

#[test]
fn a_running_server_gives_the_command_lines_brief_as_soon_as_that_writes() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let situation = json!({"symptoms": LAG, "service": null, "environment": {"kafka": "4.0"}});
    let ask = |bank| server.client().post(&format!("/api/v1/banks/{bank}/ask"), &situation).ok();
    assert_eq!(ask("default")["confidence"], "none");

    sandbox.import(&[lag_incident()]);
    assert_eq!(each(&ask("default")["avoid"], "action"), ["Restarted the Kafka brokers"]);
    assert_eq!(ask("default"), sandbox.json(&["ask", LAG, "--env", "kafka=4.0"]));
    assert_eq!(ask("another")["confidence"], "none");
}

#[test]
fn an_incident_is_worked_from_open_to_resolved_and_logged_under_the_token() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let token = sandbox.token(&["night-shift", "--scope", "write"]);
    let server = sandbox.serve();
    let client = server.client().bearer(&token);
    let incident = open(&client);
    let post = |below: &str, body: Value| client.post(&format!("{incident}{below}"), &body).ok();

    let action = "Rotate the TLS certificate";
    let advice = post("/attempts", json!({"action": action, "outcome": "failed"}));
    assert!(each(&advice["avoid"], "action").contains(&action));
    post("/overrides", json!({"action": action, "reason": "a new issuer", "expiry": "1h"}));
    let checked = client.post(&at("/check"), &json!({"action": action, "incident": advice["id"]}));
    assert_eq!(checked.ok()["verdict"], "inspect");
    assert_eq!(post("/resolve", json!({"cause": "A stuck partition"}))["status"], "resolved");

    let timeline = client.get(&format!("{incident}/timeline")).ok();
    assert_eq!(each(&timeline["timeline"], "event"), ["began", "tried", "overrode", "resolved"]);
    let log = client.get(&at("/log?limit=4")).ok();
    assert_eq!(each(&log["log"], "event"), ["resolve", "override", "record", "open"]);
    assert_eq!(each(&log["log"], "author"), ["night-shift"; 4]);
}

#[test]
fn an_agents_outcome_is_unconfirmed_and_it_can_neither_review_nor_override() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let token = sandbox.token(&["bot", "--scope", "write", "--agent"]);
    let server = sandbox.serve();
    let client = server.client().bearer(&token);
    let incident = open(&client);

    client
        .post(&format!("{incident}/attempts"), &json!({"action": "Drain", "outcome": "worked"}))
        .ok();
    let attempt = &client.get(&incident).ok()["attempts"][0];
    assert_eq!(attempt["reported_by"], "agent");
    let review = format!("{incident}/attempts/{}", attempt["id"].as_str().unwrap());
    assert_eq!(client.send("PATCH", &review, "{}").status, 403);
    let wish = json!({"action": "Restart the Kafka brokers", "reason": "why not", "expiry": "1h"});
    assert_eq!(client.post(&format!("{incident}/overrides"), &wish).status, 403);
}

#[test]
fn a_bad_request_is_refused_with_the_field_at_fault() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let server = sandbox.serve();
    let oversized = json!({"symptoms": "a".repeat(precedent_core::MAX_TEXT_BYTES + 1)}).to_string();
    for (method, path, body, status, field) in [
        ("POST", "/ask", "{}", 422, "symptoms"),
        ("POST", "/ask", r#"{"symptoms": " "}"#, 422, "symptoms"),
        ("POST", "/ask", r#"{"symptoms": "x", "environment": {"a": []}}"#, 422, "environment.a"),
        ("POST", "/ask", r#"{"symptoms": "x"} trailing"#, 400, "body"),
        ("POST", "/ask", &oversized, 413, "symptoms"),
        ("POST", "/incidents/INC-7/attempts", r#"{"action": "x", "outcome": "?"}"#, 422, "outcome"),
        ("POST", "/uploads", "{}", 422, "body"),
        ("GET", "/incidents?offset=-1", "", 422, "offset"),
    ] {
        let reply = server.client().send(method, &at(path), body);
        assert_eq!((reply.status, reply.json()["field"].as_str()), (status, Some(field)), "{path}");
    }
    assert_eq!(server.client().get(&at("/incidents/INC-8")).status, 404);
}

fn a_small_history() -> Sandbox {
    let again = json!({
        "id": "INC-9", "symptoms": "Kafka consumer lag is growing and invoices are late again",
        "service": "billing", "started_at": "2020-01-01T10:00:00Z",
        "resolved_at": "2020-01-01T10:40:00Z",
        "attempts": [{"action": "Bounce the Kafka brokers", "outcome": "failed"}],
    });
    let other = json!({
        "id": "INC-8", "symptoms": "The TLS certificate of the gateway has expired",
        "service": "gateway", "started_at": days_ago(2),
    });
    let borrowed = json!({
        "id": "far", "symptoms": "A fibre was cut", "borrowed": true,
        "attempts": [{"action": "Rerouted the traffic", "outcome": "worsened"}],
    });
    Sandbox::with(&[lag_incident(), again, other, borrowed])
}

#[test]
fn history_is_searched_filtered_and_paged() {
    let sandbox = a_small_history();
    let server = sandbox.serve();
    let list = |query| server.client().get(&at(&format!("/incidents?{query}"))).ok();

    assert_eq!(each(&list("limit=2&offset=1&status=")["incidents"], "id"), ["INC-7", "INC-9"]);
    assert_eq!(list("q=expired+certificate")["incidents"][0]["id"], "INC-8");
    assert_eq!(list("q=INC-9")["incidents"][0]["id"], "INC-9");
    assert_eq!(list("q=expired+certificate&service=Billing")["total"], 2);
}

#[test]
fn insights_join_rewordings_and_leave_out_what_is_borrowed() {
    let sandbox = a_small_history();
    let insights = sandbox.serve().client().get(&at("/insights")).ok();

    assert_eq!(insights["recurring"].as_array().unwrap().len(), 1);
    assert_eq!(each(&insights["recurring"][0]["occurrences"], "id"), ["INC-7", "INC-9"]);
    assert_eq!(each(&insights["traps"], "action"), ["Restarted the Kafka brokers"]);
    let counts = json!({"worked": 0, "helped": 0, "failed": 1, "worsened": 1});
    assert_eq!(insights["actions"][0]["counts"], counts);
    assert_eq!(insights["time_to_resolve"]["median_minutes"], 40);
}

#[test]
fn an_upload_outlives_its_server_and_another_reports_on_it() {
    let sandbox = Sandbox::new();
    let records = format!("{}\nnot a record", lag_incident());
    let upload = sandbox.serve().client().upload(&[("export.jsonl", &records), ("empty.md", "")]);

    let report = sandbox.serve().client().report_of(&upload);
    assert_eq!(each(&report["problems"], "source"), ["export.jsonl"]);
    assert_eq!(each(&report["skipped"], "source"), ["empty.md"]);
    assert_eq!(each(&sandbox.json(&["list"])["incidents"], "id"), ["INC-7"]);
}

#[test]
fn the_openapi_document_is_whole_and_metrics_count_by_route() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let published = server.client().get("/openapi.json");
    let document = published.ok();

    assert!(document["paths"]["/api/v1/banks/{bank}/ask"]["post"].is_object());
    for reference in published.text.split(r##""$ref":"#"##).skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer} is not defined");
    }
    server.client().get(&at("/incidents/private-name"));
    let counted = r#"requests_total{route="/api/v1/banks/{bank}/incidents/{id}",status="404"} 1"#;
    assert!(server.client().get("/metrics").text.contains(counted));
}

#[cfg(unix)]
#[test]
fn a_request_in_flight_is_answered_before_the_server_stops() {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpStream;

    let sandbox = Sandbox::new();
    let mut server = sandbox.serve();
    let address = server.url.trim_start_matches("http://");
    let body = json!({"symptoms": LAG}).to_string();
    let mut connection = BufReader::new(TcpStream::connect(address).unwrap());
    let head = format!("Host: {address}\r\nExpect: 100-continue\r\nContent-Length: {}", body.len());
    write!(connection.get_mut(), "POST {} HTTP/1.1\r\n{head}\r\n\r\n", at("/incidents")).unwrap();
    connection.skip_until(b'\n').unwrap();

    let terminate = format!("kill -TERM {}", server.process.id());
    std::process::Command::new("sh").args(["-c", &terminate]).status().unwrap();
    eventually("the port to close", || TcpStream::connect(address).err());
    connection.get_mut().write_all(body.as_bytes()).unwrap();
    let mut answer = String::new();
    connection.read_to_string(&mut answer).unwrap();

    assert!(answer.contains("201 Created"), "{answer}");
    assert!(server.process.wait().unwrap().success());
}
