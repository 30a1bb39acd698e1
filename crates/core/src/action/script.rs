//! A text that is known to be for a shell.

use super::{Action, MAX_ACTION_BYTES, MAX_STEPS, Vocabulary, command, start_of};

#[derive(Debug, Clone)]
pub struct Script {
    pub action: Action,
    /// False if it has more text or more steps than are read.
    pub is_whole: bool,
}

impl Vocabulary {
    /// Never reads it as prose, in which a program called `check` would pass for a harmless verb.
    pub fn parse_script(&self, text: &str) -> Script {
        let head = start_of(text, MAX_ACTION_BYTES);
        let mut reading = command::read_script(self, head);
        let is_whole = head.len() == text.len() && reading.steps.len() < MAX_STEPS;
        reading.read_only &= is_whole;
        Script { action: Action::new(self, head, reading), is_whole }
    }
}
