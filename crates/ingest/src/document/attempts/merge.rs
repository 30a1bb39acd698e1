//! Makes one attempt of all the tellings of one action.

use precedent_core::{Attempt, Outcome, Reporter};

use super::account::Line;
use super::deed::Deed;
use super::quote;
use super::ruling::{Grounds, Reason, Ruling};
use super::verbs::Kind;

/// How alike two tellings must be: a timeline names a thing much the same way twice, while a
/// summary puts it in other words.
const SAME: f32 = 0.7;
const ALIKE: f32 = 0.5;
const RETOLD: f32 = 0.3;
/// How many of the latest attempts a telling is compared with, so that time stays linear.
const LOOK_BACK: usize = 64;
const MOST_RETELLINGS: usize = 3;

#[derive(Default)]
pub struct Ledger<'a> {
    tries: Vec<Try<'a>>,
    /// Whether the main account has given something that did good, and something that did not.
    has_success: bool,
    has_failure: bool,
}

struct Try<'a> {
    deed: Deed<'a>,
    ruling: Ruling<'a>,
    retellings: Vec<Line<'a>>,
}

impl<'a> Ledger<'a> {
    /// Adds a deed of the main account, which comes in time order.
    pub fn add(&mut self, deed: Deed<'a>, ruling: Ruling<'a>) {
        self.has_success |= ruling.outcome().is_good() && ruling.reason != Reason::LastTried;
        self.has_failure |= ruling.outcome().is_bad();
        let last = self.tries.len().checked_sub(1);
        let continued = last.filter(|&last| self.tries[last].goes_on_with(&deed));
        let repeated =
            self.likest(&deed, ALIKE).filter(|&it| self.tries[it].is_repeated_by(&deed, ruling));
        match continued.or(repeated).map(|index| &mut self.tries[index]) {
            Some(earlier) => {
                let is_newer = ruling.grounds() >= earlier.ruling.grounds();
                earlier.absorb(deed, is_newer.then_some(ruling));
            }
            None => self.tries.push(Try { deed, ruling, retellings: Vec::new() }),
        }
    }

    /// Adds a deed of a summary or a conclusion, which mostly tells again what is known.
    pub fn add_retold(&mut self, deed: Deed<'a>, ruling: Ruling<'a>) {
        let is_news = self.is_news(&deed, ruling);
        let is_stated_failure = ruling.grounds() == Grounds::Stated && ruling.outcome().is_bad();
        match self.retold_by(&deed, ruling).map(|index| &mut self.tries[index]) {
            Some(known) if known.is_retold_by(&deed, ruling) => {
                let is_surer = ruling.grounds() > known.ruling.grounds()
                    || known.is_open() && ruling.reason == Reason::ListedAsFix;
                known.absorb(deed, is_surer.then_some(ruling));
            }
            Some(_) if !is_stated_failure => {}
            _ if is_news => self.tries.push(Try { deed, ruling, retellings: Vec::new() }),
            _ => {}
        }
    }

    pub fn into_attempts(mut self) -> Vec<Attempt> {
        // A failure that only the summary tells of came before the fix that ended the incident.
        if let Some(fix) = self.tries.iter().rposition(|it| it.ruling.outcome() == Outcome::Worked)
        {
            self.tries[fix..]
                .sort_by_key(|it| !(it.ruling.outcome().is_bad() && it.deed.line.at.is_none()));
        }
        self.tries.iter().map(Try::to_attempt).collect()
    }

    /// A fix told in other words is likelier than a fix that the main account left out.
    fn is_news(&self, deed: &Deed<'_>, ruling: Ruling<'_>) -> bool {
        let is_plain =
            ruling.grounds() == Grounds::Stated && deed.is_plainly_a_fix() && !deed.is_vague();
        match ruling.outcome() {
            Outcome::Unknown => false,
            Outcome::Worked | Outcome::Helped => !self.has_success,
            Outcome::Failed | Outcome::Worsened => !self.has_failure || is_plain,
        }
    }

