//! Alerts in, briefs out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::paging::{FIX, Inbox, SYMPTOMS, TRAP, alerted, sandbox_with, sign};
use crate::sandbox::{Sandbox, days_ago, each};
use crate::scripted_model::Reply;
use crate::server::eventually;

const HOOK: &str = "/hooks/alertmanager";

fn delivery(status: &str, service: &str, started_at: &str) -> Value {
    json!({"version": "4", "status": status, "alerts": [{
        "status": status, "startsAt": started_at, "endsAt": "0001-01-01T00:00:00Z",
        "generatorURL": "https://prometheus.example/graph",
        "labels": {"alertname": "PoolExhausted", "service": service, "severity": "critical",
                   "postgres": "16", "pod": "checkout-5f7c"},
        "annotations": {"summary": SYMPTOMS, "description": "password=hunter2"}}]})
}

fn sending_to(inbox: &Inbox) -> Sandbox {
    sandbox_with(&format!("[hooks.default]\nwebhook_url = '{}'", inbox.url()))
}

#[test]
fn replicas_given_the_same_alert_open_one_incident_and_send_one_brief() {
    let inbox = Inbox::new();
    let sandbox = sending_to(&inbox);
    let replicas = [sandbox.serve(), sandbox.serve()];
    let started_at = days_ago(0);
    let alert = delivery("firing", "checkout", &started_at);
    thread::scope(|scope| {
        for replica in replicas.iter().cycle().take(6) {
            scope.spawn(|| replica.client().post(HOOK, &alert).ok());
        }
    });

    let [incident] = &alerted(&sandbox)[..] else { panic!("not one incident") };
    assert_eq!([&incident["service"], &incident["severity"]], ["checkout", "critical"]);
    assert_eq!(incident["environment"], json!({"postgres": "16"}));
    assert_eq!(incident["started_at"], started_at);
    assert!(!sandbox.database_holds("hunter2"));
    let brief = &inbox.message(1).body["brief"];
    assert_eq!(each(&brief["avoid"], "action"), [TRAP]);
    assert_eq!(brief["next"]["action"], FIX);
    assert_eq!(inbox.titles(&replicas[0].client()), ["PoolExhausted"]);
}

#[test]
fn another_service_is_another_incident_and_another_bank_is_not_sent_here() {
    let inbox = Inbox::new();
    let sandbox = sending_to(&inbox);
    let server = sandbox.serve();
    for (query, service) in [("", "checkout"), ("", "search"), ("?bank=legal", "checkout")] {
        let alert = delivery("firing", service, &days_ago(0));
        let answer = server.client().post(&format!("{HOOK}{query}"), &alert).ok();
        assert_eq!(answer["alerts"][0]["opened"], true);
    }

    assert_eq!(inbox.titles(&server.client()).len(), 2);
    assert_eq!(sandbox.json(&["list", "--bank", "legal"])["total"], 1);
}

#[test]
fn a_brief_outlasts_a_failing_receiver_and_a_killed_server_and_follows_no_redirect() {
    let is_up = Arc::new(AtomicBool::new(false));
    let inbox = Inbox::answering({
        let is_up = Arc::clone(&is_up);
        move |_| match is_up.load(Ordering::SeqCst) {
            true => Reply::Raw(200, "", json!("ok")),
            false => Reply::Raw(302, "Location: /elsewhere\r\n", json!("moved")),
        }
    });
    let sandbox = sending_to(&inbox);
    let server = sandbox.serve();
    server.client().post(HOOK, &delivery("firing", "checkout", &days_ago(0))).ok();
    let refused = inbox.message(1);
    drop(server);
    is_up.store(true, Ordering::SeqCst);
    let tries = inbox.received().len();

    let _restarted = sandbox.serve();
    let taken = inbox.message(tries + 1);
    assert!(taken.head.starts_with("post /v1 ") && taken.head.contains("idempotency-key"));
    assert_eq!((taken.head, taken.body), (refused.head, refused.body));
}

#[test]
fn an_exported_incident_is_still_its_alerts_and_closes_when_that_ends() {
    let (first, began) = (Sandbox::new(), days_ago(7));
    let firing = delivery("firing", "checkout", &began);
    first.serve().client().post(HOOK, &firing).ok();
    let exported = first.export();
    let second = Sandbox::with(&exported);
    assert_eq!(second.export(), exported);

    second.write("config/precedent/config.toml", "[hooks.default]\nquiet_period = '0s'");
    let server = second.serve();
    let receipt = json!([{"incident": exported[0]["id"], "opened": false}]);
    assert_eq!(server.client().post(HOOK, &firing).ok()["alerts"], receipt);
    let mut resolved = delivery("resolved", "checkout", &began);
    resolved["alerts"][0]["endsAt"] = json!(days_ago(6));
    server.client().post(HOOK, &resolved).ok();
    eventually("the incident to close", || {
        (second.export()[0]["status"] == "resolved").then_some(())
    });

    second.import(&exported);
    server.client().post(HOOK, &delivery("firing", "checkout", &days_ago(0))).ok();
    assert_eq!(each(&json!(second.export()), "status"), ["resolved", "open"]);
}

