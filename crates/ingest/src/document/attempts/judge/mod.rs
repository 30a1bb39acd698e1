//! Decides how each deed of an account ended, from the news after it and the steps that followed.

mod position;

use super::account::{Account, Origin, Step, Told};
use super::deed::Deed;
use super::frame::Frame;
use super::report::News;
use super::ruling::{Grounds, Reason, Ruling};
use super::verbs::Kind;
use crate::document::sections::Role;

/// How many later steps, and how much news, can bear on a deed.
const LATER_STEPS: usize = 12;
const MOST_NEWS: usize = 200;
/// News within so many entries of a deed is soon after it.
const SOON: usize = 3;
/// A recovery further off than this is owed to something that was not read.
const FURTHEST_RECOVERY: usize = 5;

/// Every deed that answered the trouble, in order. What led to the trouble is left out.
pub fn judge<'a>(account: &Account<'a>) -> Vec<(Deed<'a>, Ruling<'a>)> {
    let Account { role, origin, .. } = *account;
    let mut judged = Vec::new();
    let mut phase = account.opening.iter().fold(Phase::at_start_of(account), Phase::after);
    for (index, step) in account.steps.iter().enumerate() {
        let later = first(&account.steps[index + 1..], LATER_STEPS);
        let news = first(&step.news, MOST_NEWS);
        for deed in &step.deeds {
            let case = Case { role, origin, phase, deed, step, news, later };
            let ruling = case.rule().filter(|&ruling| case.is_credible(ruling));
            judged.extend(ruling.map(|ruling| (deed.clone(), ruling)));
        }
        phase = step.news.iter().fold(phase, Phase::after);
    }
    judged
}

fn first<T>(items: &[T], most: usize) -> &[T] {
    &items[..items.len().min(most)]
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    LeadUp,
    Trouble,
    Aftermath,
}

impl Phase {
    /// An account that never tells of the trouble's start begins after it.
    fn at_start_of(account: &Account<'_>) -> Self {
        let mut news = account.steps.iter().flat_map(|step| &step.news).map(|told| told.news);
        let first = news.find(|news| *news != News::Healthy);
        let tells_onset = first == Some(News::Trouble);
        if tells_onset && !account.role.is_response() { Self::LeadUp } else { Self::Trouble }
    }

    fn after(self, told: &Told<'_>) -> Self {
        match told.news {
            news if news.is_recovery() && self != Self::LeadUp => Self::Aftermath,
            news if news.is_trouble() => Self::Trouble,
            _ => self,
        }
    }
}

/// One deed, with all that bears on it.
struct Case<'c, 'a> {
    role: Role,
    origin: Origin,
    phase: Phase,
    deed: &'c Deed<'a>,
    step: &'c Step<'a>,
    news: &'c [Told<'a>],
    later: &'c [Step<'a>],
}

