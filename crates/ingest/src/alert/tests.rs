use serde_json::json;

use super::*;

fn firing(labels: Value) -> Value {
    json!({"status": "firing", "labels": labels, "startsAt": "2026-03-01T10:00:00.5+01:00",
           "endsAt": "0001-01-01T00:00:00Z"})
}

fn read(sender: Sender, delivery: Value) -> Result<Vec<Storm>, BadDelivery> {
    super::read(sender, delivery.to_string().as_bytes())
}

fn storms(alerts: &[Value]) -> Vec<Storm> {
    read(Sender::Alertmanager, json!({ "alerts": alerts })).unwrap()
}

fn only(sender: Sender, delivery: Value) -> Alert {
    let storms = read(sender, delivery).unwrap();
    assert_eq!(storms.len(), 1);
    storms[0].lead().clone()
}

fn paged(event_type: &str, title: &str) -> Value {
    json!({"event": {"event_type": event_type, "occurred_at": "2026-03-01T09:00:00Z", "data": {
        "id": "Q1", "title": title, "service": {"summary": "ledger"}, "priority": null,
        "urgency": "high"}}})
}

#[test]
fn labels_give_the_service_the_severity_and_only_the_lasting_environment() {
    let mut alert = firing(json!({
        "alertname": "QueueStuck", "Service": "ledger", "severity": "critical", "rabbitmq": 4,
        "cluster": "eu", "pod": "ledger-7d9", "kubernetes_pod_name": "ledger-7d9", "team": "money",
        "exported_instance": "10.0.0.7:9100", "trace_id": "a1", "__name__": "depth", "job": "pods",
    }));
    alert["annotations"] = json!({"summary": "No consumer", "message": "No consumer", "x": "y"});
    let alert = only(Sender::Alertmanager, json!({ "alerts": [alert] }));

    assert_eq!(
        json!(alert.situation),
        json!({"symptoms": "QueueStuck\nNo consumer", "service": "ledger", "severity": "critical",
               "environment": {"cluster": "eu", "rabbitmq": "4"}})
    );
    assert_eq!(alert.started_at, "2026-03-01T09:00:00.5Z".parse().ok());
    assert_eq!(alert.state, State::Firing);
}

#[test]
fn an_exporter_is_the_service_only_when_nothing_else_is_named() {
    let service = |labels| storms(&[firing(labels)])[0].situation().service.unwrap();
    assert_eq!(service(json!({"service": "kube-state-metrics", "deployment": "ledger"})), "ledger");
    assert_eq!(service(json!({"job": "node-exporter"})), "node-exporter");
}

#[test]
fn a_storm_is_one_name_on_one_service_in_one_place() {
    let alert = |service, env, shard, severity| {
        firing(json!({"alertname": "Down", "service": service, "env": env, "shard": shard,
                      "severity": severity}))
    };
    let storms = storms(&[
        alert("ledger", "prod", 1, "warning"),
        alert("search", "prod", 1, "warning"),
        alert("ledger", "staging", 1, "warning"),
        alert("ledger", "prod", 2, "critical"),
        alert("watchdog", "prod", 1, "none"),
    ]);

    assert_eq!(storms.iter().map(|storm| storm.alerts().len()).collect::<Vec<_>>(), [2, 1, 1]);
    assert_ne!(storms[0].alerts()[0].instance, storms[0].alerts()[1].instance);
    assert_eq!(storms[0].situation().severity.unwrap(), "critical");
    assert_eq!(json!(storms[0].situation().environment), json!({"env": "prod"}));
}

#[test]
fn grafana_is_read_in_both_of_its_shapes() {
    let unified = json!({"status": "resolved", "alerts": [{
        "labels": {"alertname": "Slow"}, "annotations": null, "values": null,
        "endsAt": "2026-03-01T09:00:00Z", "generatorURL": "javascript:void(0)"}]});
    let alert = only(Sender::Grafana, unified);
    assert_eq!(alert.state, State::Resolved { at: "2026-03-01T09:00:00Z".parse().ok() });
    assert_eq!(alert.link, None);

    let dashboard = |state| json!({"ruleName": "Slow", "state": state, "tags": {"app": "ledger"}});
    assert_eq!(only(Sender::Grafana, dashboard("alerting")).situation.service.unwrap(), "ledger");
    assert_eq!(read(Sender::Grafana, dashboard("paused")).unwrap(), []);
}

#[test]
fn a_page_is_known_by_its_id_even_after_its_title_is_edited() {
    let triggered = only(Sender::PagerDuty, paged("incident.triggered", "[FIRING:3] Down"));
    let resolved = only(Sender::PagerDuty, paged("incident.resolved", "Ledger outage"));

    assert_eq!((triggered.name.as_str(), &triggered.instance), ("Down", &resolved.instance));
    assert_eq!(triggered.situation.severity.unwrap(), "high");
    let ping = json!({"event": {"event_type": "pagey.ping", "data": {"message": "Hello"}}});
    assert_eq!(read(Sender::PagerDuty, ping).unwrap(), []);
}

#[test]
fn a_generic_alert_ends_without_repeating_its_details() {
    let began = json!({"title": "Backup late", "service": "ledger", "severity": 2,
                       "started_at": "1 March 2026 09:00", "environment": {"postgres": 16}});
    let ended = json!([{"title": "Backup late", "service": "ledger", "status": "OK"}]);
    let (began, ended) = (only(Sender::Generic, began), only(Sender::Generic, ended));

    assert_eq!(began.started_at, "2026-03-01T09:00:00Z".parse().ok());
    assert_eq!((began.instance, ended.state), (ended.instance, State::Resolved { at: None }));
}

#[test]
fn a_refusal_names_its_cause() {
    let refusal = |sender, delivery| read(sender, delivery).unwrap_err().to_string();
    let late = json!({"alerts": [{"startsAt": "soon"}]});
    let many: Vec<_> = (0..=MAX_STORMS).map(|number| json!({ "title": number })).collect();

    assert!(refusal(Sender::Alertmanager, late).starts_with("alerts[0].startsAt: "));
    assert!(refusal(Sender::Grafana, json!({})).contains("alerts"));
    assert!(refusal(Sender::PagerDuty, json!({"messages": []})).contains("version 3"));
    assert!(refusal(Sender::Generic, json!({"service": "ledger"})).contains("title"));
    assert!(refusal(Sender::Generic, json!({"title": "Down", "status": "?"})).contains("status"));
    assert!(refusal(Sender::Generic, json!(many)).contains("1000"));
}

#[test]
fn a_version_sent_as_a_number_keeps_its_spelling() {
    for holder in ["environment", "labels"] {
        let body = format!(r#"{{"title": "Nodes drop out", "{holder}": {{"k8s": 1.30}}}}"#);
        let storms = super::read(Sender::Generic, body.as_bytes()).unwrap();
        assert_eq!(json!(storms[0].lead().situation.environment), json!({"k8s": "1.30"}));
    }
}
