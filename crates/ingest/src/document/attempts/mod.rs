//! Reads what was tried and how each try ended.
//!
//! Each section is an account: a sequence of deeds and of news about the system. A deed is judged
//! by what follows it in its own account, and then the tellings of one action are merged.

mod account;
mod context;
mod deed;
mod frame;
mod gauge;
mod grammar;
mod judge;
mod mention;
mod merge;
mod quote;
mod referent;
mod report;
mod ruling;
mod shorthand;
mod target;
mod verbs;
mod wording;

use std::cmp::Ordering;

use jiff::Timestamp;
use precedent_core::Attempt;

pub use account::{Account, Line, Origin};
pub use report::{tells_of_outcome, tells_of_trouble, tells_of_verdict};

use super::outline::{Outline, Section};
use super::sections::Role;
use super::stamp::{self, Calendar};
use merge::Ledger;

/// The sections that tell what responders did, the most exact first.
const TELLERS: [Role; 9] = [
    Role::Timeline,
    Role::Response,
    Role::Tries,
    Role::DeadEnds,
    Role::Other,
    Role::Summary,
    Role::Cause,
    Role::Symptoms,
    Role::Lessons,
];
const BACKDROP_SENTENCES: usize = 20;

pub fn accounts_in<'a>(outline: &'a Outline<'a>, calendar: &Calendar<'a>) -> Vec<Account<'a>> {
    let sections = TELLERS.into_iter().flat_map(|role| outline.sections_for(role));
    let backdrop: Vec<_> =
        outline.sentences(&[Role::Cause, Role::Summary]).take(BACKDROP_SENTENCES).collect();
    let read = |section: &'a Section<'a>| {
        Account::read(Origin::Postmortem, section.role, lines(section, calendar.clone()), &backdrop)
    };
    sections.map(read).collect()
}

/// The timeline gives the order, or else the section on the response. The others fill in.
pub fn told_in(accounts: &[Account<'_>]) -> Vec<Attempt> {
    let mut ledger = Ledger::default();
    let mut main_role = None;
    for account in accounts {
        let can_lead = account.role.is_in_order();
        for (deed, ruling) in judge::judge(account) {
            if can_lead && *main_role.get_or_insert(account.role) == account.role {
                ledger.add(deed, ruling);
            } else {
                ledger.add_retold(deed, ruling);
            }
        }
    }
    ledger.into_attempts()
}

/// When the timeline reports the recovery that lasted.
pub fn recovered_at(accounts: &[Account<'_>]) -> Option<Timestamp> {
    let timelines = accounts.iter().filter(|account| account.role == Role::Timeline);
    timelines.flat_map(Account::news).fold(None, |recovered_at, told| match told.news {
        news if news.is_recovery() => told.line.at,
        news if news.is_bad() => None,
        _ => recovered_at,
    })
}

fn lines<'a>(section: &'a Section<'a>, mut calendar: Calendar<'a>) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    let (mut entry, mut entry_at, mut is_timed) = (0, None, false);
    for block in &section.entries {
        if let Some(stamp) = block.stamp {
            (entry_at, is_timed) = (calendar.read(stamp), true);
        }
        entry += usize::from(block.stamp.is_some() || !is_timed);
        let is_list = block.is_item && section.role.lists_deeds();
        let is_log = section.role == Role::Timeline || is_list;
        let is_heading = block.is_heading;
        for sentence in &block.sentences {
            let own_time = || stamp::find(sentence.text()).find_map(|stamp| calendar.read(stamp));
            let at = entry_at.or_else(own_time);
            lines.push(Line { sentence, number: lines.len(), entry, at, is_log, is_heading });
        }
    }
    if section.role == Role::Timeline { oldest_first(lines) } else { lines }
}

/// Turns round a timeline that opens with its latest entry.
fn oldest_first(lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let times: Vec<_> = lines.iter().filter_map(|line| line.at).collect();
    let steps = |order| times.windows(2).filter(|pair| pair[0].cmp(&pair[1]) == order).count();
    if steps(Ordering::Greater) <= 2 * steps(Ordering::Less) + 1 {
        return lines;
    }
    let entries = lines.chunk_by(|a, b| a.entry == b.entry).rev().enumerate();
    let turned = entries.flat_map(|(entry, lines)| lines.iter().map(move |&line| (entry, line)));
    turned.enumerate().map(|(number, (entry, line))| Line { number, entry, ..line }).collect()
}
