//! The support agent, and keeping customers apart.

use serde_json::json;

use crate::hindsight::{at, recalled, retain};
use crate::sandbox::{Sandbox, each};

/// Each call is a new process.
pub fn say(sandbox: &Sandbox, customer: &str, lines: &str) -> String {
    let ran = sandbox.pipe(&["chat", "--customer", customer], lines);
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.out
}

#[test]
fn a_returning_customer_is_asked_about_their_open_matter_until_it_is_settled() {
    let sandbox = Sandbox::new();
    let replies =
        say(&sandbox, "ines", "My order #1234 hasn't arrived\n\nMy email is ines@example.com\n");
    assert_eq!(replies.lines().count(), 2);

    assert!(say(&sandbox, "ines", "Hi, I'm back").contains("order #1234"));
    assert!(!say(&sandbox, "omar", "Hi, I'm back").contains("1234"));
    assert!(say(&sandbox, "ines", "Which email do you have for me?").contains("ines@example.com"));
    say(&sandbox, "ines", "It arrived today, thanks");
    assert!(!say(&sandbox, "ines", "Hello again").contains("1234"));

    let facts = sandbox.json(&[
        "recall",
        "order",
        "--customer",
        "ines",
        "--type",
        "world",
        "--limit",
        "50",
    ]);
    assert_eq!(each(&facts["results"], "text").len(), 6, "only the six messages: {facts}");
}

#[test]
fn published_help_is_offered_once_and_other_shared_memories_never() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[
        "retain",
        "If the wifi keeps dropping, switch the router to channel 11.",
        "--tag",
        "help",
    ]);
    sandbox.ok(&["retain", "Internal: the wifi keeps dropping because of our cheap chips."]);

    assert!(say(&sandbox, "ines", "My wifi keeps dropping").contains("channel 11"));
    let next = say(&sandbox, "ines", "That didn't work");
    assert!(next.contains("restarting") && !next.contains("channel"), "{next}");
}

#[test]
fn a_user_id_in_the_metadata_makes_a_memory_theirs() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let client = server.client();
    let item = |content, user| json!({ "content": content, "metadata": { "user_id": user }, "document_id": "chat", "tags": ["vip"] });
    retain(&client, &json!([item("hers", "ines"), item("his", "omar"), { "content": "shared" }]));

    assert_eq!(recalled(&client, json!({ "tags": ["user:omar"] })), "his shared");
    assert_eq!(recalled(&client, json!({ "tags": ["user:omar", "vip"] })), "his shared");
    assert_eq!(client.get(&at("/documents/chat")).status, 422);
    assert_eq!(client.get(&at("/documents/chat?customer=ines")).ok()["original_text"], "hers");
    let untagged =
        json!({ "items": [{ "content": "more", "document_id": "chat", "update_mode": "append" }] });
    assert_eq!(client.post(&at("/memories"), &untagged).status, 422);
}

#[test]
fn a_bound_token_reaches_one_customer() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["retain", "Omar lives in Leeds", "--customer", "omar", "--document", "his"]);
    sandbox.ok(&["retain", "Leeds is an internal note"]);
    let token = sandbox.token(&["shop", "--scope", "admin", "--customer", "ines"]);
    let server = sandbox.serve();
    let ines = server.client().bearer(&token);
    let chat = |who| {
        ines.post(
            &format!("/api/v1/banks/default/customers/{who}/chat"),
            &json!({ "message": "hello" }),
        )
    };

    assert_eq!((chat("ines").status, chat("omar").status), (200, 403));
    assert_eq!(recalled(&ines, json!({})), "hello");
    assert_eq!(recalled(&ines, json!({ "tags": ["user:omar"] })), "");
    for path in [
        "/memories/1",
        "/memories/list",
        "/documents",
        "/documents/his",
        "/entities",
        "/graph",
        "/memories/list?customer=omar",
    ] {
        assert!(!ines.get(&at(path)).text.contains("Leeds"), "{path}");
    }
    assert_eq!(ines.get("/chat?customer=omar").status, 403);
    assert_eq!(
        ines.post(
            &at("/memories"),
            &json!({ "items": [{ "content": "x", "tags": ["user:omar"] }] })
        )
        .status,
        403
    );
    assert_eq!(
        (ines.send("DELETE", &at(""), "").status, ines.send("PUT", &at(""), "").status),
        (403, 403)
    );
    assert_eq!(ines.send("DELETE", &at("/memories"), "").ok()["deleted_count"], 1);
    assert!(sandbox.ok(&["recall", "Leeds", "--customer", "omar"]).contains("Omar lives"));
}

#[test]
fn forgetting_erases_one_customer_from_the_files_under_a_running_server() {
    let sandbox = Sandbox::new();
    let team = sandbox.token(&["team", "--scope", "write"]);
    let theirs = sandbox.token(&["zuleika-app", "--customer", "zuleika"]);
    let server = sandbox.serve();
    let client = server.client().bearer(&team);
    let item = |n: usize| {
        let (user, town) = [("zuleika", "Zanzibar"), ("omar", "Leeds")][n % 2];
        json!({ "content": format!("Moved to {town} {n}"), "metadata": { "user_id": user }, "document_id": format!("{town}-{}", n * 37 % 300) })
    };
    retain(&client, &(0..300).map(item).collect());
    say(&sandbox, "zuleika", "Order #99172 is late");
    assert!(recalled(&client, json!({ "tags": ["user:zuleika"] })).contains("Zanzibar"));

    assert_eq!(sandbox.json(&["forget", "--customer", "zuleika"])["facts"], 151);
    for trace in ["zuleika", "Zanzibar", "zanzibar", "99172"] {
        assert!(!sandbox.database_holds(trace), "{trace}");
    }
    assert_eq!(recalled(&client, json!({ "tags": ["user:zuleika"] })), "");
    assert_eq!(client.get(&at("/memories/list")).ok()["total"], 150);
    assert_eq!(server.client().bearer(&theirs).get("/chat").status, 401);
}
