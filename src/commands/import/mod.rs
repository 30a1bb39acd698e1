//! `import`.

mod with_model;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use precedent_agent::files::{Haul, MAX_FILE_BYTES, Options, pdf};
use precedent_agent::import::ImportReport;
use precedent_agent::model::{ReadingPlan, ReadingReport};
use precedent_ingest::Mapping;
use precedent_ingest::date::DateOrder;
use serde::Serialize;

use crate::arguments::read_stdin;
use crate::console::agrees;
use crate::context::{Context, show};
use crate::progress;
use crate::render::{self, Tone, counted};

#[derive(clap::Args)]
pub struct Import {
    /// Files and folders; - reads standard input
    #[arg(value_name = "PATH", required_unless_present = "starter")]
    paths: Vec<PathBuf>,

    /// Load the built-in, model-written pack of public outages, marked as borrowed
    #[arg(long)]
    starter: bool,

    /// Show what would be read, and store nothing
    #[arg(long)]
    dry_run: bool,

    /// Have the language model read documents too; the expected cost is shown first
    #[arg(long)]
    with_model: bool,

    /// Do not ask before sending documents to the model
    #[arg(long, short, requires = "with_model")]
    yes: bool,

    /// Take a field from this column of an export, such as symptoms=Details
    #[arg(long, value_name = "FIELD=COLUMN")]
    map: Vec<Mapping>,

    /// Read 03/04/2026 as day first (dmy) or month first (mdy)
    #[arg(long, value_name = "dmy|mdy")]
    date_order: Option<DateOrder>,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    stored: ImportReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<ReadingReport>,
}

impl Import {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let haul = self.read()?;
        haul.skipped.iter().for_each(|notice| render::note(&format!("skipped {notice}")));
        haul.undated.iter().for_each(|notice| render::note(&format!("undated {notice}")));
        haul.problems.iter().for_each(|notice| render::complain(&notice.to_string()));
        let code = if haul.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
        let plan = self.with_model.then(|| context.agent.plan_reading(&context.bank, &haul));
        let plan = plan.transpose()?.inspect(with_model::announce);
        if self.dry_run {
            preview(context, &haul)?;
        } else {
            self.store_and_read(context, haul, plan)?;
        }
        Ok(code)
    }

    /// The built-in reading is stored first, so that whatever befalls the model loses nothing.
    fn store_and_read(
        &self,
        context: &Context,
        haul: Haul,
        plan: Option<ReadingPlan>,
    ) -> Result<()> {
        let own = haul.incidents.iter().filter(|incident| !incident.borrowed);
        let has_unconfirmed = own.flat_map(|it| &it.attempts).any(|it| !it.is_confirmed());
        let stored = store(context, haul)?;
        let kept = context.agent.with_kept_causes(&context.bank, &stored)?;
        let model = match plan {
            Some(plan) if self.yes || plan.documents == 0 || agrees("Send them?")? => {
                Some(with_model::run(context, plan)?)
            }
            _ => None,
        };
        context.show(&Report { stored, model }, |screen, Report { stored, model }| {
            render::import_report(screen, stored, &kept);
            model.iter().for_each(|report| with_model::draw(screen, report));
            if self.starter {
                let label =
                    "The starter pack is model-written: read a source before you act on it.";
                screen.say(0, Tone::Faint, label);
            }
            if has_unconfirmed && stored.added > 0 {
                screen.say(0, Tone::Faint, "To confirm or correct what was read: precedent review");
            }
        })
    }

    fn read(&self) -> Result<Haul> {
        let options = Options { map: self.map.clone(), date_order: self.date_order };
        let (piped, named): (Vec<_>, Vec<_>) =
            self.paths.iter().cloned().partition(|path| path.as_os_str() == "-");
        let mut haul = Haul::from_paths(&named, &options);
        if !piped.is_empty() {
            let bytes = read_stdin(MAX_FILE_BYTES)?;
            ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "standard input is over 1 GB; split it");
            haul = haul.join(Haul::from_bytes("stdin", &bytes, &options));
        }
        Ok(if self.starter { haul.join(Haul::starter_pack()) } else { haul })
    }
}

pub(super) fn store(context: &Context, haul: Haul) -> Result<ImportReport> {
    let Context { agent, bank, author, .. } = context;
    let bar = progress::counting("Importing", haul.incidents.len());
    Ok(agent.import(bank, author, haul, |done| bar.set_position(done as u64))?)
}

/// What runs in the process that an import or a server starts for each PDF.
pub(super) fn read_pdf(source: &str, date_order: Option<DateOrder>) -> Result<()> {
    let haul = pdf::read_within_limits(source, read_stdin(MAX_FILE_BYTES)?, date_order);
    show(true, &haul, |_, _| ())
}

fn preview(context: &Context, haul: &Haul) -> Result<()> {
    context.show(haul, |screen, Haul { incidents, .. }| {
        for incident in incidents {
            render::incident(screen, incident);
            screen.gap();
        }
        let read = counted(incidents.len(), "incident");
        screen.say(0, Tone::Strong, &format!("Read {read}. Nothing was stored."));
    })
}
