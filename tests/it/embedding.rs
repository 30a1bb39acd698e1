//! The built-in model gives nearly the vectors of the original, whose weights are not rounded.

use precedent_memory::Embedder;
use precedent_memory::vector::Vector;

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
        let ours = BUILT_IN.embed(&text.repeat(times)).unwrap();
        let cosine = ours.cosine(&Vector::quantize(&vector));
        assert!(cosine > 0.97, "{cosine} for {text:?}");
        let on_one_core = BUILT_IN.embed_all(&[&text.repeat(times)]).unwrap();
        assert_eq!(on_one_core, [ours]);
    }
}
