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
/// Deeds closer together than this are one effort, and fail together.
const ONE_EFFORT: SignedDuration = SignedDuration::from_mins(5);
/// Nobody waits this long to try again after a fix that failed.
const LONG_PAUSE: SignedDuration = SignedDuration::from_hours(6);

impl<'a> Case<'_, 'a> {
    pub(super) fn by_position(&self) -> Option<Ruling<'a>> {
        let deed = self.deed;
        let is_passive = deed.mention.frame == Frame::Passive;
        let was_given_up = deed.is_tentative()
            && (deed.mention.frame.is_personal() || deed.kind() == Kind::Remedy && !is_passive)
            && !deed.has_stated_purpose()
            && !self.later.is_empty();
        // Further down, a passive mostly retells how the failure unfolded.
        let is_backdrop = is_passive && self.role == Role::Response && !self.opens_section();
        let reason = match self.role {
            _ if deed.was_thwarted() => Some(Reason::Superseded),
            Role::Timeline => return self.by_place_in_timeline(),
            Role::Lessons | Role::Symptoms => None,
            Role::DeadEnds => deed.is_whole_clause().then_some(Reason::ListedAsFailure),
            Role::Tries if self.later.last().is_some_and(|last| !last.fell_short()) => {
                deed.is_plainly_a_fix().then_some(Reason::Superseded)
            }
            _ if was_given_up || self.was_outlasted() => Some(Reason::Superseded),
            _ if deed.is_tentative() || is_backdrop || self.is_beside_the_fix() => None,
            Role::Tries => None,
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
            && self.later_trouble().is_some()
            && later_news.any(|told| told.news.is_good())
    }

    /// The trouble was over before it, or went on until a later deed.
    fn is_beside_the_fix(&self) -> bool {
        let is_next = |next: &&Step<'_>| next.line.number == self.step.line.number + 1;
        let next = self.later.first().filter(is_next);
        let is_passed_by = next.is_some_and(|it| it.deeds.iter().any(|it| it.mention.is_credited));
        let is_interrupted =
            next.is_none() && !self.role.is_response() || self.later_trouble().is_some();
        let went_on = is_interrupted && self.later.iter().any(Step::could_be_the_fix);
        let is_late = self.phase == Phase::Aftermath || self.deed.is_told_as_a_sequel();
        let is_tidying = is_late && !self.deed.names_a_fix();
        !self.deed.has_stated_purpose() && (is_passed_by || went_on || is_tidying)
    }

    /// The first trouble after the deed's own sentence and before the next deed.
    fn later_trouble(&self) -> Option<&Told<'a>> {
        let mut since = self.news.iter().filter(|told| told.line.number > self.step.line.number);
        since.find(|told| told.news == News::Trouble)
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
        if !self.deed.is_plainly_a_fix() {
            return None;
        }
        match self.later.iter().find(|step| !step.stands_down()) {
            Some(next_step) if self.phase == Phase::Trouble => self.by_what_came_after(next_step),
            Some(_) => None,
            None => self.is_last_fix().then(|| Ruling::unshown(Reason::LastTried)),
        }
    }

    /// Nothing follows the deed but the taking back of stopgaps, which shows that all was well.
    fn is_last_fix(&self) -> bool {
        let deed = self.deed;
        let is_deliberate = deed.mention.frame == Frame::Active || deed.acts_at_once();
        let ends_trouble = self.phase == Phase::Trouble
            && deed.kind() != Kind::Vague
            && (is_deliberate || !self.later.is_empty());
        let soon = self.news.iter().take_while(|told| self.is_soon(told));
        let last_word = soon.filter(|told| told.news.is_outcome()).last();
        self.origin == Origin::Postmortem
            && last_word.is_none_or(|told| told.news.is_good())
            && !self.step.stands_down()
            && (deed.names_a_fix() || ends_trouble)
    }

    /// That another fix merely followed a deed says nothing: as often as not, both were needed.
    fn by_what_came_after(&self, next_step: &Step<'a>) -> Option<Ruling<'a>> {
        let deed = self.deed;
        let is_guess = deed.kind() == Kind::Remedy
            && deed.is_tentative()
            && deed.mention.frame != Frame::Passive;
        let sign = self.sign_of_failure(next_step);
        if is_guess || sign.is_some() {
            return Some(Ruling::shown_by(Reason::Superseded, sign));
        }
        let mut later_news = self.later.iter().flat_map(|step| first(&step.news, MOST_NEWS));
        let next = later_news.find(|told| told.news.is_outcome());
        let has_held =
            self.later_trouble().is_none() && next.is_none_or(|told| told.news.is_good());
        (deed.names_a_fix() && has_held).then(|| Ruling::unshown(Reason::PartOfFix))
    }

    /// The trouble outlasted the deed, or the one made along with it.
    fn sign_of_failure<'s>(&'s self, next_step: &'s Step<'a>) -> Option<&'s Told<'a>> {
        let (deed, line) = (self.deed, self.step.line);
        let wait = line.at.zip(next_step.line.at).map(|(at, next)| next.duration_since(at));
        if deed.kind() == Kind::Vague || wait.is_some_and(|wait| wait > LONG_PAUSE) {
            return None;
        }
        let is_by_person = deed.mention.frame.is_personal();
        if next_step.line.entry <= line.entry + 1 {
            let is_one_effort = is_by_person && wait.is_none_or(|wait| wait < ONE_EFFORT);
            let next = next_step.news.iter().find(|told| told.news.is_outcome());
            return next.filter(|told| is_one_effort && told.news.is_bad() && self.is_soon(told));
        }
        let should_have_shown = deed.acts_at_once() && is_by_person;
        self.later_trouble().filter(|_| should_have_shown)
    }
}
