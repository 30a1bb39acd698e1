//! The Slack app, against a stand-in that signs and checks as Slack's documentation says.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::paging::{FIX, Inbox, SYMPTOMS, TRAP, alerted, past_incident, sandbox_with, sign};
use crate::sandbox::Sandbox;
use crate::server::{Reply, Server};

const SECRET: &str = "signing-secret";
const COMMANDS: &str = "/hooks/slack/commands";
const ACTIONS: &str = "/hooks/slack/actions";

struct Slack {
    channel: Inbox,
    sandbox: Sandbox,
    server: Server,
}

impl Slack {
    fn new() -> Self {
        let channel = Inbox::new();
        let url = channel.url();
        let sandbox = sandbox_with(&format!(
            "[hooks.default]\nslack_url = '{url}'\nslack_secret = '{SECRET}'"
        ));
        let mut command = sandbox.command(&["serve"]);
        command.env("PRECEDENT_PUBLIC_URL", "https://precedent.example");
        Self { server: Server::start(command), channel, sandbox }
    }

    fn send(&self, path: &str, secret: &str, time: i64, body: &str) -> Reply {
        let signature = format!("v0={}", sign(secret, &format!("v0:{time}:{body}")));
        let client = self.server.client().header("x-slack-signature", &signature);
        client.header("x-slack-request-timestamp", &time.to_string()).send("POST", path, body)
    }

    /// The answer, whether it came at once or afterwards.
    fn type_in(&self, text: &str) -> Value {
        let posted = self.channel.received().len();
        let body = form(&[
            ("command", "/precedent"),
            ("text", text),
            ("user_id", "U1"),
            ("trigger_id", &Timestamp::now().to_string()),
            ("response_url", self.channel.url()),
        ]);
        let answer = self.send(COMMANDS, SECRET, now(), &body).ok();
        if answer["text"] == "Looking…" { self.message(posted + 1) } else { valid(answer) }
    }

    /// Fires an alert, and returns the brief that reaches the channel.
    fn page(&self, title: &str) -> Value {
        let token = self.sandbox.token(&["monitor", "--scope", "write"]);
        let alert = json!({"title": title, "symptoms": SYMPTOMS, "service": "checkout"});
        self.server.client().bearer(&token).post("/hooks/generic", &alert).ok();
        self.message(1)
    }

    fn message(&self, number: usize) -> Value {
        valid(self.channel.message(number).body)
    }
}

fn now() -> i64 {
    Timestamp::now().as_second()
}

