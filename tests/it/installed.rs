//! Programs that some tests drive, and that a contributor may not have.

use std::io::Write;
use std::{env, io};

/// Whether `program` is on PATH. If not, the test says that it skips, or in CI fails.
pub fn installed(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    available(program, env::split_paths(&path).any(|folder| folder.join(program).is_file()))
}

pub fn available(what: &str, is_there: bool) -> bool {
    if !is_there {
        assert_ne!(env::var("CI").as_deref(), Ok("true"), "CI must provide {what}");
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        // Unlike `eprintln!`, this is not captured.
        writeln!(io::stderr(), "SKIPPED {test}: it needs {what}").ok();
    }
    is_there
}
