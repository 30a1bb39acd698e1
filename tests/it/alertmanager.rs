//! A real Alertmanager, on loopback with clustering off.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::thread;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::installed::installed;
use crate::paging::{Inbox, SYMPTOMS, TRAP, alerted, sandbox_with};
use crate::sandbox::{Sandbox, each};
use crate::server::{Server, eventually};

const PROGRAM: &str = "prometheus-alertmanager";
const PODS: usize = 200;

/// Each pod is a group of its own, so that 200 deliveries race. They are then sent again as one.
fn start(sandbox: &Sandbox, precedent: &str, token: &str) -> Server {
    let receiver = |name: &str, http_config: Value| {
        let url = format!("{precedent}/hooks/alertmanager");
        json!({"name": name, "webhook_configs": [{"url": url, "http_config": http_config}]})
    };
    let settings = json!({
        "route": {"receiver": "bearer", "group_wait": "0s", "group_interval": "1s", "routes": [
            {"receiver": "bearer", "group_by": ["..."], "group_interval": "20s", "continue": true},
            {"receiver": "basic", "group_by": ["alertname"], "group_wait": "1s"}]},
        "receivers": [
            receiver("bearer", json!({"authorization": {"credentials": token}})),
            receiver("basic", json!({"basic_auth": {"username": "any", "password": token}}))],
    });
    sandbox.write("alertmanager.yml", settings.to_string());
    let mut process = Command::new(PROGRAM)
        .current_dir(sandbox.path(""))
        .args(["--config.file=alertmanager.yml", "--storage.path=alertmanager"])
        .args(["--web.listen-address=127.0.0.1:0", "--cluster.listen-address="])
        .stderr(Stdio::piped())
        .spawn()
        .expect("Alertmanager starts");
    let log = BufReader::new(process.stderr.take().expect("a pipe"));
    let mut log = log.lines().map_while(Result::ok).inspect(|line| eprintln!("{line}"));
    let address =
        log.find_map(|line| Some(line.split_once("\"Listening on\" address=")?.1.to_owned()));
    thread::spawn(move || log.count());
    Server { process, url: format!("http://{}", address.expect("it says where it listens")) }
}

fn storm(started_at: Timestamp, ended_at: Option<Timestamp>) -> Value {
    let alert = |pod| {
        json!({"startsAt": started_at, "endsAt": ended_at, "annotations": {"summary": SYMPTOMS},
               "labels": {"alertname": "PoolExhausted", "service": "checkout",
                          "pod": format!("checkout-{pod}")}})
    };
    (0..PODS).map(alert).collect()
}

/// How many deliveries Alertmanager has begun, by its own metrics.
fn deliveries(alertmanager: &Server) -> usize {
    let metrics = alertmanager.client().get("/metrics").text;
    let name = "alertmanager_notifications_total{integration=\"webhook\"} ";
    metrics.lines().find_map(|line| line.strip_prefix(name)?.parse().ok()).expect("the metric")
}

#[test]
fn two_hundred_alerts_are_one_incident_and_one_brief() {
    if !installed(PROGRAM) {
        return;
    }
    let inbox = Inbox::new();
    let settings = format!("[hooks.default]\nwebhook_url = '{}'\nquiet_period = '1s'", inbox.url());
    let sandbox = sandbox_with(&settings);
    let token = sandbox.token(&["alertmanager", "--scope", "write", "--agent"]);
    let server = sandbox.serve();
    let alertmanager = start(&sandbox, &server.url, &token);
    let fire =
        |alerts| assert_eq!(alertmanager.client().post("/api/v2/alerts", &alerts).status, 200);

    let started_at = Timestamp::now();
    fire(storm(started_at, None));
    eventually("a repeat", || (deliveries(&alertmanager) > PODS).then_some(()));
    assert_eq!(each(&inbox.message(1).body["brief"]["avoid"], "action"), [TRAP]);

    fire(storm(started_at, Some(Timestamp::now())));
    let closed = eventually("the incident to close", || {
        Some(alerted(&sandbox)).filter(|all| all[0]["status"] != "open")
    });
    // A busy machine may shed or outlast a delivery, which is sent again. None may be refused.
    let metrics = server.client().bearer(&token).get("/metrics").text;
    let statuses: Vec<_> = metrics.split("\"/hooks/alertmanager\",status=\"").skip(1).collect();
    let is_among = |codes: &[&str], rest: &str| codes.iter().any(|code| rest.starts_with(code));
    assert!(statuses.iter().any(|rest| is_among(&["200"], rest)), "{metrics}");
    assert!(statuses.iter().all(|rest| is_among(&["200", "503"], rest)), "{metrics}");
    assert_eq!((closed.len(), &closed[0]["attempts"]), (1, &json!([])));
    assert_eq!(closed[0].get("environment"), None);
    assert_eq!(inbox.titles(&server.client().bearer(&token)), ["PoolExhausted"]);
}
