//! What must hold on every store: replicas, backups, and complete results.

use std::thread;

use serde_json::{Value, json};

use crate::on_call::{LAG, lag_incident};
use crate::sandbox::{Sandbox, each, on_each_store};

const API: &str = "/api/v1/banks/default";

#[test]
fn replicas_started_together_migrate_once_and_see_each_others_writes() {
    on_each_store(|sandbox| {
        let [first, second] = thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(|| sandbox.serve())).map(|start| start.join().unwrap())
        });
        let ask = || second.client().post(&format!("{API}/ask"), &json!({"symptoms": LAG})).ok();
        assert_eq!(ask()["confidence"], "none");

        let opened =
            first.client().post(&format!("{API}/incidents"), &json!({"symptoms": LAG})).ok();
        let incident = format!("{API}/incidents/{}", opened["id"].as_str().unwrap());
        let attempt = json!({"action": "restart the brokers", "outcome": "failed"});
        first.client().post(&format!("{incident}/attempts"), &attempt).ok();
        assert_eq!(each(&ask()["avoid"], "action"), ["restart the brokers"]);

        assert!(first.client().send("DELETE", &incident, "").status < 300);
        assert_eq!(ask()["confidence"], "none");
    });
}

/// Something of every kind that a store keeps. Returns the secret of its token.
fn furnish(sandbox: &Sandbox) -> String {
    sandbox.import(&[lag_incident(), json!({"id": "GONE", "title": "A mistaken entry"})]);
    sandbox.ok(&["forget", "GONE"]);
    sandbox.ok(&["edit", "INC-7", "--severity", "sev1"]);
    let id = sandbox.json(&["open", LAG])["id"].as_str().expect("an id").to_owned();
    sandbox.ok(&["override", &id, "restart the Kafka brokers", "--reason", "one at a time"]);
    sandbox.ok(&["open", "Disk full on the mail host", "--bank", "mail"]);
    sandbox.ok(&["retain", "The mail host is in Dublin", "--customer", "c1"]);
    sandbox.token(&["dashboard", "--scope", "read"])
}

/// All that can be read back from a furnished store.
fn contents(sandbox: &Sandbox) -> Value {
    json!({
        "incidents": sandbox.export(),
        "other bank": sandbox.json(&["list", "--bank", "mail"]),
        "log": sandbox.json(&["log"]),
        "recalled": sandbox.json(&["recall", "Where is the mail host?", "--customer", "c1"]),
        "tokens": sandbox.json(&["token", "list"]),
        "found": each(&sandbox.json(&["search", LAG])["results"], "id"),
    })
}

#[test]
fn a_backup_moves_everything_to_any_store_and_back() {
    let home = Sandbox::on_sqlite();
    let token = furnish(&home);
    let before = contents(&home);
    let backup = home.path("backup.db").display().to_string();
    home.ok(&["backup", &backup]);
    assert!(home.run(&["backup", &backup]).err.contains("overwrites nothing"));

    on_each_store(|away| {
        let server = away.serve();
        away.ok(&["restore", &backup]);
        assert_eq!(contents(away), before);
        server.client().bearer(&token).get(&format!("{API}/incidents/INC-7")).ok();

        away.ok(&["backup", "again.db"]);
        assert_eq!(
            away.import(&[json!({"id": "GONE", "title": "A mistaken entry"})])["forgotten"],
            1
        );
        assert_eq!(away.import(&[json!({"title": "A new row gets a new key"})])["added"], 1);
        let back = Sandbox::on_sqlite();
        back.ok(&["restore", &away.path("again.db").display().to_string()]);
        assert_eq!(contents(&back), before);
    });
}

#[test]
fn a_restore_replaces_only_when_told_and_a_running_server_follows() {
    on_each_store(|sandbox| {
        sandbox.import(&[lag_incident()]);
        sandbox.ok(&["backup", "before.db"]);
        sandbox.ok(&["edit", "INC-7", "--title", "", "--symptoms", "DNS is down", "--cause", ""]);
        let server = sandbox.serve();
        let ask = || server.client().post(&format!("{API}/ask"), &json!({"symptoms": LAG})).ok();

        assert!(sandbox.run(&["restore", "before.db"]).err.contains("--replace"));
        assert_eq!(sandbox.run(&["restore", "absent.db", "--replace"]).code, 1);
        assert_eq!(ask()["confidence"], "none");
        sandbox.ok(&["restore", "before.db", "--replace"]);
        assert_eq!(ask()["precedents"][0]["id"], "INC-7");
    });
}

#[test]
fn doctor_names_what_is_wrong() {
    on_each_store(|sandbox| {
        sandbox.import(&[lag_incident()]);
        assert_eq!(sandbox.json(&["doctor"])["ok"], true);

        sandbox.write("config/precedent/playbook.toml", "[services");
        sandbox.sql("DELETE FROM entries; UPDATE banks SET embedder = 'another-model';");
        let ran = sandbox.run(&["doctor"]);
        assert_eq!(ran.code, 1);
        for problem in ["playbook.toml", "disagree", "another-model"] {
            assert!(ran.out.contains(problem), "{problem}: {ran:?}");
        }
    });
}

#[test]
fn a_database_from_a_later_release_is_left_alone() {
    on_each_store(|sandbox| {
        sandbox.ok(&["status"]);
        sandbox.sql(match sandbox.cluster() {
            Some(_) => "UPDATE precedent_format SET version = 99",
            None => "PRAGMA user_version = 99",
        });
        let ran = sandbox.run(&["status"]);
        assert!(ran.code == 1 && ran.err.contains("upgrade precedent"), "{ran:?}");
    });
}

#[test]
fn an_extension_that_cannot_be_created_says_who_can() {
    let Some(sandbox) = Sandbox::on_postgres() else { return };
    let cluster = sandbox.cluster().unwrap();
    cluster.sql("CREATE ROLE app LOGIN; GRANT CREATE ON SCHEMA public TO app");
    let status = || sandbox.run(&["status", "--db", &cluster.url().replace("admin", "app")]);

    assert!(status().err.contains("CREATE EXTENSION vector"), "{:?}", status());
    cluster.sql("CREATE EXTENSION vector");
    assert_eq!(status().code, 0);
}

#[test]
fn tls_is_used_only_with_a_server_that_is_trusted() {
    let Some(sandbox) = Sandbox::on_postgres() else { return };
    let cluster = sandbox.cluster().unwrap();
    let request = "req -x509 -nodes -newkey rsa:2048 -keyout server.key -out server.crt -subj /CN=db \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    cluster.run("openssl", &request.split_whitespace().collect::<Vec<_>>());
    let status =
        |query: &str| sandbox.run(&["status", "--db", &format!("{}?{query}", cluster.url())]);
    assert!(status("sslmode=require").err.contains("TLS"));

    cluster.crash();
    cluster.start("-c ssl=on");
    assert!(status("sslmode=require").err.contains("sslrootcert"));
    let trusted =
        format!("sslmode=verify-full&sslrootcert={}/server.crt", cluster.folder.display());
    assert_eq!(status(&trusted).code, 0);
}
