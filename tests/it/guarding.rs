//! `guard`, as an agent's hook and in a shell. No command here is ever run.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::paging::{FIX, SYMPTOMS, past_incident};
use crate::sandbox::{Ran, Sandbox, days_ago, finish};

const RESTART: &str = "sudo systemctl restart postgresql";

fn call(command: &str) -> Value {
    json!({"session_id": "s", "hook_event_name": "PreToolUse", "tool_name": "Bash",
           "tool_input": {"command": command, "description": "Mend it"}})
}

fn guard(sandbox: &Sandbox, call: &Value) -> Ran {
    sandbox.pipe(&["guard"], &call.to_string())
}

fn open(sandbox: &Sandbox) -> String {
    let opened = sandbox.json(&["open", SYMPTOMS, "--service", "checkout"]);
    opened["id"].as_str().expect("an id").to_owned()
}

/// Runs the hook where no embedding model can be loaded.
fn without_model(sandbox: &Sandbox, call: &Value) -> Ran {
    let mut command = sandbox.command(&["guard"]);
    command.env("PRECEDENT_MODEL_DIR", sandbox.path("no-model"));
    finish(command, &call.to_string())
}

#[track_caller]
fn assert_silent(ran: &Ran) {
    assert_eq!((ran.code, ran.out.as_str(), ran.err.as_str()), (0, "", ""));
}

#[test]
fn a_quiet_day_and_a_look_pass_in_silence_without_the_model() {
    let sandbox = Sandbox::with(&[past_incident()]);
    assert_silent(&without_model(&sandbox, &call(RESTART)));
    assert_silent(&without_model(&sandbox, &call("precedent import postmortems/")));

    open(&sandbox);
    for look in ["systemctl status postgresql | tail -n 5", "grep -r 'precedent override' docs"] {
        assert_silent(&without_model(&sandbox, &call(look)));
    }
    let read = json!({"tool_name": "Read", "tool_input": {"file_path": "notes.md"}});
    assert_silent(&without_model(&sandbox, &read));
}

#[test]
fn the_teams_own_failure_is_blocked_until_a_person_overrides_it() {
    let sandbox = Sandbox::with(&[past_incident()]);
    let id = open(&sandbox);
    sandbox.ok(&["open", "The TLS certificate of the mail relay has expired"]);

    let blocked = guard(&sandbox, &call(&format!("cd /srv && {RESTART}")));
    assert_eq!(blocked.code, 2);
    assert!([&id, "INC-7", FIX].iter().all(|cited| blocked.err.contains(cited)), "{blocked:?}");
    assert_eq!(sandbox.run(&["guard", "--", "sh", "-c", RESTART]).code, 2);
    let cursor = json!({"hook_event_name": "beforeShellExecution", "command": RESTART});
    assert_eq!(guard(&sandbox, &cursor).code, 2);
    assert_silent(&guard(&sandbox, &call("git commit -m 'Add a note'")));

    sandbox.ok(&["override", &id, RESTART, "--reason", "The pool is drained"]);
    let warned = guard(&sandbox, &call(RESTART));
    assert_eq!(warned.code, 0);
    assert!(
        warned.out.contains("The pool is drained") && !warned.out.contains("permissionDecision")
    );
}

#[test]
fn a_trap_is_not_hidden_by_what_comes_before_it() {
    let sandbox = Sandbox::with(&[past_incident()]);
    open(&sandbox);

    assert_eq!(guard(&sandbox, &call(&format!("check; {RESTART}"))).code, 2);
    let long = guard(&sandbox, &call(&format!("{}{RESTART}", "touch a; ".repeat(100))));
    assert!(long.out.contains(r#""permissionDecision":"ask""#), "{long:?}");
}

#[test]
fn borrowed_or_unreviewed_evidence_asks_or_warns() {
    let (mut borrowed, mut unreviewed) = (past_incident(), past_incident());
    borrowed["borrowed"] = json!(true);
    unreviewed["attempts"][0]["reported_by"] = json!("document");
    for incident in [borrowed, unreviewed] {
        let sandbox = Sandbox::with(&[incident]);
        open(&sandbox);
        let reply = |call: &Value| -> Value {
            let ran = guard(&sandbox, call);
            assert_eq!(ran.code, 0);
            serde_json::from_str(&ran.out).unwrap()
        };
        let mut call = call(RESTART);
        assert_eq!(reply(&call)["hookSpecificOutput"]["permissionDecision"], "ask");
        call["turn_id"] = json!("codex");
        assert!(reply(&call)["systemMessage"].as_str().unwrap().contains("INC-7"));
        let in_a_shell = sandbox.run(&["guard", RESTART]);
        assert!(in_a_shell.code == 0 && in_a_shell.err.contains("INC-7"));
    }
}

#[test]
fn an_agent_cannot_pass_for_a_person_while_an_incident_is_open() {
    let sandbox = Sandbox::with(&[past_incident()]);
    let id = open(&sandbox);
    for deed in ["override", "review", "edit", "forget", "resolve", "import", "token", "record"] {
        let ran = guard(&sandbox, &call(&format!("precedent {deed} {id}")));
        assert!(ran.code == 2 && ran.err.contains("in a person's name"), "{deed}: {ran:?}");
    }
    assert_silent(&guard(&sandbox, &call("precedent ask 'cannot resolve the host'")));
    assert_silent(&sandbox.run(&["guard", &format!("precedent resolve {id}")]));
}

#[test]
fn its_own_failures_block() {
    let sandbox = Sandbox::with(&[past_incident()]);
    open(&sandbox);
    let blocks = |ran: Ran, cause: &str| {
        assert!(ran.code == 2 && ran.err.contains("could not check"), "{ran:?}");
        assert!(ran.err.contains(cause), "{ran:?}");
    };
    let harmless = call("touch notes.md");

    blocks(sandbox.pipe(&["guard"], ""), "JSON");
    blocks(sandbox.pipe(&["guard"], "{\"tool_input\":"), "JSON");
    blocks(guard(&sandbox, &json!({})), "tool_input.command");
    blocks(guard(&sandbox, &json!({"tool_name": "Bash", "tool_input": {"cmd": "x"}})), "command");
    blocks(without_model(&sandbox, &harmless), "no-model");
    sandbox.write("memory.db", "not a database, though long enough to be taken for one");
    blocks(guard(&sandbox, &harmless), "memory.db");
    sandbox.write("config/precedent/config.toml", "bank = ");
    blocks(guard(&sandbox, &harmless), "config.toml");
}

#[test]
fn running_out_of_time_blocks() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["guard", "--timeout", "1"]);
    let mut waiting = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _never_written = waiting.stdin.take();
    assert_eq!(waiting.wait().unwrap().code(), Some(2));
}

#[test]
fn an_old_ticket_that_nobody_closed_counts_only_once_somebody_works_on_it() {
    let ticket = json!({"id": "T", "status": "open", "started_at": days_ago(400),
                        "symptoms": SYMPTOMS, "service": "checkout"});
    let sandbox = Sandbox::with(&[past_incident(), ticket]);
    assert_silent(&guard(&sandbox, &call(RESTART)));

    sandbox.ok(&["record", "T", "clear the cache", "--outcome", "failed"]);
    assert_eq!(guard(&sandbox, &call(RESTART)).code, 2);
}
