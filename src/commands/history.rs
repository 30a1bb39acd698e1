//! `export`, `list`, `show` and `log`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use precedent_agent::history::Selection;
use precedent_core::Status;
use serde_json::json;

use crate::context::{Context, unless_reader_left};
use crate::render::{self, Tone};

#[derive(clap::Args)]
pub struct Export;

impl Export {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        let exported = context.agent.export(&context.bank, |incident| -> Result<()> {
            Ok(writeln!(out, "{}", serde_json::to_string(&incident)?)?)
        });
        let printed = match exported {
            Ok(()) => out.flush(),
            Err(error) => Err(error.downcast()?),
        };
        Ok(unless_reader_left(printed)?)
    }
}

#[derive(clap::Args)]
pub struct List {
    /// open or resolved
    #[arg(long)]
    status: Option<Status>,

    /// Only incidents on this service
    #[arg(long, value_name = "NAME")]
    service: Option<String>,

    /// Only incidents of this severity
    #[arg(long)]
    severity: Option<String>,

    /// Only incidents with this kind of cause
    #[arg(long)]
    category: Option<String>,

    /// Only incidents with an attempt that nobody has confirmed
    #[arg(long)]
    unreviewed: bool,

    /// How many to show
    #[arg(long, default_value_t = 50, value_name = "N")]
    limit: usize,

    /// How many to pass over first
    #[arg(long, default_value_t = 0, value_name = "N")]
    offset: usize,
}

impl List {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self { status, service, severity, category, unreviewed, limit, offset } = self;
        let selection = Selection { status, service, severity, category, unreviewed };
        context.show(&context.agent.list(&context.bank, &selection, offset, limit)?, render::page)
    }
}

#[derive(clap::Args)]
pub struct Show {
    /// The incident
    id: String,
}

impl Show {
    pub fn run(self, context: &Context) -> Result<()> {
        context.show(&context.agent.incident(&context.bank, &self.id)?, |screen, incident| {
            render::incident(screen, incident);
            if incident.status == Status::Open {
                screen.heading(
                    Tone::Faint,
                    &format!("Its brief: precedent ask --incident {}", self.id),
                );
            }
        })
    }
}

#[derive(clap::Args)]
pub struct Log {
    /// Only changes to this incident
    id: Option<String>,

    /// How many changes to show
    #[arg(long, default_value_t = 50, value_name = "N")]
    limit: usize,
}

impl Log {
    pub fn run(self, context: &Context) -> Result<()> {
        let lines = context.agent.log(&context.bank, self.id.as_deref(), self.limit)?;
        context.show(&json!({ "log": lines }), |screen, _| render::log(screen, &lines))
    }
}
