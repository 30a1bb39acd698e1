//! Where a playbook is found, what it fills in, and its probes.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::{fs, thread};

use serde_json::json;

use crate::responding::{PLAYBOOK, TROUBLE, declare, fates, remembering};
use crate::sandbox::{Sandbox, each, finish};

const FIX: &str = "Delete old log files";

#[test]
fn ask_check_and_open_read_the_environment_unless_it_is_stated() {
    let sandbox = remembering(FIX, "worked", "ssd");
    let check =
        |more: &[&str]| sandbox.run(&[&["check", FIX, "--symptoms", TROUBLE], more].concat()).code;
    assert_eq!(check(&[]), 3);

    declare(&sandbox, &[]);
    assert_eq!(check(&[]), 0);
    assert_eq!(check(&["--env", "Storage=nfs"]), 3);
    assert_eq!(check(&["--service", "mail"]), 3);
    assert_eq!(each(&sandbox.json(&["ask", TROUBLE])["use"], "action"), [FIX]);
    sandbox.ok(&["open", TROUBLE]);
    assert_eq!(sandbox.export()[1]["environment"], json!({"storage": "ssd"}));
}

#[test]
fn a_playbook_in_the_current_folder_runs_only_when_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("playbook.toml", "services.a.environment.k.command = ['touch', 'ran']");
    sandbox.ok(&["ask", TROUBLE]);
    assert!(sandbox.run(&["respond", TROUBLE]).err.contains("there is no playbook"));
    assert!(!sandbox.path("ran").exists());

    sandbox.ok(&["ask", TROUBLE, "--playbook", "playbook.toml"]);
    fs::remove_file(sandbox.path("ran")).unwrap();
    let mut command = sandbox.command(&["ask", TROUBLE]);
    command.env("PRECEDENT_PLAYBOOK", "playbook.toml");
    finish(command, "");
    assert!(sandbox.path("ran").exists());
}

#[test]
fn a_missing_file_a_mistake_and_a_broken_probe_are_errors() {
    let sandbox = Sandbox::new();
    let complaint = |more: &[&str]| {
        let ran = sandbox.pipe(&[&["respond", TROUBLE], more].concat(), "y\n");
        assert_eq!(ran.code, 1, "{ran:?}");
        ran.err
    };
    assert!(complaint(&["--playbook", "gone.toml"]).contains("there is no file gone.toml"));

    sandbox.write(PLAYBOOK, "[services.a]\nprobe = { command = 'true' }");
    assert!(complaint(&[]).contains("playbook.toml: line 2"));

    declare(&sandbox, &[(FIX, "touch up", "")]);
    sandbox.write("config/precedent/probe.sh", "no-such-program");
    assert!(complaint(&[]).contains("health is not known"));
    assert!(sandbox.export().is_empty());
}

#[test]
fn a_url_is_healthy_only_when_it_answers_with_success() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/health", listener.local_addr().unwrap());
    thread::spawn(move || {
        for status in ["503 Unavailable", "302 Found\r\nLocation: /login", "204 No Content"] {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\n\r\n").unwrap();
        }
    });
    let sandbox = Sandbox::new();
    let probe = format!("probe = {{ url = '{url}', settle = '0s', watch = '0s' }}");
    let actions =
        format!("actions = [{{ name = '{FIX}', command = ['true'], unattended = true }}]");
    sandbox.write(PLAYBOOK, format!("[services.uploads]\n{probe}\n{actions}"));

    assert_eq!(fates(&sandbox.json(&["respond", TROUBLE, "--unattended"])), [(FIX, "worked")]);
}
