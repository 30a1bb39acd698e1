//! The hand-over, the postmortem draft, and importing that draft later.

use serde_json::{Value, json};

use crate::on_call::{LAG, lag_incident};
use crate::sandbox::Sandbox;

const CAUSE: &str = "One partition held a poison message, so its consumer never advanced.";

/// A sandbox with an open incident in which one thing has failed, and that incident's id.
fn in_an_incident() -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[lag_incident()]);
    let opened = sandbox.json(&["open", LAG, "--service", "billing"]);
    let id = opened["id"].as_str().expect("an id").to_owned();
    sandbox.ok(&["record", &id, "Rolled back the billing deploy", "--outcome", "failed"]);
    (sandbox, id)
}

fn import(sandbox: &Sandbox, name: &str, text: &str) -> Value {
    sandbox.write(name, text);
    sandbox.json(&["import", name])
}

fn filled(draft: &str) -> String {
    draft.replace("## Root cause\n", &format!("## Root cause\n\n{CAUSE}\n"))
}

#[test]
fn a_handover_says_what_not_to_do_what_was_tried_and_what_is_left() {
    let (sandbox, id) = in_an_incident();
    let text = sandbox.ok(&["handover", &id]);
    let section = |name| text.split("\n\n").find(|part| part.starts_with(name)).unwrap();

    assert!(section("DO NOT").contains("Restarted the Kafka brokers"));
    assert!(section("So far").contains("Rolled back the billing deploy: it failed (on-call)"));
    assert!(section("Still to try").contains("Scaled the consumers"));
    assert!(!section("Still to try").contains("brokers"));
}

#[test]
fn a_draft_leaves_unknowns_blank_and_adds_nothing_when_it_comes_back() {
    let (sandbox, id) = in_an_incident();
    let (draft, before) = (sandbox.ok(&["postmortem", &id]), sandbox.export());
    assert!(draft.contains("- Severity:\n") && draft.contains("## Root cause\n\n## Timeline"));

    let undecided = draft.replace("## Root cause\n", "## Root cause\n\nTBD\n");
    for text in [draft, undecided] {
        assert_eq!(import(&sandbox, "draft.md", &text)["unchanged"], 1);
    }
    assert_eq!(sandbox.export(), before);
}

#[test]
fn an_edited_draft_gives_its_cause_and_no_evidence() {
    for deleted in ["no line", "Drafted by Precedent", "- Incident:"] {
        let (sandbox, id) = in_an_incident();
        sandbox.ok(&["resolve", &id]);
        let draft = filled(&sandbox.ok(&["postmortem", &id])).replace(LAG, "Invoices were late");
        let kept: Vec<_> = draft.lines().filter(|line| !line.starts_with(deleted)).collect();
        let edited = kept.join("\n") + "\n\nWe rolled back the deploy, but it did not help.\n";

        assert_eq!(import(&sandbox, "wiki/late-invoices.md", &edited)["updated"], 1, "{deleted}");
        assert_eq!(import(&sandbox, "moved.md", &edited)["unchanged"], 1);
        let incident = sandbox.json(&["show", &id]);
        assert_eq!(incident["root_cause"], CAUSE);
        assert_eq!(
            (sandbox.export().len(), incident["attempts"].as_array().unwrap().len()),
            (2, 1)
        );
    }
}

#[test]
fn a_draft_neither_overwrites_a_persons_cause_nor_revives_what_was_forgotten() {
    let (sandbox, id) = in_an_incident();
    let draft = filled(&sandbox.ok(&["postmortem", &id]));
    sandbox.ok(&["resolve", &id, "--cause", "Too few consumers"]);
    assert_eq!(import(&sandbox, "draft.md", &draft)["kept_causes"], json!([id]));
    let told = sandbox.ok(&["import", "draft.md"]);
    assert!(told.contains("Too few consumers") && told.contains(&format!("edit {id} --cause")));
    assert_eq!(sandbox.json(&["show", &id])["root_cause"], "Too few consumers");

    let server = sandbox.serve();
    let upload = server.client().upload(&[("draft.md", &draft)]);
    server.client().report_of(&upload);
    assert!(server.client().get(&format!("/uploads/{upload}")).text.contains("Too few consumers"));

    sandbox.ok(&["edit", &id, "--cause", CAUSE]);
    assert_eq!(import(&sandbox, "draft.md", &draft)["kept_causes"], json!([]));

    sandbox.ok(&["forget", &id]);
    assert_eq!(import(&sandbox, "draft.md", &draft)["forgotten"], 1);
}

#[test]
fn a_draft_that_served_as_a_template_is_another_incident() {
    let (sandbox, id) = in_an_incident();
    let today = jiff::Timestamp::now().strftime("%F").to_string();
    let draft = sandbox.ok(&["postmortem", &id]);
    let copy = draft.replace(&id, "INC-99").replace(&today, "2021-05-04").replace(LAG, "DNS fails");

    assert_eq!(import(&sandbox, "dns.md", &copy)["added"], 1);
}
