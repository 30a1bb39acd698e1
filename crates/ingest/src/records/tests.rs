use precedent_core::{Attempt, Field, Incident, Outcome, Reporter, Status};
use serde_json::{Value, json};

use crate::date::DateOrder;
use crate::{Options, Reading, read};

const JIRA: &str = "\
Summary,Issue key,Issue id,Status,Priority,Created,Resolved,Component/s,Component/s,Description,Comment,Comment,Custom field (Root cause)
Checkout is slow,OPS-7,1007,Done,High,21/Sep/26 6:30 PM,21/Sep/26 7:10 PM,checkout,db,\"Timeouts,
then 503s\",21/Sep/26 6:40 PM;u1;Looking; no news,,Pool too small
Café search is down,OPS-8,1008,In Progress,--,22/Sep/26 9:00 AM,,,,,,,
";

fn read_text(name: &str, text: &str) -> Reading {
    read(name, text.as_bytes(), &Options::default())
}

fn incidents(name: &str, text: &str) -> Vec<Incident> {
    let reading = read_text(name, text);
    assert_eq!((reading.problems, reading.skipped), (vec![], None));
    reading.incidents
}

fn problems(reading: &Reading) -> Vec<String> {
    let line = |line: Option<usize>| line.map(|line| format!("{line}: ")).unwrap_or_default();
    reading.problems.iter().map(|problem| line(problem.line) + &problem.cause).collect()
}

#[track_caller]
fn assert_has(incident: &Incident, expected: Value) {
    let found = json!(incident);
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&found[field], value, "{field}");
    }
}

fn mapped(mappings: &[&str]) -> Options {
    Options { map: mappings.iter().map(|m| m.parse().unwrap()).collect(), ..Options::default() }
}

#[test]
fn an_exported_line_reads_back_equal() {
    let attempt = Attempt {
        id: "a1".into(),
        quote: Some(" two  spaces\r\n".into()),
        at: Some("2026-09-01T06:40:00.123456789Z".parse().unwrap()),
        reported_by: Reporter::Document,
        reviewed: true,
        ..Attempt::new("Restarted the database", Outcome::Failed)
    };
    let incident = Incident {
        id: "INC-1".into(),
        title: Some(" None ".into()),
        environment: [("Postgres".into(), String::new())].into(),
        attempts: vec![attempt.clone()],
        dismissed: vec![attempt],
        edited: [Field::Title].into(),
        status: Status::Open,
        source: Some("wiki".into()),
        text: Some("# A\u{2028}B".into()),
        ..Incident::default()
    };
    assert_eq!(incidents("out.jsonl", &json!(incident).to_string()), [incident]);
}

#[test]
fn a_hand_written_record_is_tidied() {
    let line = json!({
        "id": 42, "title": null, "symptoms": " slow ", "date": "1 Sep 2026", "status": "Open",
        "environment": {"postgres": 14, "tls": true, "driver": null},
        "attempts": [{"action": "a", "outcome": "WORKED", "quote": "w ".repeat(150)}, {"action": "b"}],
    });
    let incident = &incidents("in.jsonl", &line.to_string())[0];
    assert_has(
        incident,
        json!({"id": "42", "title": null, "status": "open", "source": "in.jsonl"}),
    );
    assert_has(incident, json!({"symptoms": "slow", "started_at": "2026-09-01T00:00:00Z"}));
    assert_has(incident, json!({"environment": {"postgres": "14", "tls": "true"}}));
    let outcomes: Vec<_> = incident.attempts.iter().map(|attempt| attempt.outcome).collect();
    assert_eq!(outcomes, [Outcome::Worked, Outcome::Unknown]);
    assert_eq!(incident.attempts[0].quote.as_ref().unwrap().split(' ').count(), 100);
}

#[test]
fn a_bad_line_is_named_and_the_rest_is_read() {
    let lines: [&[u8]; 7] = [
        br#"{"title": "cut"#,
        b"// a comment",
        br#"{"id": "x"}"#,
        br#"{"title": "a", "attempts": [{"action": "b", "outcome": "meh"}]}"#,
        br#"{"title": "a", "started_at": "soon"}"#,
        b"{\"title\": \"caf\xe9\"}",
        br#"{"title": "good"}"#,
    ];
    let reading = read("in.jsonl", &lines.join(&b'\n'), &Options::default());
    let starts = [
        "1: not valid JSON",
        "3: a record needs symptoms or a title",
        "4: attempts[0].outcome: unknown variant `meh`",
        "5: started_at: \"soon\" is not a date",
        "6: it is not UTF-8",
    ];
    let found = problems(&reading);
    assert_eq!(found.len(), starts.len(), "{found:?}");
    assert!(found.iter().zip(starts).all(|(found, start)| found.starts_with(start)), "{found:?}");
    assert_eq!(reading.incidents.len(), 1);
    assert_has(&reading.incidents[0], json!({"id": "", "title": "good"}));
}

