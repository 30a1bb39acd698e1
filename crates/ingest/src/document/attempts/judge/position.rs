//! Judges a deed that has no news of its own, by where it stands among the others.

use jiff::SignedDuration;

use super::{Case, MOST_NEWS, Phase, first};
use crate::document::attempts::account::{Origin, Step, Told};
use crate::document::attempts::frame::Frame;
use crate::document::attempts::report::News;
use crate::document::attempts::ruling::{Reason, Ruling};
use crate::document::attempts::verbs::Kind;
use crate::document::sections::Role;

/// A section on the response gives its fix within so many sentences.
const OPENING_SENTENCES: usize = 3;
/// Deeds closer together than this are one effort: nobody waited to see whether the first worked.
const ONE_EFFORT: SignedDuration = SignedDuration::from_mins(5);
/// Nobody waits this long to try again after a fix that failed.
const LONG_PAUSE: SignedDuration = SignedDuration::from_hours(6);

impl<'a> Case<'_, 'a> {
    pub(super) fn by_position(&self) -> Option<Ruling<'a>> {
        let deed = self.deed;
        let is_passive = deed.mention.frame == Frame::Passive;
        let was_given_up = deed.is_tentative()
            && deed.kind() == Kind::Remedy
            && !is_passive
            && !deed.has_stated_purpose()
            && !self.later.is_empty();
        // Further down, a passive mostly retells how the failure unfolded.
        let is_backdrop = is_passive && self.role == Role::Response && !self.opens_section();
        let reason = match self.role {
            Role::Timeline => return self.by_place_in_timeline(),
            Role::Lessons | Role::Symptoms => None,
            Role::DeadEnds => deed.is_whole_clause().then_some(Reason::ListedAsFailure),
            _ if was_given_up || self.was_outlasted() => Some(Reason::Superseded),
            _ if deed.is_tentative() || is_backdrop => None,
            Role::Response => self.stands_out_in_response().then_some(Reason::ListedAsFix),
            _ => deed.is_told_as_the_fix().then_some(Reason::ListedAsFix),
        };
        reason.map(Ruling::unshown)
    }

    /// A narrative goes on from somebody's remedy to more trouble, and then to what worked.
    fn was_outlasted(&self) -> bool {
        let is_remedy = self.deed.mention.frame.is_personal() && self.deed.kind() == Kind::Remedy;
        let mut later_news = self.later.iter().flat_map(|step| first(&step.news, MOST_NEWS));
        is_remedy
            && !self.deed.has_stated_purpose()
            && self.more_trouble().is_some()
            && later_news.any(|told| told.news.is_good())
    }

    fn more_trouble(&self) -> Option<&Told<'a>> {
        self.news
            .iter()
            .find(|told| told.news == News::Trouble && told.line.number > self.step.line.number)
    }

    fn opens_section(&self) -> bool {
        self.step.line.number < OPENING_SENTENCES
    }

    fn stands_out_in_response(&self) -> bool {
        let deed = self.deed;
        let opens = self.opens_section() && deed.kind() != Kind::Vague;
        let closes = self.later.is_empty() && deed.is_plainly_a_fix();
        deed.kind() == Kind::Remedy || deed.names_a_fix() || opens || closes
    }

    fn by_place_in_timeline(&self) -> Option<Ruling<'a>> {
        let (deed, is_ongoing) = (self.deed, self.phase == Phase::Trouble);
        if !deed.is_plainly_a_fix() {
            return None;
        }
        let Some(next_step) = self.later.first() else {
            let is_deliberate = deed.mention.frame == Frame::Active || deed.acts_at_once();
            let is_fix =
                deed.names_a_fix() || is_ongoing && is_deliberate && deed.kind() != Kind::Vague;
            return (is_fix && self.origin == Origin::Postmortem)
                .then(|| Ruling::unshown(Reason::LastTried));
        };
        is_ongoing.then(|| self.by_what_came_after(next_step))?
    }

    /// With no news of its own, a deed is judged by how the steps after it fared.
    fn by_what_came_after(&self, next_step: &Step<'a>) -> Option<Ruling<'a>> {
        let deed = self.deed;
        let wait =
            self.step.line.at.zip(next_step.line.at).map(|(at, next)| next.duration_since(at));
        let is_next_entry = next_step.line.entry <= self.step.line.entry + 1;
        let is_one_effort = wait.map_or(is_next_entry, |wait| wait < ONE_EFFORT);
        let was_left = wait.is_some_and(|wait| wait > LONG_PAUSE);
        let mut later_news = self.later.iter().flat_map(|step| first(&step.news, MOST_NEWS));
        let next = later_news.find(|told| told.news.is_good() || told.news.is_bad());
        let is_soon = next.is_some_and(|told| self.is_soon(told));
        let is_better = next.is_some_and(|told| told.news.is_good());
        let more_trouble = self.more_trouble();

        let shares_failure =
            is_soon && !is_better && !was_left && (deed.acts_at_once() || is_one_effort);
        let was_outlasted = deed.acts_at_once() && (more_trouble.is_some() || deed.is_tentative());
        if shares_failure || was_outlasted {
            return Some(Ruling::shown_by(Reason::Superseded, more_trouble));
        }
        let shares_success = is_soon && is_one_effort;
        let kept_in_place =
            deed.mention.frame == Frame::Active && !deed.acts_at_once() && more_trouble.is_none();
        let is_part = is_better && deed.kind() == Kind::Remedy && !deed.is_tentative();
        if deed.names_a_fix() && more_trouble.is_none() && (is_better || next.is_none()) {
            return Some(Ruling::unshown(Reason::PartOfFix));
        }
        (is_part && (shares_success || kept_in_place))
            .then(|| Ruling::shown_by(Reason::PartOfFix, next.filter(|_| shares_success)))
    }
}
