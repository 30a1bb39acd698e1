//! Remote embeddings, and moving a bank between embedders.

use std::sync::{LazyLock, mpsc};
use std::{env, thread};

use etcetera::BaseStrategy;
use precedent_memory::embed::{LocalEmbedder, ModelFiles};
use precedent_memory::{Embedder, Topic};
use serde_json::{Value, json};

use crate::model_advice::{SYMPTOMS, history};
use crate::sandbox::{Sandbox, each};
use crate::scripted_model::{Reply, Request, ScriptedModel};

const REMOTE: &str = "narrow (1024 dimensions)";
const REWORDED: &str = "Requests wait too long for a database connection when traffic is high";
const UNRELATED: &str = "The office printer only prints in pink";

pub static BUILT_IN: LazyLock<LocalEmbedder> = LazyLock::new(|| {
    let cache = etcetera::choose_base_strategy().expect("a home").cache_dir().join("precedent");
    LocalEmbedder::new(match env::var_os("PRECEDENT_MODEL_DIR") {
        Some(folder) => ModelFiles::Supplied(folder.into()),
        None => ModelFiles::cached(&cache, env::var("HF_ENDPOINT").ok(), Box::new(|_, _| ())),
    })
});

fn inputs(request: &Request) -> Vec<&str> {
    request.body["input"].as_array().expect("texts").iter().filter_map(Value::as_str).collect()
}

/// Knows what the untuned model knows but, like many real ones, scores any two texts over 0.75.
fn narrow(request: &Request) -> Reply {
    padded(request, 0.08)
}

/// The more `padding` all vectors share, the closer any two are.
fn padded(request: &Request, padding: f32) -> Reply {
    let embed = |(index, text)| {
        let vector = BUILT_IN.embed(text, Topic::General).expect("a vector");
        let mut values: Vec<f32> = vector.values().iter().map(|value| f32::from(*value)).collect();
        let length = values.iter().map(|value| value * value).sum::<f32>().sqrt();
        values.resize(1024, length * padding);
        json!({ "index": index, "embedding": values })
    };
    let data: Vec<_> = inputs(request).into_iter().enumerate().rev().map(embed).collect();
    Reply::Raw(200, "", json!({ "data": data, "usage": { "prompt_tokens": 10 } }))
}

fn serve(
    sandbox: &Sandbox,
    answer: impl FnMut(&Request) -> Reply + Send + 'static,
) -> ScriptedModel {
    let service = ScriptedModel::answering(answer);
    let settings =
        format!("[embeddings]\nurl = '{}'\nmodel = 'narrow'\ndimensions = 1024", service.url);
    sandbox.write("config/precedent/config.toml", settings);
    service
}

fn embedder(sandbox: &Sandbox) -> Value {
    sandbox.json(&["status"])["embedder"].clone()
}

fn is_warned(sandbox: &Sandbox, symptoms: &str) -> bool {
    !each(&sandbox.json(&["ask", symptoms])["avoid"], "action").is_empty()
}

fn with_fillers(count: usize) -> Sandbox {
    let filler = |number| json!({ "symptoms": format!("Backup {number} was late") });
    Sandbox::with(&history().into_iter().chain((0..count).map(filler)).collect::<Vec<_>>())
}

#[test]
fn thresholds_keep_their_meaning_under_another_embedder() {
    let judge = |sandbox: &Sandbox| {
        [SYMPTOMS, REWORDED, UNRELATED]
            .map(|text| sandbox.json(&["ask", text])["confidence"].clone())
    };
    let score = |sandbox: &Sandbox| {
        sandbox.json(&["search", REWORDED])["results"][0]["score"].as_f64().unwrap()
    };
    let (built_in, remote) = (Sandbox::with(&history()), Sandbox::new());
    let service = serve(&remote, narrow);
    remote.import(&history());
    let wide = Sandbox::new();
    let _service = serve(&wide, |request| padded(request, 0.0));
    wide.import(&history());

    assert_eq!(embedder(&remote), REMOTE);
    assert_eq!(judge(&remote), judge(&built_in));
    assert_eq!(judge(&remote)[2], "none");
    assert!((score(&remote) - score(&wide)).abs() < 0.02);
    for request in service.requests() {
        assert!(request.head.starts_with("post /v1/embeddings"));
        assert!(inputs(&request).len() <= 10 && request.body["dimensions"] == 1024);
    }
}

