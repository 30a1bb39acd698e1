//! The core loop: ask, check, open, record, resolve.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, days_ago, each, finish};

pub const LAG: &str = "Kafka consumer lag keeps growing and invoices are sent hours late";

pub fn lag_incident() -> Value {
    json!({
        "id": "INC-7", "title": "Invoices delayed", "started_at": days_ago(20), "service": "billing",
        "symptoms": "Kafka consumer lag is growing, invoices are sent late",
        "environment": {"kafka": "3.6"},
        "root_cause": "Too few consumers for the month-end volume", "category": "overload",
        "source": "postmortems/invoices.md",
        "attempts": [
            {"action": "Restarted the Kafka brokers", "outcome": "worsened",
             "quote": "Restarting the brokers forced a rebalance and lag doubled."},
            {"action": "Scaled the consumers from 4 to 12", "outcome": "worked"},
        ],
    })
}

#[test]
fn the_brief_puts_do_not_first_with_its_words_and_source() {
    let mut incident = lag_incident();
    incident["started_at"] = json!("2020-03-02T10:00:00Z");
    let brief = Sandbox::with(&[incident]).ok(&["ask", LAG, "--env", "kafka=4.0"]);
    // The score's last digit depends on the processor's instructions.
    let score = brief.split("PRECEDENTS").nth(1).unwrap().split_whitespace().next().unwrap();
    insta::assert_snapshot!(brief.replace(score, "0.xx"));
}

#[test]
fn check_exits_by_verdict() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let check = |action, env| sandbox.run(&["check", action, "--symptoms", LAG, "--env", env]).code;

    assert_eq!(check("sudo systemctl restart kafka", "kafka=3.6"), 4);
    assert_eq!(check("scale up the consumers", "kafka=3.6"), 0);
    assert_eq!(check("scale up the consumers", "kafka=4.0"), 3);
    assert_eq!(check("rotate the TLS certificate", "kafka=3.6"), 0);
    assert_eq!(sandbox.run(&["check", "restart kafka"]).code, 2);
}

#[test]
fn a_success_vouches_for_no_more_than_was_done() {
    let (all, leader) = ("Restart all edge-router pods", "Restart the leader edge-router pod");
    let mut incident = lag_incident();
    incident["attempts"] = json!([
        {"action": all, "outcome": "failed"},
        {"action": leader, "outcome": "worked"},
        {"action": "rm -rf /srv/spool/old", "outcome": "worked"},
    ]);
    let sandbox = Sandbox::with(&[incident]);
    let check = |action| sandbox.run(&["check", action, "--symptoms", LAG, "--env", "kafka=3.6"]);

    assert_eq!(check(all).code, 4);
    assert_ne!(check("bounce the leader edge-router pod").code, 4);
    assert_eq!(check("rm -rf /srv/spool/old").code, 0);
    assert_eq!(check("rm -rf /srv/spool").code, 3);
    assert_eq!(check("rm -rf /srv/spool/old && kubectl drain node-3").code, 3);
}

#[test]
fn an_unrelated_failure_or_another_bank_has_no_precedent() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let nothing = json!({
        "confidence": "none", "avoid": [], "inspect": [], "use": [],
        "next": null, "causes": [], "precedents": [],
    });
    for args in [&["ask", "Login page shows a CSRF error"][..], &["ask", LAG, "--bank", "other"]] {
        let brief = sandbox.json(args);
        for (field, empty) in nothing.as_object().unwrap() {
            assert_eq!(&brief[field], empty, "{field} of {args:?}");
        }
    }
}

#[test]
fn a_recorded_failure_is_never_recommended_again() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let opened = sandbox.json(&["open", LAG, "--env", "kafka=3.6"]);
    let id = opened["id"].as_str().unwrap();
    assert_eq!(opened["next"]["action"], "Scaled the consumers from 4 to 12");

    let after = sandbox.json(&["record", id, "scale up the consumers", "--outcome", "failed"]);
    assert_eq!(after["next"], Value::Null);
    sandbox.ok(&["record", id, "skip the poison message", "--outcome", "worked"]);
    sandbox.ok(&["resolve", id, "--cause", "One message crashed every consumer"]);

    let next_time = sandbox.json(&["ask", LAG, "--env", "kafka=3.6"]);
    assert_eq!(each(&next_time["use"], "action"), ["skip the poison message"]);
    assert!(each(&next_time["avoid"], "action").contains(&"scale up the consumers"));
    assert_eq!(sandbox.json(&["list", "--status", "open"])["total"], 0);
}

#[test]
fn nothing_is_next_once_a_fix_has_worked_until_something_fails_again() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let id = sandbox.json(&["open", LAG])["id"].as_str().unwrap().to_owned();
    let next_after = |action, outcome| {
        sandbox.json(&["record", &id, action, "--outcome", outcome])["next"].take()
    };
    assert_eq!(next_after("skip the poison message", "worked"), Value::Null);
    assert_eq!(next_after("page the owner", "unknown"), Value::Null);
    assert_ne!(next_after("pause the exporter", "failed"), Value::Null);
}