#[test]
fn an_alert_needs_a_token_that_writes_to_its_bank() {
    let sandbox = Sandbox::new();
    let (reader, writer) = (sandbox.token(&["r"]), sandbox.token(&["w", "--scope", "write"]));
    let server = sandbox.serve();
    let alert = delivery("firing", "checkout", &days_ago(0));
    let status = |token: &str, path: &str| server.client().bearer(token).post(path, &alert).status;

    assert_eq!([status("wrong", HOOK), status(&reader, HOOK)], [401, 403]);
    assert_eq!(status(&writer, "/hooks/grafana?bank=legal"), 403);
    assert_eq!(server.client().bearer(&writer).send("POST", HOOK, "{").status, 400);
    assert_eq!(status(&writer, "/hooks/generic"), 422);
    assert!(sandbox.export().is_empty());
    assert_eq!(status(&writer, HOOK), 200);
}

#[test]
fn grafana_signs_the_body_or_a_fresh_time_with_it() {
    let sandbox = sandbox_with("[hooks.default]\ngrafana_secret = 'shared'");
    let server = sandbox.serve();
    let body = delivery("firing", "checkout", &days_ago(0)).to_string();
    let send = |secret: &str, time: Option<i64>| {
        let (client, message) = match time.map(|time| time.to_string()) {
            Some(time) => (
                server.client().header("x-grafana-alerting-timestamp", &time),
                format!("{time}:{body}"),
            ),
            None => (server.client(), body.clone()),
        };
        let signed = client.header("x-grafana-alerting-signature", &sign(secret, &message));
        signed.send("POST", "/hooks/grafana", &body).status
    };
    let now = Timestamp::now().as_second();

    assert_eq!(server.client().send("POST", "/hooks/grafana", &body).status, 401);
    assert_eq!([send("wrong", None), send("shared", Some(now - 600))], [401, 401]);
    assert!(alerted(&sandbox).is_empty());
    assert_eq!([send("shared", None), send("shared", Some(now))], [200, 200]);
    assert_eq!(alerted(&sandbox).len(), 1);
}

#[test]
fn pagerduty_is_known_by_any_of_its_signatures_and_a_replay_changes_nothing() {
    let sandbox = sandbox_with("[hooks.default]\npagerduty_secret = 'new'\nquiet_period = '0s'");
    let server = sandbox.serve();
    let send = |query: &str, secrets: &[&str], webhook: &str, event_type: &str, at: &str| {
        let body = json!({"event": {"event_type": event_type, "occurred_at": at, "data": {
            "id": "Q9", "title": SYMPTOMS, "urgency": "high", "service": {"summary": "checkout"}}}});
        let signatures = secrets.iter().map(|key| format!("v1={}", sign(key, &body.to_string())));
        let client = server.client().header("x-webhook-id", webhook);
        let client = client.header("x-pagerduty-signature", &Vec::from_iter(signatures).join(","));
        client.post(&format!("/hooks/pagerduty{query}"), &body).status
    };
    let (began, ended) = (days_ago(2), days_ago(1));

    assert_eq!(send("", &["old"], "1", "incident.triggered", &began), 401);
    assert_eq!(send("?bank=legal", &["new"], "1", "incident.triggered", &began), 401);
    assert_eq!(send("", &["new"], "2", "incident.not_invented_yet", &began), 200);
    assert!(alerted(&sandbox).is_empty());

    assert_eq!(send("", &["old", "new"], "3", "incident.triggered", &began), 200);
    assert_eq!(send("", &["new"], "4", "incident.resolved", &ended), 200);
    let closed = eventually("the incident to close", || {
        Some(alerted(&sandbox)).filter(|all| all[0]["status"] != "open")
    });
    for webhook in ["3", "a new id, which is not signed"] {
        assert_eq!(send("", &["new"], webhook, "incident.triggered", &began), 200);
    }
    assert_eq!(alerted(&sandbox), closed);
    assert_eq!(send("", &["new"], "5", "incident.reopened", &days_ago(0)), 200);
    assert_eq!(each(&json!(alerted(&sandbox)), "status"), ["resolved", "open"]);
}

#[test]
fn a_bad_address_stops_only_the_server_and_is_not_shown() {
    let sandbox = sandbox_with("[hooks.default]\nslack_url = 'hooks.example/T0/private'");
    let ran = sandbox.run(&["serve", "--listen", "127.0.0.1:0"]);

    assert!(ran.err.contains("slack_url: it must be a URL") && !ran.err.contains("private"));
    sandbox.ok(&["ask", SYMPTOMS]);
}