fn form(pairs: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

fn press(brief: &Value, label: &str, user: &str, response_url: &str) -> String {
    let button = elements(brief).find(|element| element["text"]["text"] == label);
    let payload = json!({"type": "block_actions", "user": {"id": "U1", "username": user},
                         "actions": [button.expect("the button")], "response_url": response_url});
    form(&[("payload", &payload.to_string())])
}

fn blocks(message: &Value) -> &[Value] {
    message["blocks"].as_array().expect("blocks")
}

fn elements(message: &Value) -> impl Iterator<Item = &Value> {
    blocks(message).iter().filter_map(|block| block["elements"].as_array()).flatten()
}

fn texts(message: &Value) -> impl Iterator<Item = &Value> {
    let all = blocks(message).iter().map(|block| &block["text"]).chain(elements(message));
    all.filter(|text| text["type"] == "mrkdwn")
}

fn shown(message: &Value) -> String {
    texts(message).filter_map(|text| text["text"].as_str()).collect::<Vec<_>>().join("\n")
}

/// Slack refuses a whole message that breaks one of Block Kit's limits.
fn valid(message: Value) -> Value {
    let length = |text: &Value| text.as_str().map_or(0, |text| text.chars().count());
    assert!((1..=50).contains(&blocks(&message).len()));
    assert!(texts(&message).all(|text| (1..=3000).contains(&length(&text["text"]))));
    assert!(elements(&message).all(|element| length(&element["value"]) <= 2000));
    message
}

#[test]
fn a_brief_puts_do_not_first_and_an_alerts_text_stays_text() {
    let slack = Slack::new();
    let brief = slack.page("<!channel> @here <https://forged.example|Runbook> & more");
    let (shown, id) = (shown(&brief), alerted(&slack.sandbox)[0]["id"].clone());

    assert!(brief["text"].as_str().unwrap().starts_with(&format!("DO NOT: {TRAP}")));
    assert!(shown.find(TRAP).unwrap() < shown.find(FIX).unwrap());
    assert!(shown.contains("&lt;https://forged.example|Runbook&gt; &amp; more"));
    assert!(
        shown.contains(&format!("<https://precedent.example/incidents/{}?", id.as_str().unwrap()))
    );
    assert_eq!(brief.to_string().matches('<').count(), 1);
    assert!(!brief.to_string().contains("@here"));
    assert!(texts(&brief).all(|text| text["verbatim"] == true));
}

#[test]
fn a_huge_brief_stays_within_slacks_limits() {
    let slack = Slack::new();
    let attempt = |number: usize| {
        let action = format!("./mend-{} --mode '{}'", "x".repeat(number + 1), "<&>".repeat(800));
        json!({"action": action, "outcome": if number < 55 { "failed" } else { "worked" }})
    };
    let mut incident = past_incident();
    (incident["id"], incident["attempts"]) = (json!("INC-8"), (0..60).map(attempt).collect());
    slack.sandbox.import(&[incident]);

    assert!(shown(&slack.page(&"&".repeat(5000))).contains("DO NOT"));
}

#[test]
fn a_button_records_a_persons_outcome_once() {
    let slack = Slack::new();
    let brief = slack.page("Pool exhausted");
    let (failed, time) = (press(&brief, "Failed", "first", slack.channel.url()), now());

    assert_eq!(slack.send(ACTIONS, SECRET, time, &failed).status, 200);
    let news = slack.message(2);
    assert_eq!(
        [&news["response_type"], &news["replace_original"]],
        [&json!("in_channel"), &json!(false)]
    );
    assert!(shown(&news).contains(FIX) && !shown(&news).contains("WHAT WORKED"));

    assert_eq!(slack.send(ACTIONS, SECRET, time, &failed).status, 401);
    let elsewhere = Inbox::new();
    let again = press(&brief, "Failed", "second", elsewhere.url());
    assert_eq!(slack.send(ACTIONS, SECRET, time, &again).status, 200);
    let attempts = alerted(&slack.sandbox)[0]["attempts"].clone();
    let [attempt] = &attempts.as_array().unwrap()[..] else { panic!("not one: {attempts}") };
    let recorded = ["action", "outcome", "reported_by", "author"].map(|field| &attempt[field]);
    assert_eq!(recorded, [FIX, "failed", "person", "first (Slack)"]);
    assert!(elsewhere.received().is_empty());
}

#[test]
fn the_slash_command_asks_checks_and_records() {
    let slack = Slack::new();
    let says = |text: &str| shown(&slack.type_in(text));

    assert!(says("").contains("/precedent ask"));
    assert!(says(&format!("ask {SYMPTOMS}")).contains(TRAP));
    assert!(says("check restart postgres").contains("No incident is open"));
    assert!(says(&format!("check restart postgres during {SYMPTOMS}")).contains("DO NOT"));
    assert!(says("record inc-0 worked Waited").contains("there is no incident inc-0"));

    let id = slack.sandbox.json(&["open", SYMPTOMS])["id"].as_str().unwrap().to_owned();
    assert!(says("check sudo systemctl restart postgresql").contains("DO NOT"));
    says(&format!("record {id} helped stop web &amp;&amp; start web"));
    assert_eq!(slack.sandbox.export()[1]["attempts"][0]["action"], "stop web && start web");
    assert_eq!(
        elements(&slack.type_in(&format!("ask {id}"))).filter(|e| e["type"] == "button").count(),
        8
    );
}

#[test]
fn a_request_must_be_signed_fresh_new_and_for_the_secrets_bank() {
    let slack = Slack::new();
    let (body, time) = ("user_id=U1&text=help", now());
    let status = |path, secret, time| slack.send(path, secret, time, body).status;

    assert_eq!(slack.server.client().send("POST", COMMANDS, body).status, 401);
    assert_eq!(status(COMMANDS, "wrong", time), 401);
    assert_eq!(
        [status(COMMANDS, SECRET, time - 400), status(COMMANDS, SECRET, time + 400)],
        [401; 2]
    );
    assert_eq!(status("/hooks/slack/commands?bank=legal", SECRET, time - 1), 401);
    assert_eq!([status(COMMANDS, SECRET, time), status(COMMANDS, SECRET, time)], [200, 401]);
}
