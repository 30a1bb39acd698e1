//! `status`.

use anyhow::Result;
use precedent_agent::model::ModelStatus;
use precedent_agent::status::Readiness;
use serde::Serialize;

use crate::context::Context;
use crate::render::counted;

#[derive(clap::Args)]
pub struct Status;

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    status: Readiness,
    language_model: ModelStatus,
}

impl Status {
    pub fn run(self, context: &Context) -> Result<()> {
        let status = context.agent.readiness(&context.bank)?;
        let report = Report { status, language_model: context.agent.model_status() };
        context.show(&report, |screen, Report { status, language_model }| {
            let held = &status.holdings;
            let incidents = counted(held.incidents, "incident");
            let (open, unreviewed) = (held.open, held.unreviewed);
            screen.field("Memory", &format!("ready, in {}", status.database));
            screen.field(
                "Bank",
                &format!("{}: {incidents}, {open} open, {unreviewed} to review", status.bank),
            );
            screen.field("Embeddings", &embeddings(status));
            screen.field("Language model", &in_words(language_model));
        })
    }
}

fn embeddings(
    Readiness { embedder, preferred_embedder, embedder_ready, .. }: &Readiness,
) -> String {
    if embedder != preferred_embedder {
        format!("{embedder}; `precedent reindex` moves this bank to {preferred_embedder}")
    } else if *embedder_ready {
        format!("{embedder}, ready")
    } else {
        format!("{embedder}, downloads on first use")
    }
}

pub(super) fn in_words(model: &ModelStatus) -> String {
    match model {
        ModelStatus::NotConfigured => "none; everything works without one".to_owned(),
        ModelStatus::Ready { name, url } => format!("{name}, ready at {url}"),
        ModelStatus::Failing { name, problem, .. } => format!("{name}, not ready: {problem}"),
    }
}
