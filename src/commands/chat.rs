//! `chat`, and forgetting a customer.

use std::io::{self, BufRead, IsTerminal, Read};

use anyhow::{Context as _, Result};
use precedent_core::MAX_TEXT_BYTES;
use precedent_core::memories::{Customer, Reach};
use precedent_core::phrase::counted;
use serde_json::json;

use crate::context::Context;
use crate::render::{self, Tone};

#[derive(clap::Args)]
pub struct Chat {
    /// Whose conversation it is
    #[arg(long, value_name = "ID")]
    customer: Customer,
}

impl Chat {
    pub fn run(self, context: &Context) -> Result<()> {
        if io::stdin().is_terminal() {
            render::note("Write a message and press Enter. Ctrl-D ends the chat.");
        }
        while let Some(message) = next_line()? {
            if !message.trim().is_empty() {
                let turn = context.agent.chat(&context.bank, &self.customer, &message)?;
                context.show(&turn, |screen, turn| screen.line(&turn.reply))?;
            }
        }
        Ok(())
    }
}

fn next_line() -> Result<Option<String>> {
    let (mut input, mut line) = (io::stdin().lock().take(MAX_TEXT_BYTES as u64), Vec::new());
    let length = input.read_until(b'\n', &mut line).context("cannot read standard input")?;
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}

pub(super) fn forget(context: &Context, customer: &Customer) -> Result<()> {
    let erased = context.agent.memories(&context.bank, &Reach::Bank).forget_customer(customer)?;
    context.show(&json!({ "forgotten": customer, "facts": erased }), |screen, _| {
        let said = match erased {
            0 => format!("No fact about {customer} was stored. Ids differ by letter case."),
            _ => format!("Forgot {customer}: {} erased.", counted(erased, "fact")),
        };
        screen.say(0, Tone::Plain, &said);
    })
}
