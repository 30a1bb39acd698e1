//! A PostgreSQL server of a test's own, on loopback, which it may stop and start.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::finish;

/// PostgreSQL refuses to run as root, so there it runs as this user.
const NOBODY: u32 = 65534;

pub struct Cluster {
    pub folder: PathBuf,
    pub port: u16,
}

impl Cluster {
    pub fn create(parent: &Path) -> Self {
        let folder = parent.join("postgres");
        fs::create_dir(&folder).expect("a new folder");
        if owner(&folder) == 0 {
            fs::set_permissions(parent, fs::Permissions::from_mode(0o755)).expect("access");
            chown(&folder, Some(NOBODY), None).expect("a new owner");
        }
        let free = TcpListener::bind("127.0.0.1:0").and_then(|socket| socket.local_addr());
        let cluster = Self { folder, port: free.expect("a free port").port() };
        cluster.run("initdb", &["-U", "admin", "-A", "trust", "-E", "UTF8", "--no-sync"]);
        cluster.start("");
        cluster
    }

    pub fn url(&self) -> String {
        format!("postgres://admin@127.0.0.1:{}/postgres", self.port)
    }

    /// `settings` are more flags for the server.
    pub fn start(&self, settings: &str) {
        let flags = format!("-h 127.0.0.1 -p {} -k '' -B 16MB {settings}", self.port);
        self.run("pg_ctl", &["start", "-w", "-l", "log", "-o", &flags]);
    }

    /// Stops it with no checkpoint, as a crash would.
    pub fn crash(&self) {
        finish(self.command("pg_ctl", &["stop", "-m", "immediate"]), "");
    }

    /// What a script printed.
    pub fn sql(&self, script: &str) -> String {
        let ran =
            finish(self.command("psql", &["-qAt", "-v", "ON_ERROR_STOP=1", &self.url()]), script);
        assert_eq!(ran.code, 0, "{ran:?}");
        ran.out
    }

    pub fn has_pgvector(&self) -> bool {
        !self.sql("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'").is_empty()
    }

    /// Every live row, as text.
    pub fn dump(&self) -> String {
        self.run("pg_dump", &[&self.url()])
    }

    /// Runs a program in the server's folder, as its user.
    pub fn run(&self, program: &str, args: &[&str]) -> String {
        let ran = finish(self.command(program, args), "");
        assert_eq!(ran.code, 0, "{program}: {ran:?}");
        ran.out
    }

    fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).env("PGDATA", &self.folder).current_dir(&self.folder);
        command.uid(owner(&self.folder));
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.crash();
    }
}

fn owner(path: &Path) -> u32 {
    fs::metadata(path).expect("the folder exists").uid()
}