#[test]
fn the_size_limit_holds_for_each_record() {
    let huge = format!("{{\"title\": \"{}\"}}", "x".repeat(precedent_core::MAX_TEXT_BYTES));
    let reading = read_text("in.jsonl", &format!("{huge}\n{{\"title\": \"small\"}}"));
    assert_eq!(problems(&reading), ["1: the record is over the limit of 16 MB"]);
    assert_eq!(reading.incidents.len(), 1);
}

#[test]
fn a_jira_table_is_read_by_its_column_names() {
    let [slow, down] = &incidents("jira.csv", JIRA)[..] else { panic!("two rows") };
    assert_has(
        slow,
        json!({
            "id": "OPS-7", "title": "Checkout is slow", "symptoms": "Timeouts,\nthen 503s",
            "service": "checkout", "severity": "High", "root_cause": "Pool too small",
            "started_at": "2026-09-21T18:30:00Z", "resolved_at": "2026-09-21T19:10:00Z",
            "text": "Timeouts,\nthen 503s\n\n2026-09-21 18:40 UTC Looking; no news",
        }),
    );
    assert_has(down, json!({"status": "open", "severity": null, "symptoms": null}));
}

#[test]
fn attempts_are_read_from_comments_and_the_resolution() {
    let outcomes = |status: &str| {
        let text = format!(
            "Title,Status,Comment,Fix\n\
            Slow,{status},Restarted the database but it did not help,Rolled back the deploy"
        );
        let attempts = incidents("a.csv", &text).remove(0).attempts;
        assert!(attempts.iter().all(|attempt| !attempt.is_confirmed()));
        attempts.iter().map(|attempt| attempt.outcome).collect::<Vec<_>>()
    };
    assert_eq!(outcomes("Done"), [Outcome::Failed, Outcome::Worked]);
    assert_eq!(outcomes("Open"), [Outcome::Failed, Outcome::Unknown]);
}

#[test]
fn a_resolution_that_leaves_doubt_is_no_success() {
    for fix in ["Bounced the mailer but it cleared by itself", "Tried bouncing the mailer"] {
        let text = format!("Title,Status,Fix\nSlow,Done,{fix}");
        assert_eq!(incidents("a.csv", &text)[0].attempts[0].outcome, Outcome::Unknown, "{fix}");
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "id,title,created\n1,Café is down,2026-09-21\n2,Disk full,2026-09-02\n";
    let expected = incidents("a.csv", clean);
    for text in [
        "sep=;\r\nID;Title;Created\r\n1;Café is down;21.09.2026\r\n2;Disk full;02.09.2026",
        "Incident report\n\nName:,Q3\nid,TITLE ,created,\n1,Café is down,9/21/26,\n,,\n# a note\n2.0,Disk full,9/2/26\nTotal,2,",
        "\u{feff}created\ttitle\tid\r21 Sep 2026\tCafé is down\t1\r2 Sep 2026\tDisk full\t2\r",
    ] {
        assert_eq!(incidents("a.csv", text), expected, "{text}");
    }
    let utf16: Vec<_> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("a.csv", &utf16, &Options::default()).incidents, expected);
}

#[test]
fn an_unsettled_date_order_is_refused_until_it_is_given() {
    let text = "title,date\r\n\r\nDisk full,03/04/2026\r\n";
    let found = problems(&read_text("a.csv", text));
    assert!(found[0].starts_with("3: started_at: \"03/04/2026\""), "{found:?}");
    assert!(found[0].contains("--date-order"));
    let options = Options { date_order: Some(DateOrder::DayFirst), ..Options::default() };
    let reading = read("a.csv", text.as_bytes(), &options);
    assert_has(&reading.incidents[0], json!({"started_at": "2026-04-03T00:00:00Z"}));
}

#[test]
fn broken_rows_are_named() {
    let reading = read_text("a.csv", "id,title\n1,slow, very\n2,fine\n3,\"open\n4,lost\n");
    let found = problems(&reading);
    assert!(found[0].starts_with("2: the header has 2 cells and this row 3"), "{found:?}");
    assert!(found[1].starts_with("4: a quote is never closed"), "{found:?}");
    assert_eq!(reading.incidents.len(), 1);
}

