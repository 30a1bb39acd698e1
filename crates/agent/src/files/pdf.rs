//! Reads each PDF in a process of its own.
//!
//! The PDF library recurses and allocates without bound, and a stack that overflows cannot be
//! caught. This way a damaged file ends only its reader, never an import or a server.

use std::io::{self, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use precedent_ingest::date::DateOrder;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Haul, Options};

/// The running program must answer this command by printing [`read_within_limits`] as JSON.
pub const COMMAND: &str = "read-pdf";
const MAX_SECONDS: u64 = 30;
const MAX_MEMORY_BYTES: u64 = 512 << 20;
const POLL: Duration = Duration::from_millis(20);

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("it is not a readable PDF file: it is damaged, or its parts are nested too deeply")]
    Crashed,
    #[error("reading it takes over the limit of {MAX_SECONDS} seconds")]
    TooSlow,
    #[error("reading it takes over the limit of {} MB of memory", MAX_MEMORY_BYTES >> 20)]
    TooLarge,
    #[error("its reader cannot be started: {0}")]
    NotStarted(#[from] io::Error),
}

pub(super) fn read_in_another_process(source: &str, bytes: &[u8], options: &Options) -> Haul {
    ask_reader(source, bytes, options.date_order)
        .unwrap_or_else(|refusal| Haul::unreadable(source, refusal))
}

fn ask_reader(source: &str, bytes: &[u8], order: Option<DateOrder>) -> Result<Haul, Refusal> {
    let mut reader = Command::new(env::current_exe()?)
        .args([COMMAND, "--", source])
        .args(order.map(DateOrder::as_str))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    // It takes all of its input before it answers, so neither pipe can stay full.
    let sent = reader.stdin.take().map(|mut input| input.write_all(bytes));
    let answer = reader.wait_with_output()?.stdout;
    sent.transpose()?;
    serde_json::from_slice(&answer).map_err(|_| Refusal::Crashed)
}

/// The reader's side. It must exit on return, since nothing else stops work that is over a limit.
pub fn read_within_limits(source: &str, bytes: Vec<u8>, date_order: Option<DateOrder>) -> Haul {
    let (done, reading) = mpsc::channel();
    let (name, options) = (source.to_owned(), Options { date_order, ..Options::default() });
    thread::spawn(move || done.send(Haul::read(&name, &bytes, &options)).is_ok());
    let started = Instant::now();
    let refusal = loop {
        match reading.recv_timeout(POLL) {
            Ok(haul) => return haul,
            Err(RecvTimeoutError::Disconnected) => break Refusal::Crashed,
            Err(_) if memory_in_use() > MAX_MEMORY_BYTES => break Refusal::TooLarge,
            Err(_) if started.elapsed().as_secs() >= MAX_SECONDS => break Refusal::TooSlow,
            Err(RecvTimeoutError::Timeout) => {}
        }
    };
    Haul::unreadable(source, refusal)
}

fn memory_in_use() -> u64 {
    let (mut system, own) = (System::new(), Pid::from_u32(process::id()));
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    system.process(own).map_or(0, sysinfo::Process::memory)
}
