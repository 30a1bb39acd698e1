//! `ask`, `check` and `search`.

use std::process::ExitCode;

use anyhow::Result;
use precedent_agent::advise::Subject;
use precedent_core::Verdict;
use serde_json::json;

use crate::arguments::{Surroundings, Trouble, text_or_stdin};
use crate::context::Context;
use crate::playbook::{PlaybookFlag, locate_if_declared};
use crate::render;

#[derive(clap::Args)]
pub struct Ask {
    #[command(flatten)]
    trouble: Trouble,
}

impl Ask {
    pub fn run(self, context: &Context) -> Result<()> {
        let subject = Subject::Situation(self.trouble.situation(context)?);
        context.show(&context.agent.ask(&context.bank, subject)?, render::brief)
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct Check {
    /// What you mean to do, in words or as a command; - reads standard input
    action: String,

    /// What is wrong; - reads standard input
    #[arg(long, value_name = "TEXT", group = "subject")]
    symptoms: Option<String>,

    /// The incident that you are working on
    #[arg(long, value_name = "ID", group = "subject")]
    incident: Option<String>,

    #[command(flatten)]
    surroundings: Surroundings,

    #[command(flatten)]
    playbook: PlaybookFlag,
}

impl Check {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let Self { action, symptoms, incident, surroundings, playbook } = self;
        let mut subject = surroundings.subject(incident, symptoms.unwrap_or_default())?;
        locate_if_declared(context, playbook.load(context)?.as_ref(), &mut subject)?;
        let finding = context.agent.check(&context.bank, subject, &text_or_stdin(action)?)?;
        context.show(&finding, render::verdict)?;
        Ok(ExitCode::from(match finding.verdict() {
            Verdict::Use | Verdict::Unknown => 0,
            Verdict::Inspect => 3,
            Verdict::Avoid => 4,
        }))
    }
}

#[derive(clap::Args)]
pub struct Search {
    /// What to look for; - reads standard input
    #[arg(required = true)]
    text: Vec<String>,

    /// How many incidents to show
    #[arg(long, default_value_t = 10, value_name = "N")]
    limit: usize,
}

impl Search {
    pub fn run(self, context: &Context) -> Result<()> {
        let text = text_or_stdin(self.text.join(" "))?;
        let hits = context.agent.search(&context.bank, &text, self.limit)?;
        context.show(&json!({ "results": hits }), |screen, _| render::hits(screen, &hits))
    }
}