#[test]
fn earlier_pages_do_not_crowd_the_evidence_off_the_screen() {
    let page = |n| json!({"id": format!("P-{n}"), "started_at": days_ago(n), "symptoms": LAG});
    let records: Vec<_> = (1..5).map(page).chain([lag_incident()]).collect();
    let brief = Sandbox::with(&records).ok(&["ask", LAG]);
    let listed = brief.split("PRECEDENTS").nth(1).unwrap();
    assert!(listed.contains("P-1") && listed.contains("INC-7"), "{brief}");
}

#[test]
fn an_override_holds_in_its_own_incident_and_is_logged() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let id = sandbox.json(&["open", LAG])["id"].as_str().unwrap().to_owned();
    let restart = "restart the Kafka brokers";
    sandbox.ok(&["override", &id, restart, "--reason", "static membership is on", "--for", "1h"]);

    assert_eq!(sandbox.run(&["check", restart, "--incident", &id]).code, 3);
    assert_eq!(sandbox.run(&["check", restart, "--symptoms", LAG]).code, 4);
    let line = &sandbox.json(&["log", &id])["log"][0];
    assert_eq!((&line["event"], &line["author"]), (&json!("override"), &json!("on-call")));
}

#[test]
fn many_look_alikes_do_not_hide_the_one_trap() {
    let look_alike = |n| {
        json!({"id": format!("L-{n}"), "started_at": days_ago(1), "symptoms": LAG,
               "attempts": [{"action": "Scaled up the consumers", "outcome": "worked"}]})
    };
    let records: Vec<_> = (0..200).map(look_alike).chain([lag_incident()]).collect();
    let brief = Sandbox::with(&records).json(&["ask", LAG]);

    assert_eq!(each(&brief["avoid"], "action"), ["Restarted the Kafka brokers"]);
    assert_eq!(brief["use"][0]["counts"]["worked"], 201);
}

#[test]
fn processes_that_write_at_once_lose_nothing() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    std::thread::scope(|scope| {
        for n in 0..6 {
            let (sandbox, action) = (&sandbox, format!("restart consumer-{n}"));
            scope.spawn(move || sandbox.ok(&["record", "INC-7", &action, "--outcome", "unknown"]));
        }
    });
    assert_eq!(sandbox.json(&["show", "INC-7"])["attempts"].as_array().unwrap().len(), 8);
}

#[test]
fn stored_text_cannot_steer_the_terminal() {
    let sandbox = Sandbox::with(&[json!({"id": "X", "title": "Disk \u{1b}]0;owned\u{7} full"})]);
    let mut show = sandbox.command(&["show", "X"]);
    show.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    let shown = finish(show, "").out;
    assert!(shown.contains("\u{1b}[1m") && !shown.contains("\u{1b}]"), "{shown:?}");
}

#[test]
fn an_oversized_or_empty_query_is_refused() {
    let sandbox = Sandbox::new();
    let huge = sandbox.pipe(&["ask", "-"], &"x".repeat(precedent_core::MAX_TEXT_BYTES + 9));
    assert!(huge.code == 1 && huge.err.contains("16 MB"), "{huge:?}");
    assert!(sandbox.pipe(&["ask", "-"], " \n").err.contains("symptoms: it is empty"));
}

#[test]
fn a_missing_model_says_how_to_supply_one() {
    let sandbox = Sandbox::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut open = sandbox.command(&["open", LAG]);
    open.env("XDG_CACHE_HOME", sandbox.path("cache"))
        .env("HF_ENDPOINT", format!("http://{closed}"))
        .env_remove("PRECEDENT_MODEL_DIR");
    let ran = finish(open, "");
    assert!(ran.code == 1 && ran.err.contains("PRECEDENT_MODEL_DIR"), "{ran:?}");
}

#[test]
fn an_open_incident_is_asked_about_by_its_id() {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let id = sandbox.json(&["open", &format!("LagHigh\n{LAG}")])["id"].as_str().unwrap().to_owned();
    sandbox.ok(&["record", &id, "pause the exporter", "--outcome", "failed"]);

    let brief = sandbox.json(&["ask", "--incident", &id]);
    assert!(each(&brief["avoid"], "action").contains(&"pause the exporter"));
    assert_eq!(brief["precedents"][0]["id"], "INC-7");
    let shown = sandbox.ok(&["show", &id]);
    assert!(shown.lines().any(|line| line.trim() == LAG), "{shown}");
    for misuse in [&["ask"][..], &["open"], &["ask", LAG, "--incident", &id]] {
        assert_eq!(sandbox.run(misuse).code, 2, "{misuse:?}");
    }
}
