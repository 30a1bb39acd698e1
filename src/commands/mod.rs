//! The commands. Each has its arguments and its `run` in the module of its job.

mod act;
mod advise;
mod backup;
mod chat;
mod correct;
mod demo;
mod doctor;
mod guard;
mod history;
mod import;
mod mcp;
mod memories;
mod record;
mod reindex;
mod replay;
mod review;
mod serve;
mod simulate;
mod status;
mod token;
mod write_up;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use precedent_memory::entry::Kind::{Incidents, Memories};

use crate::context::Context;
use crate::settings::Flags;

// Exit codes, after 1 for an error and 2 for a usage error.
const NEEDS_INSPECTING: u8 = 3;
const AVOID: u8 = 4;
const HANDED_OVER: u8 = 5;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what not to do, what worked, and what to check first
    Ask(advise::Ask),
    /// Give the verdict on one action: exit 0 for use or unknown, 3 for inspect, 4 for avoid
    Check(advise::Check),
    /// Check a command against the open incidents, for an agent's hook or a shell: exit 2 blocks
    Guard(guard::Guard),
    /// Rank past incidents by likeness to a text
    Search(advise::Search),
    /// Start an incident, and show its id and brief
    Open(record::Open),
    /// Record what was tried in an incident, and how it ended
    Record(record::Record),
    /// Try a playbook's actions until the service is healthy: exit 0 if it is, 5 if not
    Respond(act::Respond),
    /// Check a command, run it, and record how it ended
    Run(act::Run),
    /// Set a warning aside in one incident, for a while
    Override(record::Override),
    /// Close an incident
    Resolve(record::Resolve),
    /// Sum up an incident for the next person on call
    Handover(write_up::Handover),
    /// Draft an incident's postmortem in Markdown
    Postmortem(write_up::Postmortem),
    /// Read postmortems, tracker exports and records into memory
    Import(import::Import),
    /// Write every incident as JSON Lines
    Export(history::Export),
    /// List incidents, newest first
    List(history::List),
    /// Show one incident
    Show(history::Show),
    /// Show who changed what
    Log(history::Log),
    /// Confirm or correct the attempts that were read from documents
    Review(review::Review),
    /// Correct an incident or one of its attempts
    Edit(correct::Edit),
    /// Erase an incident, one of its attempts, or a customer, for good
    Forget(correct::Forget),
    /// Measure the advice on this bank's own history
    Replay(replay::Replay),
    /// Measure the agent against simpler policies, on simulated incidents
    Simulate(simulate::Simulate),
    /// Rebuild a bank's index, and move it to the embedding model that is configured
    Reindex(reindex::Reindex),
    /// Remember any text
    Retain(memories::Retain),
    /// Find what is remembered about something
    Recall(memories::Recall),
    /// Answer a question from memory, with citations
    Reflect(memories::Reflect),
    /// Talk to the support agent as a customer, a message a line
    Chat(chat::Chat),
    /// Show whether memory and a language model are ready
    Status(status::Status),
    /// Serve the pages and the HTTP API
    Serve(serve::Serve),
    /// Give an MCP client the tools, over standard input and output
    Mcp,
    /// Create, list and revoke the tokens that a server accepts
    #[command(subcommand)]
    Token(token::Token),
    /// Copy every bank, token and log line to one new file; safe while serving
    Backup(backup::Backup),
    /// Fill the database, SQLite or PostgreSQL, from a backup
    Restore(backup::Restore),
    /// Check the store, the models and the configuration: exit 1 if anything is wrong
    Doctor(doctor::Doctor),
    /// Load examples into the bank "demo", show a brief, and serve
    Demo(demo::Demo),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    #[command(name = precedent_agent::files::pdf::COMMAND, hide = true)]
    ReadPdf { source: String, date_order: Option<precedent_ingest::date::DateOrder> },
}

impl Command {
    pub fn run(self, flags: Flags) -> Result<ExitCode> {
        match self {
            Self::Check(command) => return command.run(&Context::searching(flags, Incidents)?),
            Self::Guard(command) => return Ok(command.run(flags)),
            Self::Doctor(command) => return command.run(flags),
            Self::Import(command) => return command.run(&Context::open(flags)?),
            Self::Respond(command) => return command.run(&Context::open(flags)?),
            Self::Run(command) => return command.run(&Context::open(flags)?),
            Self::Ask(command) => command.run(&Context::searching(flags, Incidents)?),
            Self::Search(command) => command.run(&Context::searching(flags, Incidents)?),
            Self::Open(command) => command.run(&Context::searching(flags, Incidents)?),
            Self::Record(command) => command.run(&Context::searching(flags, Incidents)?),
            Self::Override(command) => command.run(&Context::open(flags)?),
            Self::Resolve(command) => command.run(&Context::open(flags)?),
            Self::Handover(command) => command.run(&Context::open(flags)?),
            Self::Postmortem(command) => command.run(&Context::open(flags)?),
            Self::Export(command) => command.run(&Context::open(flags)?),
            Self::List(command) => command.run(&Context::open(flags)?),
            Self::Show(command) => command.run(&Context::open(flags)?),
            Self::Log(command) => command.run(&Context::open(flags)?),
            Self::Review(command) => command.run(&Context::open(flags)?),
            Self::Edit(command) => command.run(&Context::open(flags)?),
            Self::Forget(command) => command.run(&Context::open(flags)?),
            Self::Replay(command) => command.run(&Context::open(flags)?),
            Self::Reindex(command) => command.run(&Context::open(flags)?),
            Self::Retain(command) => command.run(&Context::open(flags)?),
            Self::Recall(command) => command.run(&Context::searching(flags, Memories)?),
            Self::Reflect(command) => command.run(&Context::searching(flags, Memories)?),
            Self::Chat(command) => command.run(&Context::searching(flags, Memories)?),
            Self::Status(command) => command.run(&Context::open(flags)?),
            Self::Serve(command) => command.run(&Context::open(flags)?),
            Self::Mcp => mcp::run(&Context::open(flags)?),
            Self::Token(command) => command.run(&Context::open(flags)?),
            Self::Backup(command) => command.run(&Context::open(flags)?),
            Self::Restore(command) => command.run(&Context::open(flags)?),
            Self::Simulate(command) => command.run(flags),
            Self::Demo(command) => command.run(flags),
            Self::Completions { shell } => print_completions(shell),
            Self::ReadPdf { source, date_order } => import::read_pdf(&source, date_order),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // The generators offer hidden commands too, and clap has no way to take one out.
    let whole = crate::Cli::command();
    let mut offered = clap::Command::new("precedent")
        .version(env!("CARGO_PKG_VERSION"))
        .args(whole.get_arguments())
        .subcommands(whole.get_subcommands().filter(|command| !command.is_hide_set()));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut offered, "precedent", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
