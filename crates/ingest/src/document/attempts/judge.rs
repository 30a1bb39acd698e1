//! Decides how each step of an account ended, from the news after it and the steps that followed.

use precedent_core::Outcome;

use super::super::sections::Role;
use super::account::{Account, Line, Step, Told};
use super::deed::Deed;
use super::report::News;
use super::verbs::Kind;

/// Why an outcome is believed, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grounds {
    /// Only where the deed stands: under "Resolution", or before another fix.
    Position,
    /// The next news of the system.
    Sequence,
    /// The document says so.
    Stated,
}

#[derive(Debug, Clone)]
pub struct Judged<'a> {
    pub deed: Deed<'a>,
    pub ruling: Ruling<'a>,
}

#[derive(Debug, Clone, Copy)]
pub struct Ruling<'a> {
    pub outcome: Outcome,
    pub grounds: Grounds,
    /// The sentence that shows the outcome.
    pub witness: Option<Line<'a>>,
}

pub fn judge<'a>(account: &Account<'a>) -> Vec<Judged<'a>> {
    let mut judged = Vec::new();
    let mut state = account.opening.iter().fold(State::Calm, State::after);
    let has_onset = account.steps.iter().flat_map(|s| &s.news).any(|t| t.news == News::Trouble);
    for (index, step) in account.steps.iter().enumerate() {
        let later = &account.steps[index + 1..account.steps.len().min(index + 12)];
        for deed in &step.deeds {
            let ruling = rule(account.role, state, has_onset, deed, step, later);
            judged.extend(ruling.map(|ruling| Judged { deed: deed.clone(), ruling }));
        }
        state = step.news.iter().fold(state, State::after);
    }
    judged
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Calm,
    Broken,
    Mended,
}

impl State {
    fn after(self, told: &Told<'_>) -> Self {
        match told.news {
            News::Cured | News::Recovered | News::Unaided if self != Self::Calm => Self::Mended,
            news if news.is_bad() || news == News::Trouble => Self::Broken,
            _ => self,
        }
    }
}

fn rule<'a>(
    role: Role,
    state: State,
    has_onset: bool,
    deed: &Deed<'a>,
    step: &Step<'a>,
    later: &[Step<'a>],
) -> Option<Ruling<'a>> {
    let r = |outcome, grounds, witness: Option<&Told<'a>>| {
        Some(Ruling { outcome, grounds, witness: witness.map(|t| t.line) })
    };
    let decisive = |t: &&Told<'a>| t.news.is_good() || t.news.is_bad() || t.news == News::Unaided;
    let first = step.news.iter().find(decisive);
    let near = first.is_some_and(|t| t.line.number <= step.line.number + 1);
    let is_remedy = deed.kind() == Kind::Remedy;
    if deed.mention.is_credited && !first.is_some_and(|t| near && t.news.is_bad()) {
        return r(Outcome::Worked, Grounds::Stated, None);
    }
    if state == State::Calm
        && role != Role::Response
        && has_onset
        && !(near
            && first.is_some_and(|t| {
                matches!(t.news, News::NoEffect | News::Cured | News::Eased)
                    || is_remedy && t.news != News::Worse
            }))
    {
        return None;
    }
    if let Some(told) = first {
        let grounds = if near { Grounds::Stated } else { Grounds::Sequence };
        if !near && !matches!(role, Role::Timeline | Role::Response) {
            return None;
        }
        let relapsed = step
            .news
            .iter()
            .skip_while(|t| !t.news.is_good())
            .any(|t| matches!(t.news, News::Relapse | News::Persists));
        return match told.news {
            News::Worse => r(Outcome::Worsened, grounds, first),
            News::Unaided => r(Outcome::Unknown, grounds, first),
            News::NoEffect => r(Outcome::Failed, grounds, first),
            News::Persists => r(Outcome::Failed, grounds, first),
            News::Relapse => r(Outcome::Failed, grounds, first),
            News::Eased => r(Outcome::Helped, grounds, first),
            _ if relapsed => r(Outcome::Helped, grounds, first),
            News::Cured => r(Outcome::Worked, grounds, first),
            _ => r(Outcome::Worked, grounds, first),
        };
    }
    if role == Role::Response {
        return r(Outcome::Worked, Grounds::Position, None);
    }
    if role != Role::Timeline {
        return r(Outcome::Unknown, Grounds::Position, None);
    }
    if state == State::Mended {
        return r(Outcome::Unknown, Grounds::Position, None);
    }
    let next = later.iter().flat_map(|s| &s.news).find(decisive);
    let trouble =
        step.news.iter().find(|t| t.news == News::Trouble && t.line.number > step.line.number);
    let searching =
        step.news.iter().find(|t| t.news == News::Searching && t.line.number > step.line.number);
    match next {
        _ if later.is_empty() => r(Outcome::Unknown, Grounds::Position, None),
        Some(t) if t.news.is_bad() => r(Outcome::Failed, Grounds::Position, next),
        _ if trouble.is_some() => r(Outcome::Failed, Grounds::Position, trouble),
        _ if searching.is_some() => r(Outcome::Failed, Grounds::Position, searching),
        Some(t) if t.line.entry <= step.line.entry + 2 => {
            r(Outcome::Worked, Grounds::Position, next)
        }
        Some(_) => r(Outcome::Unknown, Grounds::Position, None),
        None => r(Outcome::Unknown, Grounds::Position, None),
    }
}
