//! What each format version stored opens, whole, in this build.
//!
//! For each version, `formats/` has one database as a SQLite file and as a PostgreSQL dump, and
//! what some commands printed on it. They are never made again.

use std::fs;
use std::path::Path;

use precedent_memory::store::FORMAT_VERSION;
use serde_json::{Value, json};

use crate::on_call::LAG;
use crate::sandbox::{Sandbox, each, on_each_store};

fn fixture(version: i64, extension: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/it/formats/{version}"));
    fs::read(path.with_extension(extension)).expect("a fixture for each format version")
}

/// A later build may add fields, and may change nothing else.
fn assert_still_holds(now: &Value, then: &Value) {
    match (now, then) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(name, value)| assert_still_holds(&now[name], value));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_still_holds(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

fn assert_still_works(sandbox: &Sandbox) {
    sandbox.ok(&["doctor"]);
    assert_eq!(
        each(&sandbox.json(&["ask", LAG])["avoid"], "action"),
        ["Restarted the Kafka brokers"]
    );
    assert!(sandbox.pipe(&["chat", "--customer", "c1"], "Hi, I'm back\n").out.contains("#1234"));
    assert_eq!(
        sandbox.import(&[json!({"id": "GONE", "title": "A mistaken entry"})])["forgotten"],
        1
    );
}

#[test]
fn every_format_opens_whole_on_every_store() {
    for version in 1..=FORMAT_VERSION {
        let answers: Vec<Value> = serde_json::from_slice(&fixture(version, "json")).unwrap();
        on_each_store(|sandbox| {
            match sandbox.cluster() {
                Some(_) => sandbox.sql(&String::from_utf8(fixture(version, "sql")).unwrap()),
                None => sandbox.write("memory.db", fixture(version, "db")),
            }
            for answer in &answers {
                let words = answer["command"].as_array().unwrap().iter().filter_map(Value::as_str);
                assert_still_holds(&sandbox.json(&words.collect::<Vec<_>>()), &answer["prints"]);
            }
            assert_still_works(sandbox);
        });
    }
}
