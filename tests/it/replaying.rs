//! `replay` knows only what it should.

use serde_json::{Value, json};

use crate::on_call::lag_incident;
use crate::sandbox::{Sandbox, days_ago};

fn counts(rate: &Value) -> (u64, u64) {
    (rate["hits"].as_u64().expect("a count"), rate["total"].as_u64().expect("a count"))
}

#[test]
fn an_incident_is_judged_by_earlier_ones_or_by_all_others_but_never_by_itself() {
    let mut again = lag_incident();
    (again["id"], again["started_at"]) = (json!("INC-8"), json!(days_ago(5)));
    let lone = json!({
        "started_at": days_ago(2), "symptoms": "Browsers reject the expired TLS certificate",
        "root_cause": "Renewal was off", "category": "expiry",
        "attempts": [{"action": "Reload nginx", "outcome": "failed"}],
    });
    let sandbox = Sandbox::with(&[again, lone, lag_incident()]);

    let in_order = sandbox.json(&["replay"]);
    assert_eq!(counts(&in_order["abstained"]), (2, 3));
    assert_eq!(counts(&in_order["cause_accuracy"]), (1, 3));
    assert_eq!(counts(&in_order["cause_baseline"]), (1, 3));
    assert_eq!(counts(&in_order["warning_precision"]), (1, 1));
    assert_eq!(counts(&in_order["warning_recall"]), (1, 3));

    let held_out = sandbox.json(&["replay", "--leave-one-out"]);
    assert_eq!(counts(&held_out["abstained"]), (1, 3));
    assert_eq!(counts(&held_out["warning_recall"]), (2, 3));
}

#[test]
fn a_tie_between_categories_does_not_ruin_the_held_out_baseline() {
    let categories = ["expiry", "expiry", "network", "network"];
    let record = |(id, category)| json!({"id": id, "title": "Logins fail", "category": category});
    let sandbox = Sandbox::with(&(1..).zip(categories).map(record).collect::<Vec<_>>());
    assert_eq!(counts(&sandbox.json(&["replay", "--leave-one-out"])["cause_baseline"]), (2, 4));
}
