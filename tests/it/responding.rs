//! `respond`, on a service that is healthy while the file `up` exists.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, days_ago, each};
use crate::scripted_model::{Reply, ScriptedModel};

pub const TROUBLE: &str = "Uploads fail with no space left on device";
pub const PLAYBOOK: &str = "config/precedent/playbook.toml";
pub const UP: &str = "config/precedent/up";
const RESTART: &str = "Restart the uploader";
const CLEAN: &str = "Delete old log files";

/// Declares the service `uploads`. Each action is a name, a script and any further TOML.
pub fn declare(sandbox: &Sandbox, actions: &[(&str, &str, &str)]) {
    let mut text = r#"
        [services.uploads]
        probe = { command = ["sh", "probe.sh"], settle = "0s", watch = "10ms" }
        environment.storage = { command = ["echo", "ssd"] }
    "#
    .to_owned();
    for (name, script, more) in actions {
        let command = json!(["sh", "-c", script]);
        text += &format!("[[services.uploads.actions]]\nname = {name:?}\n");
        text += &format!("command = {command}\n{more}\n");
    }
    sandbox.write(PLAYBOOK, text);
    sandbox.write("config/precedent/probe.sh", "test -e up");
}

pub fn remembering(action: &str, outcome: &str, storage: &str) -> Sandbox {
    Sandbox::with(&[json!({
        "id": "INC-1", "symptoms": TROUBLE, "service": "uploads", "started_at": days_ago(5),
        "environment": {"storage": storage}, "attempts": [{"action": action, "outcome": outcome}],
    })])
}

/// Each step's action, with its outcome or the reason why it was skipped.
pub fn fates(response: &Value) -> Vec<(&str, &str)> {
    let steps = response["steps"].as_array().expect("a list");
    let fates = steps.iter().map(|it| it["ran"]["outcome"].as_str().or(it["skipped"].as_str()));
    each(&response["steps"], "action").into_iter().zip(fates.flatten()).collect()
}

fn respond(sandbox: &Sandbox, flags: &[&str], answers: &str) -> (Ran, Value) {
    let ran = sandbox.pipe(&[&["respond", TROUBLE, "--json"], flags].concat(), answers);
    let response = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{ran:?}"));
    (ran, response)
}

const UNATTENDED: &str = "unattended = true";

#[test]
fn it_goes_on_until_the_probe_is_content_and_records_each_outcome() {
    let sandbox = Sandbox::new();
    declare(&sandbox, &[(RESTART, "true", ""), (CLEAN, "echo noise; touch up", "")]);
    let (ran, response) = respond(&sandbox, &[], "y\nyes\n");

    assert_eq!((ran.code, &response["ending"]), (0, &json!("recovered")));
    let incident = &sandbox.export()[0];
    assert_eq!(each(&incident["attempts"], "outcome"), ["failed", "worked"]);
    assert_eq!(each(&incident["attempts"], "reported_by"), ["probe", "probe"]);
    assert_eq!(incident["environment"], json!({"storage": "ssd"}));
    assert_eq!(incident["status"], "resolved");
}

#[test]
fn an_avoided_action_does_not_run_even_when_it_is_the_only_one() {
    for remembered in [RESTART, "sh -c 'touch up'"] {
        let sandbox = remembering(remembered, "worsened", "ssd");
        declare(&sandbox, &[(RESTART, "touch up", UNATTENDED)]);
        let (ran, response) = respond(&sandbox, &[], "y\n");

        assert_eq!((ran.code, &response["ending"]), (5, &json!("out_of_actions")));
        assert_eq!(each(&response["vetoed"], "action"), [RESTART]);
        assert!(!sandbox.path(UP).exists());
    }
}

#[test]
fn nothing_runs_without_a_yes_or_an_opt_in() {
    let sandbox = Sandbox::new();
    declare(&sandbox, &[(CLEAN, "touch up", UNATTENDED)]);
    assert_eq!(respond(&sandbox, &[], "").1["ending"], "stopped");
    assert_eq!(fates(&respond(&sandbox, &[], "maybe\nn\n").1), [(CLEAN, "declined")]);
    assert_eq!(sandbox.pipe(&["respond", "-"], "disk full\ny\ny\n").code, 5);

    declare(&sandbox, &[(CLEAN, "touch up", "")]);
    assert_eq!(fates(&respond(&sandbox, &["--unattended"], "y\n").1), [(CLEAN, "not_opted_in")]);
    assert!(!sandbox.path(UP).exists());
}

#[test]
fn a_drifted_fix_runs_unattended_only_after_its_check_passes() {
    let sandbox = remembering(CLEAN, "worked", "nfs");
    for (check, fate) in
        [("", "no_check"), ("check = ['false']", "check_failed"), ("check = ['true']", "worked")]
    {
        declare(&sandbox, &[(CLEAN, "touch up", &format!("{UNATTENDED}\n{check}"))]);
        let (ran, response) = respond(&sandbox, &["--unattended"], "");

        assert_eq!(fates(&response), [(CLEAN, fate)]);
        assert_eq!(sandbox.path(UP).exists(), fate == "worked");
        assert_eq!(ran.err.contains("storage was nfs, and is ssd"), !check.is_empty());
    }
}

#[test]
fn a_dry_run_shows_the_order_and_changes_nothing() {
    let sandbox = remembering(CLEAN, "worked", "ssd");
    declare(&sandbox, &[(RESTART, "touch ran", ""), (CLEAN, "touch up", "")]);
    let (_, plan) = respond(&sandbox, &["--dry-run"], "y\n");

    assert_eq!(each(&plan["candidates"], "name"), [CLEAN, RESTART]);
    assert!(!sandbox.path(UP).exists());
    assert_eq!(sandbox.export().len(), 1);
}

