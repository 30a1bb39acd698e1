//! A language model behind the pages, the API and the metrics.

use std::io::Write;
use std::net::TcpStream;

use serde_json::json;

use crate::model_advice::{SYMPTOMS, explanation, guess, history};
use crate::sandbox::Sandbox;
use crate::scripted_model::{Reply, ScriptedModel};
use crate::server::{Server, eventually};
use crate::webdriver::Browser;

fn page(server: &Server, path: &str, more_fields: &str) -> String {
    let form = server.client().header("content-type", "application/x-www-form-urlencoded");
    let fields = format!("symptoms={}&environment=postgres%3D16", SYMPTOMS.replace(' ', "+"));
    let reply = form.send("POST", path, fields + more_fields);
    assert_eq!(reply.status, 200, "{reply:?}");
    reply.text
}

#[test]
fn the_api_waits_for_the_model_unless_told_not_to_and_its_usage_is_counted() {
    let sandbox = Sandbox::with(&history());
    let replies = [Reply::json(explanation()), guess(), Reply::error(500, "crashed")];
    let model = ScriptedModel::saying(replies).serve(&sandbox);
    let server = sandbox.serve();
    let ask = |path| {
        server
            .client()
            .post(&format!("/api/v1/banks/default{path}"), &json!({ "symptoms": SYMPTOMS }))
    };

    assert_eq!(ask("/ask?model=false").ok().get("counsel"), None);
    assert!(model.requests().is_empty());
    assert_eq!(ask("/ask").ok()["counsel"]["chose_next"], true);
    assert_eq!(ask("/ask/unaided").ok()["steps"][0]["warning"]["verdict"], "avoid");
    assert_eq!(ask("/ask").ok()["avoid"][0]["action"], "Restart the database");
    assert_eq!(ask("/ask/unaided").status, 502);

    let metrics = server.client().get("/metrics").text;
    for (name, count) in [("replies", 2), ("failures", 2), ("prompt_tokens", 200)] {
        let line = format!("precedent_model_{name}_total{{purpose=\"chat\"}} {count}.0");
        assert!(metrics.contains(&line), "{line}\n{metrics}");
    }
}

#[test]
fn a_page_has_the_evidence_before_the_model_is_asked() {
    let sandbox = Sandbox::with(&history());
    let mut words = explanation();
    words["check"] = json!([{ "text": "Look at the <b> pool.", "cites": ["INC-1"] }]);
    let model = ScriptedModel::saying([Reply::json(words), guess()]).serve(&sandbox);
    let server = sandbox.serve();

    let brief = page(&server, "/brief", "&compare=true");
    assert!(["DO NOT", "/brief/counsel", "/brief/unaided"].iter().all(|it| brief.contains(it)));
    assert!(model.requests().is_empty());

    let counsel = page(&server, "/brief/counsel", "");
    assert!(
        counsel.contains("Look at the &lt;b&gt; pool.") && counsel.contains("/incidents/INC-1")
    );
    assert!(page(&server, "/brief/unaided", "").contains("Memory says DO NOT"));
}

#[test]
fn an_open_incidents_own_failure_is_forbidden_to_the_model_too() {
    let sandbox = Sandbox::with(&history());
    let id = sandbox.json(&["open", SYMPTOMS])["id"].as_str().unwrap().to_owned();
    sandbox.ok(&["record", &id, "Add a read replica", "--outcome", "failed"]);
    ScriptedModel::saying([Reply::json(explanation())]).serve(&sandbox);
    let server = sandbox.serve();

    let address = format!("/incidents/{id}/counsel");
    assert!(server.client().get(&format!("/incidents/{id}")).text.contains(&address));
    let counsel = server.client().get(&address).text;
    assert!(counsel.contains("1 that went against a warning") && !counsel.contains("replica"));
}

#[test]
fn in_a_browser_the_words_follow_the_evidence_and_are_paid_for_once() {
    let Some(browser) = Browser::start() else { return };
    let sandbox = Sandbox::with(&history());
    let model = ScriptedModel::saying([Reply::json(explanation()), guess()]).serve(&sandbox);
    let server = sandbox.serve();

    browser.visit(&format!("{}/brief?symptoms={}", server.url, SYMPTOMS.replace(' ', "+")));
    browser.wait_for("//section[h2='In the words of scripted']//a[.='INC-1']");
    browser.click("//button[.='Without memory']");
    browser.wait_for("//section[h2='Without memory']//strong[contains(., 'DO NOT')]");
    browser.wait_for("//section[h2='In the words of scripted']");

    assert_eq!(model.requests().len(), 2);
    assert_eq!(browser.console_errors(), json!([]));
}

/// Sends a request without waiting for its answer.
fn leave_waiting(server: &Server, path: &str) -> TcpStream {
    let body = json!({ "symptoms": SYMPTOMS }).to_string();
    let head = format!("Host: localhost\r\nContent-Length: {}", body.len());
    let mut stream =
        TcpStream::connect(server.url.trim_start_matches("http://")).expect("a server");
    write!(stream, "POST /api/v1/banks{path} HTTP/1.1\r\n{head}\r\n\r\n{body}").expect("a request");
    stream.set_nonblocking(true).expect("a socket");
    stream
}

#[test]
fn services_that_hang_leave_room_for_work_that_needs_neither() {
    let sandbox = Sandbox::with(&history());
    let settings = "timeout = 600\n[embeddings]\nmodel = 'silent'";
    let service = ScriptedModel::saying([Reply::Hangs]).serve_with(&sandbox, settings);
    let server = sandbox.serve();

    for path in ["/default/ask", "/new/incidents"] {
        let already_hanging = service.requests().len();
        let sent: Vec<_> = (0..70).map(|_| leave_waiting(&server, path)).collect();
        eventually("each request to hang or be answered", || {
            let answered = sent.iter().filter(|stream| stream.peek(&mut [0]).is_ok()).count();
            (answered + service.requests().len() - already_hanging == sent.len()).then_some(())
        });
        assert!(service.requests().len() > already_hanging, "{path}");
    }

    let (client, trouble) = (server.client(), json!({ "symptoms": SYMPTOMS }));
    let brief = client.post("/api/v1/banks/default/ask", &trouble).ok();
    assert_eq!(brief["avoid"][0]["action"], "Restart the database");
    assert_eq!(client.post("/hooks/generic", &trouble).ok()["alerts"][0]["opened"], true);
}
