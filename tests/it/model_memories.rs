//! Retain, reflect and chat with a language model, whose replies are all checked.

use serde_json::json;

use crate::customers::say;
use crate::hindsight::at;
use crate::sandbox::{Sandbox, each};
use crate::scripted_model::{Reply, ScriptedModel};

#[test]
fn a_model_restates_facts_but_cannot_invent_them() {
    let sandbox = Sandbox::new();
    let text = "Ines packed up and Porto is home now";
    let fact =
        |quote, text| json!({ "quote": quote, "text": text, "entities": ["Ines", "Narnia"] });
    let facts = [
        fact(text, "Ines lives in Porto."),
        fact(text, "Ines lives in Lisbon."),
        fact("she owns a boat", "Ines owns a boat."),
    ];
    let _model =
        ScriptedModel::saying([Reply::json(json!({ "facts": facts })), Reply::error(500, "down")])
            .serve(&sandbox);

    sandbox.ok(&["retain", text]);
    sandbox.ok(&["retain", "Omar plays the oboe"]);
    let found = sandbox.json(&["recall", "Where does Ines live?"])["results"].take();
    assert_eq!(each(&found, "text"), ["Ines lives in Porto.", "Omar plays the oboe"]);
    assert_eq!(found[0]["entities"], json!(["Ines", "Porto"]));
}

#[test]
fn a_reflection_stands_only_on_memories_that_the_model_was_given() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["retain", "Ines works at Quillon"]);
    let answer = |cited: &[u8]| Reply::json(json!({ "answer": "At Quillon.", "cited": cited }));
    let restated = Reply::json(json!({ "json": r#"{"employer": "Quillon"}"# }));
    let _model =
        ScriptedModel::saying([answer(&[7]), answer(&[]), answer(&[1]), restated]).serve(&sandbox);

    assert!(sandbox.ok(&["reflect", "Where does Ines work?"]).starts_with("From memory"));
    assert!(sandbox.ok(&["reflect", "Where does Ines work?"]).starts_with("I don't know"));
    let request = json!({ "query": "Where does Ines work?", "response_schema": { "required": ["employer"] } });
    let reflection = sandbox.serve().client().post(&at("/reflect"), &request).ok();
    assert_eq!(reflection["text"], "At Quillon. [1]");
    assert_eq!(reflection["structured_output"], json!({ "employer": "Quillon" }));
}

#[test]
fn a_reply_that_claims_an_action_is_replaced_by_the_plain_one() {
    let sandbox = Sandbox::new();
    let kind = "So sorry that order #61 is late! Please look at your tracking link.";
    let replies = [kind, "I have refunded order #61. Please ask your neighbours."];
    let _model = ScriptedModel::saying(replies.map(|reply| Reply::json(json!({ "reply": reply }))))
        .serve(&sandbox);

    assert_eq!(say(&sandbox, "ines", "Order #61 is late").trim(), kind);
    let second = say(&sandbox, "ines", "Still nothing, it hasn't come");
    assert!(second.contains("neighbours") && !second.contains("refunded"), "{second}");
}
