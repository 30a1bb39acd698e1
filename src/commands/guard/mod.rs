//! `guard`. An agent runs its command on any exit code but 2, and when a hook takes too long, so
//! here every error, panic and delay ends in exit 2.

mod hook;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use precedent_agent::guard::Decision;
use precedent_core::{MAX_TEXT_BYTES, Reporter};
use serde_json::Value;

use hook::Call;

use crate::arguments::read_stdin;
use crate::context::Context;
use crate::settings::Flags;

const BLOCKED: u8 = 2;

#[derive(clap::Args)]
pub struct Guard {
    /// Block the command if there is no answer after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    timeout: u64,

    /// A command that you mean to run; without one, an agent's hook is read from standard input
    #[arg(trailing_var_arg = true)]
    command: Vec<String>,
}

/// A decision, and what its caller reads on standard output.
struct Answer {
    decision: Decision,
    reply: Option<Value>,
}

impl Guard {
    pub fn run(self, flags: Flags) -> ExitCode {
        let timeout = Duration::from_secs(self.timeout);
        within(timeout, || self.answer(flags)).and_then(Answer::give).unwrap_or_else(|error| {
            tell(&format!("Blocked, because Precedent could not check the command: {error:#}"));
            ExitCode::from(BLOCKED)
        })
    }

    fn answer(self, flags: Flags) -> Result<Answer> {
        if !self.command.is_empty() {
            let Context { agent, bank, json, .. } = Context::open(flags)?;
            let decision = agent.guard(&bank, Reporter::Person, &hook::script(&self.command)?)?;
            let reply = json.then(|| serde_json::to_value(&decision)).transpose()?;
            return Ok(Answer { decision, reply });
        }
        let input = read_stdin(MAX_TEXT_BYTES as u64)?;
        ensure!(input.len() <= MAX_TEXT_BYTES, "the hook's input is over 16 MB");
        let Call { caller, command } = Call::read(&input)?;
        let Context { agent, bank, .. } = Context::open(flags)?;
        let decision = agent.guard(&bank, Reporter::Agent, &command)?;
        Ok(Answer { reply: caller.reply(&decision), decision })
    }
}

impl Answer {
    fn give(self) -> Result<ExitCode> {
        if let Some(reply) = &self.reply {
            writeln!(io::stdout(), "{reply}")?;
        }
        match &self.decision {
            Decision::Block(reason) => {
                tell(&format!("DO NOT run this. Precedent blocked it.\n{reason}"));
                return Ok(ExitCode::from(BLOCKED));
            }
            Decision::Warn(reason) | Decision::Ask(reason) if self.reply.is_none() => {
                tell(&format!("Precedent warns about this command.\n{reason}"));
            }
            _ => {}
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn within<T: Send + 'static>(
    timeout: Duration,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (done, result) = mpsc::channel();
    thread::Builder::new().spawn(move || done.send(work()).is_ok())?;
    result.recv_timeout(timeout).map_err(|failure| match failure {
        RecvTimeoutError::Timeout => anyhow!("it took over {} seconds", timeout.as_secs()),
        RecvTimeoutError::Disconnected => anyhow!("it panicked"),
    })?
}

/// `eprintln!` panics when nobody is reading, and a panic's exit code would let the command run.
fn tell(message: &str) {
    writeln!(io::stderr(), "{message}").ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error() {
        let answer = within::<()>(Duration::from_secs(60), || panic!("on purpose"));
        assert_eq!(answer.unwrap_err().to_string(), "it panicked");
    }
}
