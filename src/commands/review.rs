//! `review`: walks through unconfirmed attempts beside their quotes.

use std::io;

use anyhow::Result;
use precedent_agent::correct;
use precedent_agent::history::Selection;
use precedent_core::{Attempt, Incident, Outcome};
use serde_json::json;

use crate::console::prompt;
use crate::context::Context;
use crate::render::{self, Screen, Tone, counted};

const CHOICES: &str = "[y]es, that is right   [n]o, not an attempt   [a]ction is misworded   \
                       [s]kip   [q]uit\nor the real outcome: worked, helped, failed, worsened, unknown";

#[derive(clap::Args)]
pub struct Review {
    /// Only this incident. With --json, the attempts are listed and nothing is asked
    id: Option<String>,
}

enum Answer {
    Confirm(correct::Review),
    Dismiss,
    Skip,
    Quit,
}

impl Review {
    pub fn run(self, context: &Context) -> Result<()> {
        let Context { agent, bank, author, .. } = context;
        let incidents = self.incidents(context)?;
        let waiting: Vec<_> = incidents
            .iter()
            .flat_map(|incident| incident.attempts.iter().map(move |attempt| (incident, attempt)))
            .filter(|(_, attempt)| !attempt.is_confirmed())
            .collect();
        let mut reviewed = 0;
        for (place, (incident, attempt)) in (1..).zip(&waiting).filter(|_| !context.json) {
            present(incident, attempt, &format!("{place}/{}", waiting.len()))?;
            match ask()? {
                Answer::Confirm(review) => {
                    agent.review(bank, author, &incident.id, &attempt.id, &review)?
                }
                Answer::Dismiss => agent.dismiss(bank, author, &incident.id, &attempt.id)?,
                Answer::Skip => continue,
                Answer::Quit => break,
            };
            reviewed += 1;
        }
        let listed = waiting.iter().map(|(of, it)| json!({ "incident": of.id, "attempt": it }));
        context.show(&json!({ "unreviewed": listed.collect::<Vec<_>>() }), |screen, _| {
            let (done, left) = (counted(reviewed, "attempt"), waiting.len() - reviewed);
            screen.say(0, Tone::Strong, &format!("Reviewed {done}; {left} left."));
        })
    }

    fn incidents(&self, Context { agent, bank, .. }: &Context) -> Result<Vec<Incident>> {
        if let Some(id) = &self.id {
            return Ok(vec![agent.incident(bank, id)?]);
        }
        let selection = Selection { unreviewed: true, ..Selection::default() };
        Ok(agent.list(bank, &selection, 0, usize::MAX)?.incidents)
    }
}

fn present(incident: &Incident, attempt: &Attempt, place: &str) -> io::Result<()> {
    let mut screen = Screen::new();
    screen.gap();
    screen.say(0, Tone::Strong, &format!("{place}  {}  {}", incident.id, incident.headline()));
    render::attempt(&mut screen, attempt);
    screen.print()
}

/// The end of input counts as quitting.
fn ask() -> io::Result<Answer> {
    loop {
        let Some(reply) = prompt(CHOICES)? else { return Ok(Answer::Quit) };
        let outcome = reply.parse::<Outcome>().ok();
        return Ok(match reply.to_lowercase().as_str() {
            "y" | "yes" => Answer::Confirm(correct::Review::default()),
            "n" | "no" => Answer::Dismiss,
            "" | "s" | "skip" => Answer::Skip,
            "q" | "quit" => Answer::Quit,
            "a" | "action" => match prompt("What was done?")?.filter(|text| !text.is_empty()) {
                None => continue,
                action => Answer::Confirm(correct::Review { action, outcome: None }),
            },
            _ if outcome.is_some() => Answer::Confirm(correct::Review { action: None, outcome }),
            _ => continue,
        });
    }
}
