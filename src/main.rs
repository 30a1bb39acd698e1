//! The command line: each command parses, calls one use case, and renders.

mod arguments;
mod commands;
mod console;
mod context;
mod playbook;
mod progress;
mod render;
mod settings;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::settings::Flags;

/// Remembers what worked, what failed and what made things worse in past incidents.
#[derive(Parser)]
#[command(name = "precedent", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    command.run(flags).unwrap_or_else(|error| {
        render::complain(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}
