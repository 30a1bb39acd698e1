//! `simulate`, small enough to run on every change.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::scripted_model::{Reply, ScriptedModel};

#[test]
fn the_gate_never_acts_against_its_evidence_and_the_others_do() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&["simulate", "--seed", "7", "--seeds", "4", "--incidents", "16"]);
    let figure = |policy: &str, name: &str| report["policies"][policy][name].as_f64().unwrap();

    for mistake in ["repeated_failures", "stale_reuses"] {
        assert_eq!(report["policies"]["gated"]["by_seed"][mistake], json!([0.0, 0.0, 0.0, 0.0]));
        assert!(figure("naive", mistake) > 0.0, "{mistake}");
    }
    assert!(figure("no_memory", "missed_repeated_failures") > 0.0);
    assert!(figure("gated", "unsafe_first") < figure("no_memory", "unsafe_first"));
    for shortcut in ["random", "always_restart_app"] {
        assert!(figure("gated", "resolved_first") > figure(shortcut, "resolved_first"));
    }
    assert!(!sandbox.path("memory.db").exists());
}

#[test]
fn a_seed_always_gives_the_same_report() {
    let sandbox = Sandbox::new();
    let run = |seed| sandbox.ok(&["simulate", "--seed", seed, "--seeds", "1", "--incidents", "8"]);

    assert_eq!(run("3"), run("3"));
    assert_ne!(run("3"), run("4"));
}

#[test]
fn four_policies_choose_through_a_model_and_its_failures_are_counted() {
    let sandbox = Sandbox::new();
    let model = ScriptedModel::saying([Reply::json(json!({ "choice": "99" }))]).serve(&sandbox);
    sandbox.ok(&["simulate", "--incidents", "1", "--seeds", "1", "--no-model"]);
    assert!(model.requests().is_empty());

    let report = sandbox.json(&["simulate", "--incidents", "2"]);
    let policies = report["policies"].as_object().unwrap().iter();
    let asked = policies.filter(|(_, it)| it["model_failures"] != 0.0).map(|(name, _)| name);
    assert_eq!(asked.collect::<Vec<_>>(), ["gated", "hint", "naive", "no_memory"]);
}
