//! `replay`.

use anyhow::Result;
use precedent_agent::replay::{self, Knowledge};

use crate::context::Context;
use crate::progress;
use crate::render::{Screen, Tone, counted};

#[derive(clap::Args)]
pub struct Replay {
    /// Let memory know every other incident, not only the earlier ones
    #[arg(long)]
    leave_one_out: bool,
}

impl Replay {
    pub fn run(self, context: &Context) -> Result<()> {
        let knowledge =
            if self.leave_one_out { Knowledge::LeaveOneOut } else { Knowledge::Earlier };
        let bar = progress::counting("Replaying", 0);
        let replay = context.agent.replay(&context.bank, knowledge, |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        })?;
        drop(bar);
        context.show(&replay, draw)
    }
}

fn draw(screen: &mut Screen, replay: &replay::Replay) {
    let asked = counted(replay.abstained.total, "incident");
    let knowing = match replay.knowledge {
        Knowledge::Earlier => "only the earlier ones",
        Knowledge::LeaveOneOut => "all the others",
    };
    screen.say(0, Tone::Strong, &format!("Asked about {asked}, knowing {knowing}."));
    if replay.undated > 0 {
        let undated = counted(replay.undated, "undated incident");
        screen.say(0, Tone::Faint, &format!("Left out {undated}; --leave-one-out includes them."));
    }
    screen.field("Abstained", &replay.abstained.to_string());

    screen.heading(Tone::Strong, "CAUSE CATEGORY");
    screen.field("Right", &replay.cause_accuracy.to_string());
    screen.field("When named", &replay.cause_accuracy_when_named.to_string());
    screen.field("Baseline", &format!("{}, for the commonest category", replay.cause_baseline));

    screen.heading(Tone::Strong, "WARNINGS");
    screen.field("Shown", &replay.warnings.to_string());
    screen.field("Precision", &format!("{}, where it was then tried", replay.warning_precision));
    screen.field("Recall", &replay.warning_recall.to_string());
}
