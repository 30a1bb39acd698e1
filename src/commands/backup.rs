//! `backup` and `restore`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use precedent_agent::backup::Existing;
use serde_json::json;

use crate::context::Context;
use crate::render::{Tone, counted};

#[derive(clap::Args)]
pub struct Backup {
    /// The file to write, which must not exist
    file: PathBuf,
}

impl Backup {
    pub fn run(self, context: &Context) -> Result<()> {
        report(context, context.agent.back_up(&self.file)?, "to", &self.file)
    }
}

#[derive(clap::Args)]
pub struct Restore {
    /// A backup, or any SQLite database of Precedent's
    file: PathBuf,

    /// Erase whatever the database holds: every bank and token
    #[arg(long)]
    replace: bool,
}

impl Restore {
    pub fn run(self, context: &Context) -> Result<()> {
        let existing = if self.replace { Existing::Replace } else { Existing::Refuse };
        report(context, context.agent.restore(&self.file, existing)?, "from", &self.file)
    }
}

fn report(context: &Context, rows: usize, direction: &str, file: &Path) -> Result<()> {
    let (copied, file) = (counted(rows, "row"), file.display().to_string());
    context.show(&json!({ "file": file, "rows": rows }), |screen, _| {
        screen.say(0, Tone::Plain, &format!("Copied {copied} {direction} {file}."));
    })
}
