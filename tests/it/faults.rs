//! Kills, a full disk and a database restart, on every store. Nothing acknowledged is lost.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::installed::available;
use crate::on_call::lag_incident;
use crate::sandbox::{Sandbox, each, on_each_store, on_each_store_in};
use crate::server::{Server, eventually};

/// Whether the server at `url` acknowledged an attempt called `action`.
fn record(url: &str, action: &str) -> bool {
    let attempts = format!("{url}/api/v1/banks/default/incidents/INC-7/attempts");
    let client = ureq::Agent::config_builder().proxy(None).build().new_agent();
    client.post(attempts).send_json(json!({"action": action, "outcome": "unknown"})).is_ok()
}

fn assert_kept(sandbox: &Sandbox, acknowledged: &[String]) {
    let incident = sandbox.json(&["show", "INC-7"]);
    let stored: BTreeSet<_> = each(&incident["attempts"], "action").into_iter().collect();
    let lost: Vec<_> = acknowledged.iter().filter(|it| !stored.contains(it.as_str())).collect();
    assert!(lost.is_empty(), "lost {lost:?}");
    sandbox.ok(&["doctor"]);
}

/// Writes from several clients until each is refused, and strikes once writes are under way.
fn strike_under_load(url: &str, round: u64, strike: impl FnOnce()) -> Vec<String> {
    let (acknowledge, acknowledged) = mpsc::channel();
    thread::scope(|scope| {
        for client in 0..3 {
            let acknowledge = acknowledge.clone();
            let actions = (0..2000).map(move |n| format!("write {round}.{client}.{n}"));
            scope.spawn(move || {
                actions.take_while(|it| record(url, it)).try_for_each(|it| acknowledge.send(it))
            });
        }
        drop(acknowledge);
        let first = acknowledged.recv().expect("a write is acknowledged");
        // Each round strikes at another point of the writes in flight.
        thread::sleep(Duration::from_millis(round * 7 % 23));
        strike();
        acknowledged.iter().chain([first]).collect()
    })
}

#[test]
fn a_server_killed_under_write_load_loses_nothing() {
    let kills = env::var("TEST_KILLS").map_or(5, |count| count.parse().unwrap());
    on_each_store(|sandbox| {
        sandbox.import(&[lag_incident()]);
        let mut acknowledged = Vec::new();
        for round in 0..kills {
            let server = sandbox.serve();
            acknowledged.extend(strike_under_load(&server.url.clone(), round, || drop(server)));
        }
        println!("{kills} kills, {} writes acknowledged", acknowledged.len());
        assert_kept(sandbox, &acknowledged);
    });
}

#[test]
fn a_killed_import_leaves_whole_incidents_and_can_be_run_again() {
    let incident = |n| {
        json!({"id": format!("K-{n}"), "title": format!("Shard {n} is read-only"),
               "attempts": [{"action": "remount it", "outcome": "failed"}]})
    };
    let records: Vec<Value> = (0..400).map(incident).collect();
    let lines: Vec<_> = records.iter().map(Value::to_string).collect();
    on_each_store(|sandbox| {
        sandbox.write("many.jsonl", lines.join("\n"));
        let import = sandbox.command(&["import", "many.jsonl"]).stdout(Stdio::null()).spawn();
        let mut import = import.unwrap();
        eventually("a first batch", || (sandbox.json(&["list"])["total"] != 0).then_some(()));
        import.kill().unwrap();
        import.wait().unwrap();

        sandbox.ok(&["doctor"]);
        let report = sandbox.json(&["import", "many.jsonl"]);
        assert_eq!(report["updated"], 0, "what was stored was whole");
        assert_eq!(sandbox.export().len(), records.len());
    });
}

#[test]
fn a_server_outlives_a_crash_of_postgres() {
    let Some(sandbox) = Sandbox::on_postgres() else { return };
    sandbox.import(&[lag_incident()]);
    let (server, cluster) = (sandbox.serve(), sandbox.cluster().unwrap());
    let mut acknowledged = Vec::new();
    for round in 0..2 {
        acknowledged.extend(strike_under_load(&server.url, round, || cluster.crash()));
        cluster.start("");
        assert!(record(&server.url, "the first write after the restart"));
    }
    assert_kept(&sandbox, &acknowledged);
}

#[test]
fn a_full_disk_refuses_writes_and_the_server_recovers_with_the_space() {
    let Some(disk) = SmallDisk::mount() else { return };
    on_each_store_in(disk.0.path(), |sandbox| {
        sandbox.import(&[lag_incident()]);
        let server = sandbox.serve();
        let ballast = disk.fill();
        let mut acknowledged = write_until_refused(&server);

        fs::remove_file(ballast).unwrap();
        acknowledged.push("the first write with space".to_owned());
        eventually("recovery", || record(&server.url, acknowledged.last()?).then_some(()));
        assert_kept(sandbox, &acknowledged);
    });
}

fn write_until_refused(server: &Server) -> Vec<String> {
    let bulky =
        |n: u32| (0..2000).map(|word| format!("w{}", word * n)).collect::<Vec<_>>().join(" ");
    let acknowledged: Vec<_> =
        (1..=60).map(bulky).take_while(|it| record(&server.url, it)).collect();
    assert!(acknowledged.len() < 60, "the disk never filled");
    acknowledged
}

struct SmallDisk(TempDir);

impl SmallDisk {
    fn mount() -> Option<Self> {
        let folder = TempDir::new().expect("a temporary folder");
        let mut mount = Command::new("mount");
        mount.args(["-t", "tmpfs", "-o", "size=96m", "tmpfs"]).arg(folder.path());
        let is_mounted = mount.output().is_ok_and(|ran| ran.status.success());
        available("the right to mount a tmpfs", is_mounted).then(|| Self(folder))
    }

    fn fill(&self) -> PathBuf {
        let ballast = self.0.path().join("ballast");
        let refusal = fs::write(&ballast, vec![1; 100 << 20]).expect_err("the disk is smaller");
        assert_eq!(refusal.kind(), std::io::ErrorKind::StorageFull);
        ballast
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        Command::new("umount").arg("--lazy").arg(self.0.path()).status().ok();
    }
}
