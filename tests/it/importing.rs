//! Import and export: nothing lost, nothing doubled, no secret kept.

use std::fs;

use serde_json::json;

use crate::on_call::lag_incident;
use crate::sandbox::{Sandbox, each, finish};

pub const POSTMORTEM: &str = "\
# Thumbnails failed to render

Date: 2026-03-04

## Summary

Image pages showed broken thumbnails, and the renderer answered 503 for forty minutes.

## Timeline

- 09:00 Alerts fire for the renderer.
- 09:10 We restarted the renderer pods, but the errors continued.
- 09:30 We rolled back the renderer deploy.
- 09:40 Error rates are back to normal.

## Root cause

The new release leaked file handles.
";

#[test]
fn export_then_import_loses_nothing() {
    let first = Sandbox::with(&[lag_incident()]);
    first.write("thumbnails.md", POSTMORTEM);
    first.ok(&["import", "thumbnails.md"]);
    first.ok(&["record", "INC-7", "pause the exporter", "--outcome", "helped"]);
    first.ok(&["edit", "INC-7", "--severity", "sev1"]);
    let exported = first.export();

    assert_eq!(Sandbox::with(&exported).export(), exported);
    assert_eq!(first.import(&exported)["added"], 0);
    assert_eq!(first.export().len(), 2);
}

#[test]
fn a_moved_renamed_or_edited_document_stays_one_incident() {
    let sandbox = Sandbox::new();
    sandbox.write("old/thumbnails.md", POSTMORTEM);
    sandbox.ok(&["import", "old"]);
    fs::remove_dir_all(sandbox.path("old")).unwrap();
    let edited = POSTMORTEM.replace("forty", "fifty");
    for (name, text) in [("moved", POSTMORTEM.replace('\n', "\r\n")), ("renderer", edited)] {
        sandbox.write(&format!("new/{name}.md"), text);
        assert_eq!(sandbox.json(&["import", "new"])["added"], 0);
    }
    let [incident] = &sandbox.export()[..] else { panic!("not one incident") };
    assert!(incident["source"].as_str().unwrap().ends_with("new/renderer.md"));
    assert_eq!(each(&incident["attempts"], "outcome"), ["failed", "worked"]);
    assert_eq!(sandbox.json(&["import", "new"])["unchanged"], 2);

    sandbox.ok(&["forget", "thumbnails"]);
    sandbox.write("final.md", format!("{POSTMORTEM}\nThanks to everyone who helped.\n"));
    assert_eq!(sandbox.json(&["import", "final.md"])["forgotten"], 1);
    for (old, new) in [("# Thumbnails", "# Previews"), ("2026-03-04", "2026-03-03")] {
        sandbox.write("new/renderer.md", POSTMORTEM.replace(old, new));
        assert_eq!(sandbox.json(&["import", "new/renderer.md"])["forgotten"], 1);
    }
}

#[test]
fn different_incidents_that_share_an_id_are_both_kept_once() {
    let twins = [
        json!({"id": "1", "started_at": "2026-05-01T00:00:00Z", "symptoms": "Disk full on db-2"}),
        json!({"id": "1", "started_at": "2026-05-01T00:00:00Z", "symptoms": "Emails bounce"}),
    ];
    let sandbox = Sandbox::with(&twins);
    assert_eq!(sandbox.import(&twins)["unchanged"], 2);
    assert_eq!(sandbox.import(&sandbox.export())["unchanged"], 2);
}

#[test]
fn different_incidents_that_share_a_title_and_a_day_are_kept_and_known_again_without_a_model() {
    let sandbox = Sandbox::new();
    let evening = POSTMORTEM.replace("09:", "19:").replace("file handles", "memory");
    sandbox.write("all/morning/report.md", POSTMORTEM);
    sandbox.write("all/evening/report.md", &evening);
    let rows = "2026-03-04,Disk full,No space is left on db-1\n\
                2026-03-04,Disk full,No space is left on db-2\n";
    sandbox.write("all/pages.csv", format!("Date,Title,Description\n{rows}"));
    assert_eq!(sandbox.json(&["import", "all"])["added"], 4);

    let mut again = sandbox.command(&["import", "all"]);
    again.env("PRECEDENT_MODEL_DIR", sandbox.path("no model"));
    let ran = finish(again, "");
    assert!(ran.code == 0 && ran.out.contains("4 already known"), "{ran:?}");

    let before = sandbox.export();
    sandbox.write("all/evening/report.md", evening.replace("leaked memory", "leaked sockets"));
    assert_eq!(sandbox.json(&["import", "all"])["updated"], 1);
    let after = sandbox.export();
    assert_eq!(after[0]["root_cause"], "The new release leaked sockets.");
    assert_eq!(after[1..], before[1..]);
}

