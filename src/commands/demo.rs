//! `demo`.

use anyhow::Result;
use precedent_agent::advise::Subject;
use precedent_agent::built_in::{DEMO_BANK, DEMO_SYMPTOMS};
use precedent_core::Situation;

use super::import::store;
use super::serve::Serve;
use crate::context::Context;
use crate::render::{self, Tone};
use crate::settings::Flags;

#[derive(clap::Args)]
pub struct Demo {
    /// Stop after the brief
    #[arg(long)]
    no_serve: bool,

    #[command(flatten)]
    serve: Serve,
}

impl Demo {
    pub fn run(self, mut flags: Flags) -> Result<()> {
        // Made-up incidents must never reach a team's real bank, whatever the settings name.
        flags.bank = Some(DEMO_BANK.parse()?);
        let context = Context::open(flags)?;
        store(&context, context.agent.demo_haul(&context.bank)?)?;
        let subject = Subject::Situation(Situation::new(DEMO_SYMPTOMS));
        context.show(&context.agent.ask(&context.bank, subject)?, |screen, brief| {
            screen.say(0, Tone::Faint, &format!("$ precedent ask --bank demo {DEMO_SYMPTOMS:?}"));
            render::brief(screen, brief);
        })?;
        if self.no_serve { Ok(()) } else { self.serve.run(&context) }
    }
}
