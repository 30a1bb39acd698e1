//! Makes one attempt of all the tellings of one action.

use precedent_core::attempt::MAX_QUOTE_WORDS;
use precedent_core::{Attempt, Outcome, Reporter};

use super::account::Line;
use super::deed::Deed;
use super::judge::{Grounds, Judged, Ruling};
use super::verbs::Kind;

const SAME_ACTION: f32 = 0.5;
/// How many of the latest attempts a telling is compared with, so that time stays linear.
const LOOK_BACK: usize = 64;
const MOST_LINES: usize = 4;

#[derive(Default)]
pub struct Ledger<'a> {
    entries: Vec<Merged<'a>>,
}

struct Merged<'a> {
    deed: Deed<'a>,
    ruling: Ruling<'a>,
    retellings: Vec<Line<'a>>,
}

impl<'a> Ledger<'a> {
    /// Adds a deed of the main account, which comes in time order.
    pub fn add(&mut self, judged: Judged<'a>) {
        let delivers = judged.deed.kind() == Kind::Delivery && judged.deed.is_vague();
        let last = self
            .entries
            .len()
            .checked_sub(1)
            .filter(|&last| delivers && self.entries[last].ruling.grounds == Grounds::Position);
        let same = self.likest(&judged.deed).filter(|&index| {
            let earlier = self.entries[index].ruling;
            earlier.grounds == Grounds::Position
                || !contradict(earlier.outcome, judged.ruling.outcome)
        });
        match last.or(same) {
            Some(index) => self.entries[index].absorb(judged, true),
            None => self.push(judged),
        }
    }

    /// Adds a deed of a summary or a conclusion, which mostly tells again what is known.
    pub fn add_retold(&mut self, judged: Judged<'a>) {
        let Ruling { outcome, grounds, .. } = judged.ruling;
        let has_fix =
            self.entries.iter().rev().take(LOOK_BACK).any(|entry| entry.ruling.outcome.is_good());
        match self.likest(&judged.deed) {
            Some(index) => self.entries[index].absorb(judged, false),
            None if outcome == Outcome::Unknown => {}
            None if judged.deed.is_vague() && has_fix => {}
            None if grounds == Grounds::Stated || !has_fix => self.push(judged),
            None => {}
        }
    }

    pub fn into_attempts(self) -> Vec<Attempt> {
        self.entries.iter().map(Merged::to_attempt).collect()
    }

    fn push(&mut self, Judged { deed, ruling }: Judged<'a>) {
        self.entries.push(Merged { deed, ruling, retellings: Vec::new() });
    }

    fn likest(&self, deed: &Deed<'_>) -> Option<usize> {
        let recent = self.entries.len().saturating_sub(LOOK_BACK)..self.entries.len();
        recent
            .map(|index| (index, self.entries[index].deed.likeness(deed)))
            .filter(|&(_, likeness)| likeness >= SAME_ACTION)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }
}

fn contradict(a: Outcome, b: Outcome) -> bool {
    a.is_good() && b.is_bad() || a.is_bad() && b.is_good()
}

impl<'a> Merged<'a> {
    fn absorb(&mut self, Judged { deed, ruling }: Judged<'a>, is_later: bool) {
        let is_known = ruling.outcome != Outcome::Unknown;
        let is_better = ruling.grounds > self.ruling.grounds
            || is_later && ruling.grounds == self.ruling.grounds
            || self.ruling.outcome == Outcome::Unknown;
        if is_known && is_better {
            self.ruling = ruling;
        }
        if self.retellings.len() < MOST_LINES {
            self.retellings.push(deed.line);
        }
        if self.deed.is_vague() && !deed.is_vague() {
            self.deed = Deed { line: self.deed.line, ..deed };
        }
    }

    fn to_attempt(&self) -> Attempt {
        Attempt {
            quote: Some(self.quote()),
            at: self.deed.line.at,
            reported_by: Reporter::Document,
            ..Attempt::new(self.deed.action(), self.ruling.outcome)
        }
    }

    fn quote(&self) -> String {
        let mut pieces: Vec<&str> = Vec::new();
        let mut room = MAX_QUOTE_WORDS;
        for line in [self.deed.line].iter().chain(&self.ruling.witness).chain(&self.retellings) {
            let text = line.sentence.text();
            let words =
                text.split(|mark: char| !mark.is_alphanumeric()).filter(|w| !w.is_empty()).count()
                    + 1;
            if !pieces.contains(&text) && (words <= room || pieces.is_empty()) {
                pieces.push(text);
                room = room.saturating_sub(words);
            }
        }
        pieces.join(" … ")
    }
}