    /// Of several restarts, "the restart did not help" is said of the first.
    fn retold_by(&self, deed: &Deed<'_>, ruling: Ruling<'_>) -> Option<usize> {
        let last = self.likest(deed, RETOLD)?;
        if !deed.is_vague() || !ruling.outcome().is_bad() {
            return Some(last);
        }
        let likeness = |at: usize| self.tries[at].deed.likeness(deed);
        (last.saturating_sub(LOOK_BACK)..=last).find(|&at| likeness(at) >= likeness(last))
    }

    fn likest(&self, deed: &Deed<'_>, enough: f32) -> Option<usize> {
        let recent = self.tries.len().saturating_sub(LOOK_BACK)..self.tries.len();
        recent
            .map(|index| (index, self.tries[index].deed.likeness(deed)))
            .filter(|&(_, likeness)| likeness >= enough)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }
}

impl<'a> Try<'a> {
    /// No news has settled how it ended.
    fn is_open(&self) -> bool {
        self.ruling.grounds() <= Grounds::Position
    }

    /// A loose likeness is no reason to overturn what the main account shows.
    fn is_retold_by(&self, deed: &Deed<'_>, ruling: Ruling<'_>) -> bool {
        let is_sure = !deed.is_vague() && (self.deed.likeness(deed) >= SAME || self.is_open());
        is_sure || !self.ruling.contradicts(ruling)
    }

    /// What failed once and worked later is two attempts. A loose likeness will do only where
    /// neither the name nor the outcome of a try can be lost by it.
    fn is_repeated_by(&self, deed: &Deed<'_>, ruling: Ruling<'_>) -> bool {
        let both_worked = [self.ruling, ruling].iter().all(|it| it.outcome() == Outcome::Worked);
        let is_same_family = self.deed.mention.verb.family == deed.mention.verb.family;
        let is_same =
            self.deed.likeness(deed) >= SAME || is_same_family && (deed.is_vague() || both_worked);
        is_same && (self.is_open() || !self.ruling.contradicts(ruling))
    }

    /// "Rollback started" goes on with "rollback complete", and any change with "deployed it".
    fn goes_on_with(&self, next: &Deed<'_>) -> bool {
        let deed = &self.deed;
        let is_same_family = deed.mention.verb.family == next.mention.verb.family;
        let is_unnamed = is_same_family && (deed.is_vague() || next.is_vague());
        let is_other_fix = deed.kind() == Kind::Remedy && next.target().starts_with("a ");
        let is_shipped = next.kind() == Kind::Delivery
            && !is_other_fix
            && (next.is_vague() || deed.kind() != Kind::Remedy && deed.likeness(next) >= RETOLD);
        let is_unsettled = self.is_open() || deed.line.number == next.line.number;
        is_unsettled && (is_unnamed || is_shipped) || is_same_family && next.target().is_empty()
    }

    fn absorb(&mut self, mut deed: Deed<'a>, better_ruling: Option<Ruling<'a>>) {
        self.ruling = better_ruling.unwrap_or(self.ruling);
        if self.deed.is_vague() && !deed.is_vague() {
            deed.mention.by_command =
                deed.mention.by_command.or(self.deed.mention.by_command.take());
            deed.line.at = self.deed.line.at;
            std::mem::swap(&mut self.deed, &mut deed);
        }
        if self.retellings.len() < MOST_RETELLINGS {
            self.retellings.push(deed.line);
        }
    }

    fn to_attempt(&self) -> Attempt {
        let others = self.ruling.witness.iter().chain(&self.retellings).map(|line| line.sentence);
        Attempt {
            quote: Some(quote::of(&self.deed, others)),
            at: self.deed.line.at,
            reported_by: Reporter::Document,
            ..Attempt::new(self.deed.action(), self.ruling.outcome())
        }
    }
}
