//! `replay`.

use anyhow::Result;
use precedent_agent::model::{Comparison, Marks};
use precedent_agent::replay::{self, Knowledge};

use crate::context::Context;
use crate::progress;
use crate::render::{Screen, Tone, counted};

#[derive(clap::Args)]
pub struct Replay {
    /// Let memory know every other incident, not only the earlier ones
    #[arg(long)]
    leave_one_out: bool,

    /// Ask the language model about each incident without memory, then with it, and compare
    #[arg(long)]
    no_memory: bool,

    /// How many of the newest incidents to ask the model about, at two requests each
    #[arg(long, value_name = "N", default_value_t = 50, requires = "no_memory")]
    latest: usize,
}

impl Replay {
    pub fn run(self, context: &Context) -> Result<()> {
        let knowledge =
            if self.leave_one_out { Knowledge::LeaveOneOut } else { Knowledge::Earlier };
        let advance = progress::following("Replaying");
        let Context { agent, bank, .. } = context;
        if self.no_memory {
            context.show(&agent.compare(bank, knowledge, self.latest, advance)?, draw_comparison)
        } else {
            context.show(&agent.replay(bank, knowledge, advance)?, draw)
        }
    }
}

fn draw_comparison(screen: &mut Screen, comparison: &Comparison) {
    let Comparison { model, answered, without_memory, with_memory } = comparison;
    let asked = counted(answered.total, "incident");
    screen.say(0, Tone::Strong, &format!("Asked {model} about {asked}, twice each."));
    screen.field("Valid replies", &answered.to_string());
    for (title, marks) in [("WITHOUT MEMORY", without_memory), ("WITH MEMORY", with_memory)] {
        let Marks { cause_accuracy, proposed_the_fix, proposed_a_failure } = marks;
        screen.heading(Tone::Strong, title);
        screen.field("Right cause", &cause_accuracy.to_string());
        screen.field("Named the fix", &proposed_the_fix.to_string());
        screen.field("Named a failure", &proposed_a_failure.to_string());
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
