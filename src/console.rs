//! The person at the terminal. Questions and running commentary go to standard error.

use std::io::{self, IsTerminal};

use precedent_agent::act::{Attendance, Event, Operator, Reply};

use crate::render::{self, Screen};

pub struct Console {
    attendance: Attendance,
    has_agreed: bool,
}

impl Console {
    pub fn new(attendance: Attendance) -> Self {
        Self { attendance, has_agreed: false }
    }

    /// A person who has said yes beforehand.
    pub fn agreeing() -> Self {
        Self { attendance: Attendance::Attended, has_agreed: true }
    }
}

impl Operator for Console {
    fn attendance(&self) -> Attendance {
        self.attendance
    }

    fn notice(&mut self, event: Event<'_>) {
        Screen::aside(|screen| render::event(screen, event));
    }

    /// Only a plain yes runs anything. The end of input hands over.
    fn confirm(&mut self) -> Reply {
        if self.has_agreed {
            return Reply::Run;
        }
        while let Ok(Some(reply)) = prompt("Run it? [y]es   [n]o, skip it   [q]uit") {
            match reply.to_lowercase().as_str() {
                "y" | "yes" => return Reply::Run,
                "n" | "no" => return Reply::Skip,
                "q" | "quit" => break,
                _ => {}
            }
        }
        Reply::Stop
    }
}

/// The next line of input, or `None` at its end.
pub fn prompt(question: &str) -> io::Result<Option<String>> {
    eprint!("{question}\n> ");
    let line = io::stdin().lines().next().transpose()?;
    if line.is_none() {
        eprintln!();
    }
    Ok(line.map(|line| line.trim().to_owned()))
}

/// Asks whoever is at the terminal. A script has agreed by giving the command.
pub fn agrees(question: &str) -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    Ok(prompt(&format!("{question} [y/N]"))?.is_some_and(|reply| reply.starts_with(['y', 'Y'])))
}