#[test]
fn a_bank_keeps_its_embedder_until_it_is_reindexed_and_can_come_back() {
    let sandbox = Sandbox::with(&history());
    let (records, service) = (sandbox.export(), serve(&sandbox, narrow));
    assert!(is_warned(&sandbox, REWORDED) && service.requests().is_empty());

    let report = sandbox.json(&["reindex"]);
    assert_eq!(report["to"], REMOTE);
    assert_eq!(report["incidents"], 3);
    assert!(is_warned(&sandbox, REWORDED) && !is_warned(&sandbox, UNRELATED));

    serve(&sandbox, |_| Reply::error(500, "down"));
    let refused = sandbox.run(&["check", "restart the database", "--symptoms", SYMPTOMS]);
    assert!(refused.code == 1 && refused.err.contains("reindex --built-in"), "{refused:?}");

    sandbox.ok(&["reindex", "--built-in"]);
    assert!(is_warned(&sandbox, REWORDED));
    assert_eq!(sandbox.export(), records);
}

#[test]
fn an_interrupted_reindex_changes_nothing_and_is_resumed() {
    let sandbox = with_fillers(37);
    let before = embedder(&sandbox);
    serve(&sandbox, |request| {
        let is_last = inputs(request).concat().contains("Backup 36");
        if is_last { Reply::error(401, "revoked") } else { narrow(request) }
    });
    assert_eq!(sandbox.run(&["reindex"]).code, 1);
    assert_eq!(embedder(&sandbox), before);
    assert!(is_warned(&sandbox, REWORDED));

    let service = serve(&sandbox, narrow);
    assert_eq!(sandbox.json(&["reindex"])["incidents"], 40);
    let sent: String = service.requests().iter().map(|it| inputs(it).concat()).collect();
    assert!(sent.contains("Backup 36") && !sent.contains("Backup 5 "), "{sent}");
}

#[test]
fn a_server_answers_and_takes_writes_during_a_reindex() {
    let sandbox = Sandbox::with(&history());
    let ((reached, has_reached), (resume, is_resumed)) = (mpsc::channel(), mpsc::channel::<()>());
    serve(&sandbox, move |request| {
        if inputs(request).contains(&SYMPTOMS) && reached.send(()).is_ok() {
            is_resumed.recv().ok();
        }
        narrow(request)
    });
    let server = sandbox.serve();
    let post = |path, symptoms| {
        let path = format!("/api/v1/banks/default/{path}");
        server.client().post(&path, &json!({ "symptoms": symptoms })).ok()
    };
    thread::scope(|scope| {
        let (reindex, _resume_at_the_end) = (scope.spawn(|| sandbox.ok(&["reindex"])), resume);
        has_reached.recv().unwrap();
        assert_eq!(post("ask", REWORDED)["avoid"][0]["action"], "Restart the database");
        post("incidents", UNRELATED);
        assert!(!reindex.is_finished());
    });

    assert_eq!(embedder(&sandbox), REMOTE);
    assert_eq!(post("ask", REWORDED)["avoid"][0]["action"], "Restart the database");
    assert_eq!(post("ask", UNRELATED)["precedents"][0]["title"], UNRELATED);
}

#[test]
fn an_embedder_that_tells_nothing_apart_is_refused() {
    let sandbox = Sandbox::with(&history());
    serve(&sandbox, |request| {
        let data = vec![json!({ "embedding": vec![1.0; 1024] }); inputs(request).len()];
        Reply::Raw(200, "", json!({ "data": data }))
    });
    assert!(sandbox.run(&["reindex"]).err.contains("cannot tell related texts"));
    assert!(is_warned(&sandbox, REWORDED));
}
