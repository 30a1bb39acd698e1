//! Reads the prose of a tracker or a status page, where the other facts have their own columns.

use jiff::Timestamp;
use precedent_core::Attempt;

use super::attempts::{self, Account, Line, Origin};
use super::facts::{category, cause};
use super::outline::{Outline, Section};
use super::page::Page;
use super::sections::Role;
use super::stamp::Calendar;

/// A longer note tells a story of its own, and is no entry in the sequence of updates.
const UPDATE_SENTENCES: usize = 4;

/// One note on an incident: a status update, a comment, a description.
#[derive(Debug, Clone, Copy)]
pub struct Update<'a> {
    pub at: Option<Timestamp>,
    pub text: &'a str,
}

/// What some prose says about why an incident happened and what was done about it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Findings {
    pub root_cause: Option<String>,
    pub category: Option<String>,
    /// In time order.
    pub attempts: Vec<Attempt>,
}

impl Findings {
    fn new(root_cause: Option<String>, attempts: Vec<Attempt>) -> Self {
        let category = root_cause.as_deref().and_then(category::category_of).map(str::to_owned);
        Self { root_cause, category, attempts }
    }
}

/// Reads free text, such as a ticket's description or its resolution notes.
pub fn read_notes(text: &str) -> Findings {
    let page = Page::parse(text);
    let outline = Outline::of_untitled(&page);
    let accounts = attempts::accounts_in(&outline, &Calendar::of(text));
    Findings::new(cause::of(&outline), attempts::told_in(&accounts))
}

/// Reads the updates of one incident, oldest first.
pub fn read_updates(updates: &[Update<'_>]) -> Findings {
    let pages: Vec<_> = updates.iter().map(|update| Page::parse(update.text)).collect();
    let outlines: Vec<_> = pages.iter().map(Outline::of_untitled).collect();
    let (mut log, mut stories) = (Vec::new(), Vec::new());
    for (entry, (update, outline)) in updates.iter().zip(&outlines).enumerate() {
        let sections = outline.sections.iter().filter(|section| section.role != Role::FollowUp);
        let sentences: Vec<_> = sections.flat_map(Section::sentences).collect();
        let is_log = sentences.len() <= UPDATE_SENTENCES;
        let first = if is_log { log.len() } else { 0 };
        let lines = (first..).zip(sentences);
        let lines = lines.map(|(number, sentence)| Line {
            sentence,
            number,
            entry,
            at: update.at,
            is_log,
            is_heading: false,
        });
        if is_log {
            log.extend(lines);
        } else {
            stories.push(Account::read(Origin::Tracker, Role::Summary, lines, &[]));
        }
    }
    let mut accounts = vec![Account::read(Origin::Tracker, Role::Timeline, log, &[])];
    accounts.extend(stories);
    let mut attempts = attempts::told_in(&accounts);
    if attempts.iter().all(|attempt| attempt.at.is_some()) {
        attempts.sort_by_key(|attempt| attempt.at);
    }
    Findings::new(cause::among(&outlines), attempts)
}
