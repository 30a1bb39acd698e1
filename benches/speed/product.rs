//! The built binary on a scratch database, as a command and as a server.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

const GLANCE: Duration = Duration::from_millis(1);

pub struct Product {
    folder: TempDir,
    pub database: String,
}

impl Product {
    pub fn new(postgres: Option<String>) -> Result<Self> {
        let folder = TempDir::new()?;
        let file = || folder.path().join("memory.db").display().to_string();
        Ok(Self { database: postgres.unwrap_or_else(file), folder })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, bank: &str, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_precedent"));
        for (name, _) in env::vars().filter(|(name, _)| name.starts_with("PRECEDENT_")) {
            command.env_remove(name);
        }
        command.args(args).current_dir(&self.folder).stdin(Stdio::null()).stdout(Stdio::null());
        command.env("PRECEDENT_DB", &self.database).env("PRECEDENT_BANK", bank);
        command.env("XDG_CONFIG_HOME", self.folder.path());
        command
    }

    pub fn run(&self, bank: &str, args: &[&str]) -> Result<()> {
        finish(self.command(bank, args))
    }

    /// Returns once it answers `/health`.
    pub fn serve(&self, bank: &str) -> Result<Server> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        let mut command = self.command(bank, &["serve", "--listen", &address]);
        let mut server = Server {
            process: command.env("PRECEDENT_LOG", "error").spawn()?,
            url: format!("http://{address}"),
            client: ureq::Agent::config_builder().proxy(None).build().into(),
        };
        while server.get("/health").is_err() {
            ensure!(server.process.try_wait()?.is_none(), "the server stopped");
            thread::sleep(GLANCE);
        }
        Ok(server)
    }
}

/// Exit codes 3 and 4 are verdicts.
pub fn finish(mut command: Command) -> Result<()> {
    let status = command.status()?;
    ensure!(matches!(status.code(), Some(0 | 3 | 4)), "{command:?} ended with {status}");
    Ok(())
}

/// The most resident memory, in kilobytes, that `command` was seen to have used.
pub fn peak_of(mut command: Command) -> Result<Option<u64>> {
    let (mut process, mut most) = (command.spawn()?, None);
    while process.try_wait()?.is_none() {
        most = most.max(peak(&process));
        thread::sleep(GLANCE);
    }
    Ok(most)
}

pub fn peak(process: &Child) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

pub struct Server {
    pub process: Child,
    url: String,
    client: ureq::Agent,
}

impl Server {
    pub fn get(&self, path: &str) -> Result<String> {
        Ok(self.client.get(format!("{}{path}", self.url)).call()?.body_mut().read_to_string()?)
    }

    /// Fails unless the answer holds `expected`, so that no empty answer is timed.
    pub fn post(&self, path: &str, body: &Value, expected: &str) -> Result<String> {
        let request = self.client.post(format!("{}{path}", self.url));
        let request = request.header("accept", "application/json, text/event-stream");
        let answer = request.send_json(body)?.body_mut().read_to_string()?;
        ensure!(answer.contains(expected), "{path} did not answer with {expected:?}: {answer}");
        Ok(answer)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
