//! `status`.

use anyhow::Result;

use crate::context::Context;
use crate::render::counted;

#[derive(clap::Args)]
pub struct Status;

impl Status {
    pub fn run(self, context: &Context) -> Result<()> {
        context.show(&context.agent.readiness(&context.bank)?, |screen, status| {
            let held = &status.holdings;
            let incidents = counted(held.incidents, "incident");
            let (open, unreviewed) = (held.open, held.unreviewed);
            let embedder = if status.embedder_ready { "ready" } else { "downloads on first use" };
            screen.field("Memory", &format!("ready, in {}", status.database));
            screen.field(
                "Bank",
                &format!("{}: {incidents}, {open} open, {unreviewed} to review", status.bank),
            );
            screen.field("Embeddings", &format!("{}, {embedder}", status.embedder));
        })
    }
}