#[test]
fn a_mapping_names_a_column_and_a_wrong_one_is_refused() {
    let text = b"Nr,Was,Name\n7,Platte voll,storage\n";
    let reading = read("a.csv", text, &mapped(&["id=nr", "symptoms=Was", "service=Name"]));
    assert_has(
        &reading.incidents[0],
        json!({"id": "7", "symptoms": "Platte voll", "service": "storage", "title": null}),
    );
    let reading = read("a.csv", text, &mapped(&["symptoms=Wass"]));
    assert_eq!(problems(&reading), ["it has no column \"Wass\" for --map symptoms"]);
    assert!("colour=Was".parse::<crate::Mapping>().is_err());
}

#[test]
fn jira_json_is_read_through_its_nesting() {
    let paragraph = json!({"type": "paragraph", "content": [{"type": "text", "text": "All 503"}]});
    let answer = json!({"total": 1, "issues": [{"id": "1007", "key": "OPS-7", "fields": {
        "summary": "Checkout is down", "description": {"type": "doc", "content": [paragraph]},
        "created": "2026-09-21T20:30:00.000+0200", "priority": {"id": "2", "name": "High"},
        "status": {"name": "En cours", "statusCategory": {"key": "indeterminate"}},
    }}]});
    assert_has(
        &incidents("jira.json", &format!("{answer:#}"))[0],
        json!({
            "id": "OPS-7", "symptoms": "All 503", "severity": "High", "status": "open",
            "started_at": "2026-09-21T18:30:00Z",
        }),
    );
}

#[test]
fn a_pagerduty_answer_is_read_from_a_cell() {
    let answer = json!({
        "id": "Q1", "title": "Disk full", "summary": "[#4] Disk full", "urgency": "high",
        "service": {"id": "P1", "summary": "storage"}, "html_url": "https://example.com/Q1",
    });
    let text = format!("id,data\n9,\"{}\"\n", answer.to_string().replace('"', "\"\""));
    assert_has(
        &incidents("raw.csv", &text)[0],
        json!({"id": "Q1", "symptoms": null, "service": "storage", "source": "https://example.com/Q1"}),
    );
}

#[test]
fn incident_io_custom_fields_are_columns() {
    let list = json!([{
        "id": "01H", "reference": "INC-3", "name": "Queue stuck", "summary": "Jobs wait",
        "severity": {"name": "Minor"}, "incident_status": {"category": "closed"},
        "custom_field_entries": [{
            "custom_field": {"name": "Affected services"},
            "values": [{"value_option": {"value": "worker"}}],
        }],
    }]);
    assert_has(
        &incidents("incidents.json", &list.to_string())[0],
        json!({"id": "INC-3", "title": "Queue stuck", "symptoms": "Jobs wait", "service": "worker"}),
    );
}

#[test]
fn a_status_pages_earliest_update_is_the_symptoms() {
    let answer = json!({"page": {}, "incidents": [{"name": "API errors", "impact": "major",
        "incident_updates": [
            {"body": "All is well again.", "created_at": "2026-09-21T19:00:00Z"},
            {"body": "Some requests fail.", "created_at": "2026-09-21T18:30:00Z"},
    ]}]});
    assert_has(
        &incidents("status.json", &answer.to_string())[0],
        json!({"symptoms": "Some requests fail.", "started_at": "2026-09-21T18:30:00Z"}),
    );
}

#[test]
fn other_data_is_skipped() {
    for (name, text) in [
        ("package.json", r#"{"name": "app", "description": "An app", "version": "1.0.0"}"#),
        (
            "tasks.json",
            r#"[{"id": 1, "incident_id": 2, "title": "Tidy", "created_at": "2026-09-21"}]"#,
        ),
        ("cpu.csv", "time,load\n1,0.5\n"),
        ("none.csv", "id,title\n"),
    ] {
        let reading = read_text(name, text);
        assert!(reading.skipped.is_some() && reading.problems.is_empty(), "{name}");
    }
}

#[test]
fn a_version_written_as_a_number_keeps_its_last_zero() {
    let record = r#"{"title": "Down \"1.10\"", "environment": {"k8s": 1.30, "postgres": 16}}"#;
    for text in [record.to_owned(), format!("[{record}]")] {
        let expected =
            json!({"title": "Down \"1.10\"", "environment": {"k8s": "1.30", "postgres": "16"}});
        assert_has(&incidents("a.jsonl", &text)[0], expected);
    }
}
