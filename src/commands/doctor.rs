//! `doctor`.

use std::process::ExitCode;

use anyhow::Result;
use precedent_agent::doctor::Checkup;
use precedent_agent::model::ModelStatus;
use serde_json::json;

use super::status::in_words;
use crate::context::{Context, show};
use crate::playbook::PlaybookFlag;
use crate::render::Tone;
use crate::settings::{Flags, Settings};

#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    playbook: PlaybookFlag,
}

impl Doctor {
    pub fn run(self, flags: Flags) -> Result<ExitCode> {
        let json = flags.json;
        let checks = self.examine(flags);
        let ok = checks.iter().all(|check| check.ok);
        show(json, &json!({ "ok": ok, "checks": checks }), |screen, _| {
            for Checkup { part, ok, detail } in &checks {
                let (tone, mark) = if *ok { (Tone::Good, "ok") } else { (Tone::Danger, "FAILED") };
                screen.say(0, tone, &format!("{part}: {mark}"));
                screen.say(2, Tone::Plain, detail);
            }
        })?;
        Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn examine(&self, flags: Flags) -> Vec<Checkup> {
        let settings = match Settings::load(flags) {
            Ok(settings) => settings,
            Err(error) => return vec![Checkup::new("configuration", Err(error))],
        };
        let model_settings = settings.llm.model().map(drop);
        let context = match Context::new(settings, false) {
            Ok(context) => context,
            Err(error) => return vec![Checkup::new("start-up", Err(error))],
        };
        let configuration = || -> Result<String> {
            model_settings?;
            context.hooks.resolve(&context.bank)?;
            self.playbook.load(&context)?;
            Ok(context.config_dir.display().to_string())
        };
        let mut checks = vec![Checkup::new("configuration", configuration())];
        checks.extend(context.agent.examine());
        let model = context.agent.model_status();
        let ok = !matches!(model, ModelStatus::Failing { .. });
        checks.push(Checkup { part: "language model", ok, detail: in_words(&model) });
        checks
    }
}
