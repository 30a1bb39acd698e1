//! The built-in model gives nearly the vectors of the original, whose weights are not rounded,
//! and its adapters do what they were trained for.

use precedent_memory::vector::Vector;
use precedent_memory::{Embedder, Topic};

use crate::reindexing::BUILT_IN;

/// The mean over the tokens of `text`, said `times` times, by ONNX Runtime on `onnx/model.onnx`.
#[derive(serde::Deserialize)]
struct Known {
    text: String,
    times: usize,
    vector: Vec<f32>,
}

#[test]
fn vectors_match_the_reference_from_no_words_to_more_than_the_model_reads() {
    for line in include_str!("embedding.jsonl").lines() {
        let Known { text, times, vector } = serde_json::from_str(line).unwrap();
        let ours = BUILT_IN.embed(&text.repeat(times), Topic::General).unwrap();
        let cosine = ours.cosine(&Vector::quantize(&vector));
        assert!(cosine > 0.97, "{cosine} for {text:?}");
        let on_one_core = BUILT_IN.embed_all(&[&text.repeat(times)], Topic::General).unwrap();
        assert_eq!(on_one_core, [ours]);
    }
}

/// How much closer `text` is to `same` than to `other`.
fn lead(topic: Topic, texts: [&str; 3]) -> f32 {
    let [text, same, other] = texts.map(|text| BUILT_IN.embed(text, topic).expect("a vector"));
    text.cosine(&same) - text.cosine(&other)
}

#[test]
fn the_action_adapter_goes_by_what_is_done_and_not_by_shared_words() {
    for texts in [
        ["Stop sending visitors to the flaky web box", "Depool www7", "Reboot the flaky web box"],
        ["Give the importer more RAM", "Raise loader -Xmx to 8g", "Give the importer more time"],
    ] {
        assert!(lead(Topic::General, texts) < 0.0 && lead(Topic::Action, texts) > 0.0, "{texts:?}");
    }
}

#[test]
fn the_incident_adapter_brings_a_complaint_nearer_to_its_postmortem() {
    let texts = [
        "Everything I save takes minutes to show up",
        "Replicas lagged 400 s behind the primary, serving stale reads.",
        "The save button was missing from the toolbar for ten minutes.",
    ];
    assert!(lead(Topic::Incident, texts) > lead(Topic::General, texts) + 0.1);
}