#[test]
fn tickets_with_the_same_resolution_stay_apart() {
    let sandbox = Sandbox::new();
    let row = |id, title| format!("{id},{title},https://tracker.example/{id},Restarted it\n");
    let rows = [row("OPS-1", "Disk full"), row("OPS-2", "Logins fail")].concat();
    sandbox.write("tickets.csv", format!("Key,Summary,URL,Resolution notes\n{rows}"));
    assert_eq!(sandbox.json(&["import", "tickets.csv"])["added"], 2);
}

#[test]
fn a_document_that_is_named_by_its_folder_is_known_when_that_is_renamed() {
    let sandbox = Sandbox::new();
    for (folder, added) in [("thumbnails", 1), ("2026-thumbnails", 0)] {
        sandbox.write(&format!("{folder}/index.md"), POSTMORTEM);
        assert_eq!(sandbox.json(&["import", folder])["added"], added);
    }
}

#[test]
fn bad_input_is_named_and_the_rest_is_imported() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.jsonl", "{\"title\": \"Disk full\"}\n{\"title\": \n{\"title\": \"DNS down\"}\n");
    let ran = sandbox.run(&["import", "a.jsonl", "absent.md"]);

    assert_eq!(ran.code, 1);
    assert!(ran.err.contains("a.jsonl:2:") && ran.err.contains("absent.md:"), "{ran:?}");
    assert_eq!(sandbox.export().len(), 2);
}

#[test]
fn a_file_that_is_no_incident_is_skipped_and_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/LICENSE.txt", include_str!("../../LICENSE-MIT"));
    let ran = sandbox.run(&["import", "docs"]);
    assert!(ran.code == 0 && ran.err.contains("skipped"), "{ran:?}");
    assert!(sandbox.export().is_empty());
}

#[test]
fn a_dry_run_stores_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("thumbnails.md", POSTMORTEM);
    assert!(sandbox.ok(&["import", "--dry-run", "thumbnails.md"]).contains("Thumbnails failed"));
    assert!(sandbox.export().is_empty());
}

#[test]
fn secrets_never_reach_the_database() {
    let url = "postgres://app:s3cr3t-Pa55@db.internal/orders";
    let sandbox = Sandbox::with(&[json!({
        "id": "S", "symptoms": format!("cannot connect to {url}"),
        "environment": {"db_password": "s3cr3t-Pa55"},
    })]);
    sandbox.ok(&["record", "S", &format!("psql {url} -c 'VACUUM'"), "--outcome", "failed"]);
    sandbox.ok(&["resolve", "S", "--cause", url]);
    assert!(sandbox.database_holds("db.internal") && !sandbox.database_holds("s3cr3t-Pa55"));
}

#[test]
fn the_end_of_a_long_document_is_found_by_a_token_or_a_paraphrase() {
    let filler = "The team met again to compare the dashboards of each region.\n\n".repeat(150);
    let ending = "Host cache-eu-17 logged ERR_4471 once its solid state drive had worn out.";
    let sandbox = Sandbox::with(&[lag_incident(), json!({"title": "The login page is slow"})]);
    sandbox.write("long.md", format!("{POSTMORTEM}\n## Notes\n\n{filler}{ending}\n"));
    sandbox.ok(&["import", "long.md"]);
    for query in ["ERR_4471", "a dying SSD in a European server"] {
        assert_eq!(sandbox.json(&["search", query])["results"][0]["id"], "long", "{query}");
    }
}

#[test]
fn a_table_with_its_own_columns_and_dates_imports_with_options() {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", "Wann;Was\n03/04/2026;Disk full on the log host\n");
    let map = ["--map", "symptoms=Was", "--map", "started_at=Wann"];
    sandbox.ok(&[&["import", "log.csv", "--date-order", "dmy"], &map[..]].concat());

    let incident = &sandbox.export()[0];
    assert_eq!(incident["symptoms"], "Disk full on the log host");
    assert_eq!(incident["started_at"], "2026-04-03T00:00:00Z");
}

#[test]
fn a_review_is_suggested_only_when_there_is_something_to_review() {
    let sandbox = Sandbox::new();
    let attempts = json!([{"action": "Drain", "outcome": "failed", "reported_by": "document"}]);
    let borrowed = json!({"title": "A fibre was cut", "borrowed": true, "attempts": attempts});
    assert!(!sandbox.pipe(&["import", "-"], &borrowed.to_string()).out.contains("review"));
    assert!(sandbox.pipe(&["import", "-"], POSTMORTEM).out.contains("precedent review"));
}
