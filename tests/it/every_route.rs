//! Every route refuses a missing or wrongly scoped token.
//!
//! The routes come from the router itself, so a new one is covered from the start. It is held to
//! the strictest rules until it is named in a list here.

use std::collections::BTreeSet;
use std::sync::Arc;

use precedent_agent::Agent;
use precedent_memory::embed::{LocalEmbedder, ModelFiles};
use precedent_memory::{Memory, Store};
use precedent_server::{App, Settings};

use crate::sandbox::Sandbox;

const PUBLIC: &[&str] = &["/health", "/openapi.json", "/assets/{name}", "/sign-in", "/sign-out"];

/// Only a signature opens them, and no token does.
const SIGNED: &[&str] = &["/hooks/slack/commands", "/hooks/slack/actions"];

/// They concern no one bank.
const BANKLESS: &[&str] = &["/metrics", "/api/v1/banks", "/version", "/v1/default/banks"];

/// Posts that only read, by how their paths end.
const READING_POSTS: &[&str] =
    &["/ask", "/check", "/brief", "/mcp", "/counsel", "/unaided", "/recall", "/reflect"];

const ADMIN_ONLY: &[&str] = &[
    "DELETE /api/v1/banks/{bank}/incidents/{id}",
    "POST /incidents/{id}/forget",
    "DELETE /api/v1/banks/{bank}/customers/{customer}",
    "DELETE /v1/default/banks/{bank}",
    "DELETE /v1/default/banks/{bank}/memories",
];

/// They accept a token that is bound to one customer.
const FOR_CUSTOMERS: &[&str] =
    &["GET /chat", "POST /chat", "POST /api/v1/banks/{bank}/customers/{customer}/chat"];

/// Its routes keep a customer's token to that customer, as the tests in `customers` show.
const MEMORY_API: &str = "/v1/default/banks/{bank}";

/// A router tells its paths only when it is printed.
fn paths(sandbox: &Sandbox) -> BTreeSet<String> {
    let store = Store::open(sandbox.path("unused.db").to_str().expect("UTF-8")).expect("a store");
    let unused = LocalEmbedder::new(ModelFiles::Supplied(sandbox.path("unused")));
    let agent = Agent::new(Memory::new(store, Arc::new(unused)));
    let router = precedent_server::router(&App::new(Arc::new(agent), Settings::default()));
    let printed = format!("{router:?}");
    let (routes, _fallbacks) = printed.split_once("fallback_router").expect("a router's fields");
    routes.split('"').filter(|text| text.starts_with('/')).map(str::to_owned).collect()
}

fn address(path: &str) -> String {
    let filled = path.split('/').map(|part| if part.starts_with('{') { "default" } else { part });
    filled.collect::<Vec<_>>().join("/") + "?bank=default"
}

#[test]
fn every_route_refuses_a_missing_or_wrongly_scoped_token() {
    let sandbox = Sandbox::new();
    let token =
        |name, scope, more: &[&str]| sandbox.token(&[&[name, "--scope", scope], more].concat());
    let [admin, writer, reader] = ["admin", "write", "read"].map(|scope| token(scope, scope, &[]));
    let stranger = token("stranger", "admin", &["--banks", "another"]);
    let customer = token("customer", "admin", &["--customer", "acme"]);
    let revoked = token("revoked", "admin", &[]);
    sandbox.ok(&["token", "revoke", "revoked"]);
    let server = sandbox.serve();
    let (mut tried, mut let_in) = (BTreeSet::new(), Vec::new());

    for path in paths(&sandbox).iter().map(String::as_str).filter(|path| !PUBLIC.contains(path)) {
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"] {
            let status = |token: Option<&String>| {
                let client = token.into_iter().fold(server.client(), |to, token| to.bearer(token));
                client.send(method, &address(path), "").status
            };
            let route = format!("{method} {path}");
            match status(Some(&admin)) {
                405 => continue,
                401 if SIGNED.contains(&path) && status(None) == 401 => continue,
                // What is not supported does nothing for anybody.
                501 if status(Some(&reader)) == 501 && status(None) == 401 => continue,
                status => assert!(![401, 403].contains(&status), "{route} refuses an admin"),
            }
            let only_reads = method == "GET"
                || method == "POST" && READING_POSTS.iter().any(|end| path.ends_with(end));
            let refusals = [
                ("nobody", None, 401, true),
                ("a revoked token", Some(&revoked), 401, true),
                ("another bank's token", Some(&stranger), 403, !BANKLESS.contains(&path)),
                (
                    "a customer",
                    Some(&customer),
                    403,
                    !FOR_CUSTOMERS.contains(&&*route) && !path.starts_with(MEMORY_API),
                ),
                ("a reader", Some(&reader), 403, !only_reads),
                ("a writer", Some(&writer), 403, ADMIN_ONLY.contains(&&*route)),
            ];
            for (who, token, refusal, applies) in refusals {
                if applies && status(token) != refusal {
                    let_in.push(format!("{route} answers {who} with {}", status(token)));
                }
            }
            tried.insert(route);
        }
    }

    assert!(let_in.is_empty(), "{let_in:#?}");
    for route in ADMIN_ONLY.iter().chain(FOR_CUSTOMERS).chain(&["GET /", "GET /metrics"]) {
        assert!(tried.contains(*route), "{route} was not found in the router");
    }
}
