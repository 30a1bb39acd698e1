//! Who the server lets in.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::server::{Client, Server};

fn ask(client: &Client) -> u16 {
    client.post("/api/v1/banks/default/ask", &json!({"symptoms": "the queue is stuck"})).status
}

#[test]
fn loopback_needs_no_token_but_refuses_other_sites_and_proxies() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let with = |name, value| ask(&server.client().header(name, value));

    assert_eq!(server.client().get("/health").ok()["status"], "healthy");
    assert_eq!(ask(&server.client()), 200);
    assert_eq!(with("origin", &server.url), 200);
    assert_eq!(with("host", "localhost:7411"), 200);
    assert_eq!(with("origin", "https://elsewhere.example"), 403);
    assert_eq!(with("origin", "http://127.0.0.1:1"), 403);
    assert_eq!(with("origin", "null"), 403);
    assert_eq!(with("host", "localhost.elsewhere.example"), 403);
    assert_eq!(with("x-forwarded-for", "192.0.2.1"), 401);
}

#[test]
fn the_first_token_locks_a_running_server_and_revoking_it_does_not_unlock() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let token = sandbox.token(&["pager"]);
    let holder = server.client().bearer(&token);

    assert_eq!((ask(&server.client()), ask(&holder)), (401, 200));
    assert_eq!(ask(&holder.clone().header("host", "precedent.example")), 200);
    assert!(!sandbox.database_holds(&token));
    assert!(!sandbox.ok(&["token", "list", "--json"]).contains(&token));

    sandbox.ok(&["token", "revoke", "pager"]);
    assert_eq!((ask(&server.client()), ask(&holder)), (401, 401));
}

#[test]
fn a_browser_signs_in_with_a_token_and_stays_on_this_site() {
    let sandbox = Sandbox::new();
    let token = sandbox.token(&["on-call"]);
    let server = sandbox.serve();
    let browser = server.client().header("accept", "text/html");
    let sign_in = |form: String| browser.send("POST", "/sign-in", form);

    assert!(browser.get("/?bank=default").text.contains(r#"name="next" value="/?bank=default""#));
    assert_eq!(sign_in("token=wrong".to_owned()).status, 401);
    assert_eq!(sign_in(format!("token={token}&next=/history")).header("location"), "/history");
    let signed_in = sign_in(format!("token={token}&next=//elsewhere.example"));
    assert_eq!(signed_in.header("location"), "/");
    let (cookie, attributes) = signed_in.header("set-cookie").split_once(';').unwrap();
    assert!(attributes.contains("HttpOnly"));
    assert_eq!(browser.clone().header("cookie", cookie).get("/").status, 200);
}

#[test]
fn beyond_loopback_a_token_is_needed_and_the_refusal_says_how_to_make_one() {
    let sandbox = Sandbox::new();
    let server = Server::start(sandbox.command(&["serve", "--listen", "0.0.0.0:0"]));
    let client = Client::of(&server.url.replace("0.0.0.0", "127.0.0.1"));

    let refusal = client.get("/api/v1/banks");
    assert!(refusal.status == 401 && refusal.text.contains("precedent token create"));
    assert_eq!(client.get("/health").status, 200);
    assert_eq!(ask(&client.bearer(&sandbox.token(&["pager"]))), 200);
}
