//! `reindex`.

use anyhow::Result;
use precedent_agent::reindex::{ReindexReport, Target};

use crate::context::Context;
use crate::progress;
use crate::render::{Tone, counted};

#[derive(clap::Args)]
pub struct Reindex {
    /// Use the built-in embedding model, even if a remote one is configured
    #[arg(long)]
    built_in: bool,
}

impl Reindex {
    pub fn run(self, context: &Context) -> Result<()> {
        let Context { agent, bank, author, .. } = context;
        let target = if self.built_in { Target::BuiltIn } else { Target::Preferred };
        let report = agent.reindex(bank, author, target, progress::following("Embedding"))?;
        context.show(&report, |screen, ReindexReport { from, to, incidents, memories }| {
            let (incidents, facts) = (counted(*incidents, "incident"), counted(*memories, "fact"));
            screen.say(0, Tone::Strong, &format!("Indexed {incidents} and {facts} with {to}."));
            if from != to {
                let advice = "A running server needs the same settings for embeddings.";
                screen.say(0, Tone::Faint, &format!("The bank used {from} before. {advice}"));
            }
        })
    }
}
