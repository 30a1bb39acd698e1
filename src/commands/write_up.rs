//! `handover` and `postmortem`.

use anyhow::Result;
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Handover {
    /// The incident
    id: String,
}

impl Handover {
    pub fn run(self, context: &Context) -> Result<()> {
        let text = context.agent.handover(&context.bank, &self.id)?;
        context.print(&json!({ "text": text }), &text)
    }
}

#[derive(clap::Args)]
pub struct Postmortem {
    /// The incident
    id: String,
}

impl Postmortem {
    pub fn run(self, context: &Context) -> Result<()> {
        let text = context.agent.postmortem(&context.bank, &self.id)?;
        context.print(&json!({ "text": text }), &text)
    }
}
