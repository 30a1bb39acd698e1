//! The binary, with a database and a config folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

use crate::installed::{available, installed};
use crate::postgres::Cluster;

pub struct Sandbox {
    /// Before the folder, so that it stops before its files go.
    cluster: Option<Cluster>,
    folder: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    /// On SQLite, or with `TEST_STORE=postgres` on PostgreSQL.
    pub fn new() -> Self {
        match env::var("TEST_STORE").as_deref() {
            Ok("postgres") => Self::on_postgres().expect("PostgreSQL"),
            _ => Self::on_sqlite(),
        }
    }

    pub fn on_sqlite() -> Self {
        Self::within(&env::temp_dir())
    }

    pub fn on_postgres() -> Option<Self> {
        Self::on_sqlite().with_cluster()
    }

    fn within(parent: &Path) -> Self {
        Self { cluster: None, folder: TempDir::new_in(parent).expect("a temporary folder") }
    }

    fn with_cluster(self) -> Option<Self> {
        let cluster = installed("initdb").then(|| Cluster::create(self.folder.path()))?;
        available("pgvector", cluster.has_pgvector())
            .then(|| Self { cluster: Some(cluster), ..self })
    }

    pub fn cluster(&self) -> Option<&Cluster> {
        self.cluster.as_ref()
    }

    /// Changes the database behind the binary's back.
    pub fn sql(&self, script: &str) {
        match &self.cluster {
            Some(cluster) => drop(cluster.sql(script)),
            None => rusqlite::Connection::open(self.path("memory.db"))
                .and_then(|file| file.execute_batch(script))
                .expect("the script runs"),
        }
    }

    /// A sandbox whose default bank holds `records`.
    pub fn with(records: &[Value]) -> Self {
        let sandbox = Self::new();
        sandbox.import(records);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a new folder");
        fs::write(path, content).expect("a new file");
    }

    /// The binary, in the sandbox's folder. Only the model cache is shared with the user.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_precedent"));
        command.args(args);
        command
    }

    /// Any program, with the settings that keep the binary inside the sandbox.
    pub fn program(&self, path: &str) -> Command {
        let mut command = Command::new(path);
        let is_setting =
            |name: &str| name.starts_with("PRECEDENT_") && name != "PRECEDENT_MODEL_DIR";
        for (name, _) in env::vars().filter(|(name, _)| is_setting(name)) {
            command.env_remove(name);
        }
        command
            .current_dir(self.folder.path())
            .env(
                "PRECEDENT_DB",
                self.cluster().map_or(self.path("memory.db"), |it| it.url().into()),
            )
            .env("PRECEDENT_AUTHOR", "on-call")
            .env("XDG_CONFIG_HOME", self.path("config"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        finish(self.command(args), "")
    }

    pub fn pipe(&self, args: &[&str], input: &str) -> Ran {
        finish(self.command(args), input)
    }

    /// What a command that must succeed printed.
    pub fn ok(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "{args:?}: {ran:?}");
        ran.out
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).expect("JSON")
    }

    pub fn import(&self, records: &[Value]) -> Value {
        let lines: Vec<_> = records.iter().map(Value::to_string).collect();
        self.write("records.jsonl", lines.join("\n"));
        self.json(&["import", "records.jsonl"])
    }

    pub fn export(&self) -> Vec<Value> {
        self.ok(&["export"]).lines().map(|line| serde_json::from_str(line).expect("JSON")).collect()
    }

    /// Whether `text` is anywhere in the database's files, or in any of PostgreSQL's rows.
    pub fn database_holds(&self, text: &str) -> bool {
        if let Some(cluster) = &self.cluster {
            return cluster.dump().contains(text);
        }
        ["memory.db", "memory.db-wal"].iter().any(|name| {
            String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).contains(text)
        })
    }
}

/// Runs `test` on SQLite, and on PostgreSQL where that is installed.
pub fn on_each_store(test: impl Fn(&Sandbox)) {
    on_each_store_in(&env::temp_dir(), test);
}

pub fn on_each_store_in(parent: &Path, test: impl Fn(&Sandbox)) {
    test(&Sandbox::within(parent));
    Sandbox::within(parent).with_cluster().inspect(|sandbox| test(sandbox));
}

/// Runs `command` to its end with `input` on standard input.
pub fn finish(mut command: Command, input: &str) -> Ran {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("the program starts");
    let mut stdin = child.stdin.take().expect("a pipe");
    let output = thread::scope(|scope| {
        // A command may refuse its input without reading all of it.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().expect("the program ends")
    });
    Ran {
        code: output.status.code().expect("an exit code"),
        out: String::from_utf8(output.stdout).expect("UTF-8"),
        err: String::from_utf8(output.stderr).expect("UTF-8"),
    }
}

pub fn days_ago(days: i64) -> String {
    format!("{:.0}", jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24 * days))
}

/// The `field` of each item in a JSON list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let items = list.as_array().expect("a list");
    items.iter().map(|item| item[field].as_str().expect("text")).collect()
}
