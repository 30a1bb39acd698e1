//! The example in `examples/redis`, on a real server.

use std::env;
use std::net::TcpListener;

use serde_json::Value;

use crate::installed::installed;
use crate::responding::fates;
use crate::sandbox::{Sandbox, each, finish};

const RESTART: &str = "Restart Redis";
const RAISE: &str = "Raise the Redis client limit to 64";

#[test]
fn it_learns_to_skip_the_restart_and_inspects_after_a_config_change() {
    if !installed("redis-server") {
        return;
    }
    let sandbox = Sandbox::new();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut demo = sandbox.program(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/redis/demo.sh"));
    demo.arg("--json")
        .env("PRECEDENT", env!("CARGO_BIN_EXE_precedent"))
        .env("REDIS_PORT", port.to_string());

    let ran = finish(demo, "");
    assert_eq!(ran.code, 0, "{}", ran.err);
    let rounds: Vec<Value> = ran.out.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let [first, second, third] = &rounds[..] else { panic!("{ran:?}") };

    assert_eq!(fates(first), [(RESTART, "failed"), (RAISE, "worked")]);

    assert_eq!(each(&second["brief"]["avoid"], "action"), [RESTART]);
    assert_eq!(fates(second), [(RAISE, "worked")]);
    assert_eq!(second["steps"][0]["verdict"], "use");

    assert_eq!(fates(third), [(RAISE, "worked")]);
    assert_eq!(third["steps"][0]["verdict"], "inspect");
    assert_eq!(each(&third["steps"][0]["drift"], "key"), ["config"]);
    assert_eq!(ran.err.matches("Its check passed").count(), 1);
}