impl<'a> Case<'_, 'a> {
    fn rule(&self) -> Option<Ruling<'a>> {
        let stated = self.by_verdict();
        if stated.is_some() || self.phase == Phase::LeadUp {
            return stated;
        }
        let is_safe_guess =
            |it: &Ruling<'_>| !it.outcome().is_good() || !self.deed.has_reservation();
        self.by_next_news()
            .or_else(|| self.by_position().filter(is_safe_guess))
            .filter(|ruling| !ruling.outcome().is_good() || self.can_take_credit())
            .or_else(|| self.deed.is_plainly_a_fix().then(|| Ruling::unshown(Reason::NoSign)))
    }

    /// A tracker tells of much that mends nothing, so there a deed needs a verdict or a purpose.
    fn is_credible(&self, ruling: Ruling<'_>) -> bool {
        let deed = self.deed;
        let is_by_person = matches!(
            deed.mention.frame,
            Frame::Active | Frame::Terse | Frame::Gerund | Frame::Noun
        );
        let is_shown = match ruling.grounds() {
            Grounds::Stated => is_by_person && (deed.kind() != Kind::Vague || deed.is_tentative()),
            _ if self.role == Role::Timeline => {
                deed.kind() == Kind::Remedy && deed.mention.frame != Frame::Order
            }
            Grounds::Sequence => is_by_person && deed.kind() == Kind::Remedy,
            Grounds::Position | Grounds::None => false,
        };
        let is_named = !deed.is_vague() || deed.kind() == Kind::Remedy;
        self.origin == Origin::Postmortem || is_named && (is_shown || deed.has_stated_purpose())
    }

    /// What the document says outright, in the deed's own sentence or the next.
    fn by_verdict(&self) -> Option<Ruling<'a>> {
        let near = || self.news.iter().take_while(|told| self.is_near(told));
        let harm = near().find(|told| told.news == News::Worse);
        let verdict = harm.or_else(|| near().find(|told| told.news.is_verdict()));
        let is_denied = verdict.is_some_and(|told| told.news.is_bad());
        // What made things worse before they were bad is the cause, unless it can only be a remedy.
        let (is_fix, is_early) = (self.deed.is_plainly_a_fix(), self.phase == Phase::LeadUp);
        let is_remedy = self.deed.kind() == Kind::Remedy;
        let is_by_person = self.deed.mention.frame.is_personal();
        let reason = match verdict.map(|told| told.news) {
            _ if self.deed.mention.is_credited && !is_denied => Reason::SaidToWork,
            Some(News::Worse)
                if (is_fix || is_by_person)
                    && (!is_early || is_remedy)
                    && self.role != Role::Lessons =>
            {
                Reason::SaidToWorsen
            }
            Some(News::NoEffect) if is_fix || !is_early => Reason::SaidToFail,
            Some(News::Eased) => Reason::SaidToHelp,
            Some(News::Cured) => Reason::SaidToWork,
            _ => return None,
        };
        let did_not_last = reason == Reason::SaidToWork && self.has_relapse();
        Some(Ruling::shown_by(if did_not_last { Reason::SaidToHelp } else { reason }, verdict))
    }

    fn by_next_news(&self) -> Option<Ruling<'a>> {
        let told = self.news.iter().find(|told| self.is_telling(told))?;
        if !self.bears_on_deed(told) {
            return None;
        }
        let (reason, witness) = match (told.news, self.final_recovery()) {
            // Harm close by that was no verdict on the deed is how the incident itself unfolded.
            (News::Worse, _) if self.is_near(told) => return None,
            (News::Unaided, _) => (Reason::NoSign, told),
            (news, Some(recovery)) if news.is_bad() => (Reason::Recovered, recovery),
            (news, None) if news.is_bad() => (Reason::WentOn, told),
            _ if self.has_relapse() => (Reason::Relapsed, told),
            _ => (Reason::Recovered, told),
        };
        Some(Ruling::shown_by(reason, Some(witness)))
    }

    /// The further off the news, and the less the deed looks like a fix, the less it says.
    fn bears_on_deed(&self, told: &Told<'_>) -> bool {
        if told.line.number == self.step.line.number {
            return true;
        }
        let (is_fix, is_near) = (self.deed.is_plainly_a_fix(), self.is_near(told));
        let is_in_order = self.role.is_in_order() || is_near && is_fix;
        let is_over = self.phase == Phase::Aftermath;
        if told.news.is_bad() {
            // Long after a postmortem's last deed, bad news is its author looking back.
            let is_last = self.later.is_empty() && self.origin == Origin::Postmortem;
            let is_next_verdict = told.news == News::NoEffect
                && self.role == Role::Timeline
                && told.line.entry <= self.step.line.entry + 1;
            return is_in_order
                && is_fix
                && (is_near || is_next_verdict || self.is_soon(told) && !is_last)
                && !is_over
                && !self.is_still_taking_effect()
                && self.role != Role::Lessons;
        }
        let is_prompt = self.deed.acts_at_once() && is_near && !self.deed.is_tentative();
        let is_tidying = is_over && !self.deed.names_a_fix() && !is_prompt;
        let reach = match (is_fix, self.deed.kind()) {
            (false, _) => 1,
            (true, Kind::Vague) => SOON,
            (true, _) => FURTHEST_RECOVERY,
        };
        is_in_order && told.line.entry <= self.step.line.entry + reach && !is_tidying
    }

    /// Status updates go on saying "still failing" while the last fix is on its way.
    fn is_still_taking_effect(&self) -> bool {
        self.origin == Origin::Tracker
            && self.later.is_empty()
            && self.news.iter().any(|told| told.news.is_good())
    }

    /// A timeline records every keystroke, so of several done at once only one is the fix.
    fn can_take_credit(&self) -> bool {
        let deeds = &self.step.deeds;
        let foremost = deeds.iter().find(|deed| deed.kind() == Kind::Remedy).or(deeds.first());
        let is_narrative = !self.role.is_in_order();
        is_narrative && self.deed.kind() != Kind::Vague
            || foremost.is_some_and(|deed| std::ptr::eq(deed, self.deed))
    }

    fn is_near(&self, told: &Told<'_>) -> bool {
        told.line.number <= self.step.line.number + 1
    }

    fn is_soon(&self, told: &Told<'_>) -> bool {
        told.line.entry <= self.step.line.entry + SOON
    }

    /// That one part is up says nothing while the account goes on with more trouble.
    fn is_telling(&self, told: &Told<'_>) -> bool {
        if told.news != News::Healthy {
            return told.news != News::Trouble;
        }
        let mut since = self.news.iter().filter(|other| other.line.number >= told.line.number);
        self.phase == Phase::Trouble
            && self.is_soon(told)
            && !since.any(|other| other.news.is_trouble())
    }

    /// Trouble follows good news, or the very words that credit the deed.
    fn has_relapse(&self) -> bool {
        let takes_back_credit = |told: &Told<'_>| {
            let is_own = told.line.number == self.step.line.number;
            self.deed.mention.is_credited && is_own && told.news.is_bad()
        };
        let mut since =
            self.news.iter().skip_while(|it| !it.news.is_good() && !takes_back_credit(it));
        since.any(|told| matches!(told.news, News::Relapse | News::Persists))
    }

    /// The last deed of all may take a while, with bad news in the meantime.
    fn final_recovery(&self) -> Option<&Told<'a>> {
        let mut soon = self.news.iter().take_while(|told| self.is_soon(told));
        let recovery = soon.find(|told| matches!(told.news, News::Recovered | News::Healthy));
        recovery.filter(|_| self.later.is_empty() && self.role == Role::Timeline)
    }
}