#[test]
fn a_service_that_is_healthy_beforehand_earns_no_action_credit() {
    let sandbox = remembering(CLEAN, "worked", "nfs");
    declare(&sandbox, &[(CLEAN, "true", "check = ['touch', 'up']")]);
    let (_, healed_meanwhile) = respond(&sandbox, &[], "y\n");
    assert_eq!(healed_meanwhile["ending"], "already_healthy");
    assert_eq!(fates(&healed_meanwhile), []);

    let (ran, healthy_all_along) = respond(&sandbox, &[], "y\n");
    assert_eq!((ran.code, &healthy_all_along["incident"]), (0, &Value::Null));
}

#[test]
fn a_relapse_is_helped_and_the_steps_run_out() {
    let sandbox = Sandbox::new();
    declare(&sandbox, &[(RESTART, "touch once", ""), (CLEAN, "touch up", "")]);
    sandbox.write("config/precedent/probe.sh", "rm once");
    let (ran, response) = respond(&sandbox, &["--max-steps", "1"], "y\ny\n");

    assert_eq!(fates(&response), [(RESTART, "helped")]);
    assert_eq!((ran.code, &response["ending"]), (5, &json!("out_of_steps")));
    assert_eq!(sandbox.export()[0]["status"], "open");
}

#[test]
fn a_crash_leaves_unknown_and_the_action_is_not_repeated_unattended() {
    let sandbox = Sandbox::new();
    declare(&sandbox, &[(CLEAN, "kill -9 $PPID", UNATTENDED)]);
    let crashed = sandbox.command(&["respond", TROUBLE, "--unattended"]).output().unwrap();
    assert_eq!(crashed.status.code(), None);

    let incident = &sandbox.export()[0];
    assert_eq!(each(&incident["attempts"], "outcome"), ["unknown"]);
    let id = incident["id"].as_str().unwrap();
    let again = sandbox.run(&["respond", "--incident", id, "--unattended", "--json"]);
    assert_eq!(fates(&serde_json::from_str(&again.out).unwrap()), [(CLEAN, "tried_already")]);
}

#[test]
fn a_command_that_breaks_off_is_no_evidence_and_a_timeout_stops_its_children() {
    let sandbox = Sandbox::new();
    let slow = "(sleep 60; echo survived >&2) & wait";
    let actions =
        [(RESTART, "exit 1", ""), (CLEAN, slow, "timeout = '1s'"), ("Add a disk", "touch up", "")];
    declare(&sandbox, &actions);
    let (ran, response) = respond(&sandbox, &[], "y\ny\ny\n");

    assert_eq!(fates(&response), [(RESTART, "unknown"), (CLEAN, "unknown")]);
    assert_eq!(response["ending"], "interrupted");
    assert!(!ran.err.lines().any(|line| line == "survived"));
}

#[test]
fn a_failure_that_is_recorded_while_it_waits_stops_the_action() {
    let sandbox = remembering(CLEAN, "worked", "nfs");
    let colleague =
        json!([env!("CARGO_BIN_EXE_precedent"), "record", "INC-1", CLEAN, "--outcome", "worsened"]);
    declare(&sandbox, &[(CLEAN, "touch up", &format!("check = {colleague}"))]);

    assert_eq!(fates(&respond(&sandbox, &[], "y\n").1), [(CLEAN, "new_warning")]);
}

#[test]
fn a_remembered_command_is_advice_and_never_runs() {
    let marker = Sandbox::new();
    let sandbox = remembering(&format!("touch {}", marker.path("x").display()), "worked", "ssd");
    declare(&sandbox, &[]);

    assert_eq!(respond(&sandbox, &[], "y\n").1["ending"], "out_of_actions");
    assert!(!marker.path("x").exists());
}

#[test]
fn a_model_picks_among_cleared_actions_and_can_name_no_other() {
    const GROW: &str = "Add a disk";
    for (choice, first) in [("2", GROW), (RESTART, CLEAN), ("touch up", CLEAN)] {
        let sandbox = remembering(RESTART, "failed", "ssd");
        declare(&sandbox, &[(RESTART, "touch up", ""), (CLEAN, "true", ""), (GROW, ":", "")]);
        let reply = Reply::json(json!({ "choice": choice, "reason": "it worked" }));
        let model = ScriptedModel::saying([reply]).serve(&sandbox);
        let (_, response) = respond(&sandbox, &["--max-steps", "1"], "y\n");

        assert_eq!(fates(&response), [(first, "failed")]);
        let offered = model.requests().pop().unwrap().data()["options"].clone();
        assert_eq!(offered, json!({ "1": CLEAN, "2": GROW }));
    }
}

#[test]
fn an_action_that_harmed_this_service_under_other_symptoms_goes_last() {
    let sandbox = remembering(RESTART, "worsened", "ssd");
    declare(&sandbox, &[(RESTART, "true", ""), (CLEAN, ":", "")]);
    let plan = sandbox.json(&["respond", "The TLS certificate has expired", "--dry-run"]);

    assert_eq!(each(&plan["candidates"], "name"), [CLEAN, RESTART]);
}

#[test]
fn an_action_that_has_harmed_and_has_nothing_for_it_is_not_tried_unattended() {
    let sandbox = remembering(RESTART, "worsened", "ssd");
    declare(&sandbox, &[(RESTART, "true", UNATTENDED), (CLEAN, ":", UNATTENDED)]);
    let unrelated = ["respond", "The TLS certificate has expired", "--unattended", "--json"];
    let response: Value = serde_json::from_str(&sandbox.pipe(&unrelated, "").out).unwrap();

    assert_eq!(fates(&response), [(RESTART, "risky"), (CLEAN, "failed")]);
}
