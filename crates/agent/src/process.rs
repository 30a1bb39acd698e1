//! Runs an argument list, with no shell and a time limit.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use precedent_core::MAX_TEXT_BYTES;
use precedent_core::sanitize::clean;
use serde::Deserialize;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::act::Exit;

const POLL: Duration = Duration::from_millis(2);

/// A program and its arguments.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct CommandLine {
    program: String,
    arguments: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "a command is a list that starts with a program, such as [\"systemctl\", \"reload\", \"nginx\"]"
)]
pub struct NoProgram;

/// Where a command's input and output go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Streams {
    Silent,
    /// No input, and all output on standard error.
    Narrated,
    /// The person's input, and all output on standard error.
    Aside,
    Inherited,
}

impl TryFrom<Vec<String>> for CommandLine {
    type Error = NoProgram;

    fn try_from(words: Vec<String>) -> Result<Self, NoProgram> {
        let mut words = words.into_iter();
        let program = words.next().filter(|name| !name.trim().is_empty()).ok_or(NoProgram)?;
        Ok(Self { program, arguments: words.collect() })
    }
}

impl CommandLine {
    /// As a person would type it, without secrets.
    pub fn wording(&self) -> String {
        let words = [&self.program].into_iter().chain(&self.arguments).map(|word| quoted(word));
        clean(&words.collect::<Vec<_>>().join(" "))
    }

    /// Runs it in `folder`, or else in the current one.
    pub(crate) fn run(&self, folder: Option<&Path>, timeout: Duration, streams: Streams) -> Exit {
        let mut command = self.command(folder);
        match streams {
            Streams::Silent => {
                command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
            }
            Streams::Narrated => command.stdin(Stdio::null()).stdout(io::stderr()),
            Streams::Aside => command.stdout(io::stderr()),
            Streams::Inherited => &mut command,
        };
        self.finish(command, timeout)
    }

    /// What it prints. That goes to a file, since a pipe stays open as long as any process that
    /// the command left behind.
    pub(crate) fn output(&self, folder: &Path, timeout: Duration) -> io::Result<Vec<u8>> {
        let mut file = tempfile::tempfile()?;
        let mut command = self.command(Some(folder));
        command.stdin(Stdio::null()).stdout(file.try_clone()?);
        let exit = self.finish(command, timeout);
        if !exit.is_success() {
            return Err(io::Error::other(format!("its command {exit}")));
        }
        if file.metadata()?.len() > MAX_TEXT_BYTES as u64 {
            return Err(io::Error::other(format!("it is over {} MB", MAX_TEXT_BYTES >> 20)));
        }
        let mut output = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut output)?;
        Ok(output)
    }

    fn command(&self, folder: Option<&Path>) -> Command {
        let program = Path::new(&self.program);
        let is_path = program.components().count() > 1;
        let base = folder.filter(|_| is_path).map_or_else(PathBuf::new, Path::to_owned);
        let mut command = Command::new(base.join(program));
        command.args(&self.arguments);
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        command
    }

    fn finish(&self, mut command: Command, timeout: Duration) -> Exit {
        match command.spawn() {
            Ok(child) => wait(child, timeout),
            Err(error) => Exit::NotStarted(format!("{}: {error}", self.program)),
        }
    }
}

/// Quotes only where a shell needs it, so that `--replicas=4` reads as it was typed.
fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=+/.,:@%".contains(c);
    match shlex::try_quote(word) {
        Ok(quoted) if word.is_empty() || !word.chars().all(is_plain) => quoted.into_owned(),
        _ => word.to_owned(),
    }
}

fn wait(mut child: Child, timeout: Duration) -> Exit {
    let start = Instant::now();
    while start.elapsed() < timeout {
        if let Ok(Some(status)) = child.try_wait() {
            return status.code().map_or(Exit::Killed, Exit::Code);
        }
        thread::sleep(POLL.max(start.elapsed() / 20).min(100 * POLL));
    }
    if kill_with_descendants(&mut child).is_ok() {
        child.wait().ok();
    }
    Exit::TimedOut
}

/// A process group would be simpler to kill, but a command in one of its own hears no Ctrl-C and
/// cannot ask for a password.
fn kill_with_descendants(child: &mut Child) -> io::Result<()> {
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    let killed = child.kill();
    let mut parents = vec![Pid::from_u32(child.id())];
    while let Some(parent) = parents.pop() {
        for process in system.processes().values().filter(|it| it.parent() == Some(parent)) {
            process.kill();
            parents.push(process.pid());
        }
    }
    killed
}
