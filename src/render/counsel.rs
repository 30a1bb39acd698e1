//! A language model's words, below the evidence and never in place of it.

use precedent_agent::model::{Unaided, UnaidedStep};
use precedent_core::counsel::{Claim, Counsel};

use super::{Screen, Tone};

pub fn counsel(screen: &mut Screen, counsel: &Counsel) {
    if !counsel.claims.is_empty() || !counsel.suggestions.is_empty() {
        screen.heading(Tone::Strong, &counsel.heading());
    } else if counsel.caveats().next().is_some() {
        screen.gap();
    }
    for Claim { topic, text, cites, check_first, .. } in &counsel.claims {
        let cited =
            if cites.is_empty() { String::new() } else { format!(" [{}]", cites.join(", ")) };
        screen.say(2, Tone::Plain, &format!("{}: {text}{cited}", topic.in_words()));
        for action in check_first {
            screen.say(4, Tone::Caution, &format!("Check first. {}", action.reason()));
        }
    }
    for suggestion in &counsel.suggestions {
        screen.say(2, Tone::Plain, &format!("An idea: {}", suggestion.action()));
        screen.say(4, Tone::Faint, suggestion.reason());
    }
    counsel.caveats().for_each(|caveat| screen.say(2, Tone::Faint, &caveat));
}

pub fn unaided(screen: &mut Screen, Unaided { model, cause, steps }: &Unaided) {
    screen.say(0, Tone::Strong, &format!("Without memory, {model} says this. It is a guess."));
    screen.say(2, Tone::Plain, cause);
    screen.gap();
    for (number, UnaidedStep { action, warning }) in (1..).zip(steps) {
        screen.say(2, Tone::Plain, &format!("{number}. {action}"));
        if let Some(warning) = warning {
            screen.say(5, Tone::Danger, &format!("Memory says DO NOT. {}", warning.reason()));
        }
    }
}
