//! The attempts on record, grouped by their words, and which of them a proposed action repeats.

use std::collections::HashMap;

use crate::action::{Action, Scene, Vocabulary};
use crate::{Attempt, Incident, Outcome, Precedent};

/// The further likeness, in log-odds, that an action needs with a failure that is only a reading.
const DOUBT_OF_A_READING: f32 = 1.0;

/// How much less like an action a success may be than a failure is, and still answer it.
const SLACK: f32 = 1.5;

/// One way that an action was worded, and every attempt in those words.
pub struct Wording<'a> {
    pub text: &'a str,
    pub action: Action,
    /// Each is an incident, and a position among its attempts.
    pub attempts: Vec<(&'a Incident, usize)>,
    /// That of the likeliest incident among them.
    likelihood: f32,
}

impl<'a> Wording<'a> {
    /// Each wording is parsed once, however many look-alike incidents share it.
    pub fn all_in(
        with_likelihoods: impl Iterator<Item = (&'a Incident, f32)>,
        vocabulary: &Vocabulary,
    ) -> Vec<Self> {
        let mut wordings: Vec<Self> = Vec::new();
        let mut places = HashMap::new();
        for (incident, likelihood) in with_likelihoods {
            // The last thing tried in an incident is usually the one that mattered.
            for (position, attempt) in incident.attempts.iter().enumerate().rev() {
                if attempt.outcome == Outcome::Unknown {
                    continue;
                }
                let text = attempt.action.as_str();
                let place = *places.entry(text).or_insert_with(|| {
                    let action = vocabulary.parse(text);
                    wordings.push(Self { text, action, attempts: Vec::new(), likelihood });
                    wordings.len() - 1
                });
                let wording = &mut wordings[place];
                wording.attempts.push((incident, position));
                wording.likelihood = wording.likelihood.max(likelihood);
            }
        }
        wordings
    }

    pub fn has_failed(&self) -> bool {
        self.failures().next().is_some()
    }

    pub fn has_succeeded(&self) -> bool {
        self.tries().any(|attempt| attempt.outcome.is_good())
    }

    fn has_harmed(&self) -> bool {
        self.tries().any(|attempt| attempt.outcome == Outcome::Worsened)
    }

    /// A warning needs both the incident and the action to be right, so the less likely the one,
    /// the surer the other must be. A success needs no margin, or a brief could forbid an action
    /// and offer it in other words.
    fn likeness_needed(&self) -> f32 {
        if !self.has_failed() {
            return 0.0;
        }
        let is_confirmed = self.failures().any(Attempt::is_confirmed);
        let doubt = if is_confirmed { 0.0 } else { DOUBT_OF_A_READING };
        (doubt + (Precedent::PROBABLE / self.likelihood).ln()).max(0.0)
    }

    fn failures(&self) -> impl Iterator<Item = &Attempt> {
        self.tries().filter(|attempt| attempt.outcome.is_bad())
    }

    fn tries(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().map(|(incident, at)| &incident.attempts[*at])
    }

    fn was_only_tried_beside(&self, other: &Self) -> bool {
        let has_other = |id: &str| other.attempts.iter().any(|(incident, _)| incident.id == id);
        self.attempts.iter().all(|(incident, _)| has_other(&incident.id))
    }
}

/// An action that is to be judged.
pub struct Proposal<'a> {
    /// The ways in which it can be read.
    pub forms: &'a [Action],
    pub scene: &'a Scene<'a>,
}

/// A wording, and how like the proposal it is.
#[derive(Clone, Copy)]
struct Repeat<'w, 'i> {
    wording: &'w Wording<'i>,
    likeness: f32,
}

impl Proposal<'_> {
    pub fn repeats_among<'w, 'i>(&self, all: &'w [Wording<'i>]) -> Vec<&'w Wording<'i>> {
        let same: Vec<_> = all.iter().filter(|wording| self.repeats(wording)).collect();
        if same.iter().all(|it| it.has_failed()) || !same.iter().any(|it| it.has_failed()) {
            return same;
        }
        let (mut failures, mut successes): (Vec<_>, Vec<_>) = (same.into_iter())
            .map(|wording| Repeat { wording, likeness: self.likeness(wording) })
            .partition(|repeat| repeat.wording.has_failed());
        failures.retain(|failure| !successes.iter().any(|fix| self.is_rather(*fix, *failure)));
        if let Some(closest) = failures.iter().max_by(|a, b| a.likeness.total_cmp(&b.likeness)) {
            successes.retain(|success| self.answers(*success, *closest));
        }
        failures.into_iter().chain(successes).map(|repeat| repeat.wording).collect()
    }

    fn repeats(&self, wording: &Wording<'_>) -> bool {
        let margin = wording.likeness_needed();
        self.forms.iter().any(|action| action.repeats_by(margin, &wording.action, self.scene))
    }

    /// Of two different attempts in one incident, the proposal is the one that it is more like.
    fn is_rather<'i>(&self, success: Repeat<'_, 'i>, failure: Repeat<'_, 'i>) -> bool {
        let (fix, failed) = (&success.wording.action, &failure.wording.action);
        success.likeness > failure.likeness
            && failure.wording.was_only_tried_beside(success.wording)
            && !failed.repeats(fix, self.scene)
            && !fix.repeats(failed, self.scene)
    }

    /// A success that is only loosely this action must not outdate a failure that is plainly it.
    /// In one incident, "all at once" did harm where "one at a time" worked, or "the pods" failed
    /// where "the leader" worked: there the words make the difference.
    fn answers<'i>(&self, success: Repeat<'_, 'i>, failure: Repeat<'_, 'i>) -> bool {
        let lead = success.likeness - failure.likeness;
        let (fix, failed) = (success.wording, failure.wording);
        let is_worded_as = |it: &Wording<'_>| self.forms.iter().any(|form| form.text() == it.text);
        match fix.was_only_tried_beside(failed) {
            true if is_worded_as(failed) && fix.action.is_narrower_than(&failed.action) => false,
            true if failed.has_harmed() => lead > 0.0 || is_worded_as(fix),
            _ => lead >= -SLACK,
        }
    }

    fn likeness(&self, wording: &Wording<'_>) -> f32 {
        let each = self.forms.iter().map(|action| action.likeness(&wording.action, self.scene));
        each.fold(f32::MIN, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::{Proposal, Wording};
    use crate::Outcome::{self, Failed, Helped};
    use crate::action::{Scene, Vocabulary};
    use crate::{Attempt, Incident};

    const RENDERING: &str = "restart the rendering workers";
    const THUMBNAIL: &str = "restart the thumbnail workers";

    /// Whether `action` repeats a failure among the attempts of one incident.
    fn repeats_a_failure(action: &str, attempts: &[(&str, Outcome)], likelihood: f32) -> bool {
        let vocabulary = Vocabulary::built_in();
        let attempts = attempts.iter().map(|(what, how)| Attempt::new(*what, *how)).collect();
        let incident = Incident { attempts, ..Incident::default() };
        let wordings = Wording::all_in([(&incident, likelihood)].into_iter(), &vocabulary);
        let scene = Scene::new("logins fail", None, &|_, _| 0.54);
        let proposal = Proposal { forms: &[vocabulary.parse(action)], scene: &scene };
        proposal.repeats_among(&wordings).into_iter().any(Wording::has_failed)
    }

    #[test]
    fn the_less_likely_an_incident_the_closer_an_action_must_be() {
        assert!(repeats_a_failure("bounce the thumbnail workers", &[(RENDERING, Failed)], 0.9));
        assert!(!repeats_a_failure("bounce the thumbnail workers", &[(RENDERING, Failed)], 0.05));
        assert!(repeats_a_failure("bounce the rendering workers", &[(RENDERING, Failed)], 0.05));
    }

    #[test]
    fn an_action_like_two_attempts_of_an_incident_is_the_one_that_it_is_more_like() {
        let attempts = [(THUMBNAIL, Helped), (RENDERING, Failed)];
        assert!(!repeats_a_failure("bounce the thumbnail workers", &attempts, 0.9));
        assert!(repeats_a_failure("bounce the rendering workers", &attempts, 0.9));
    }

    #[test]
    fn a_failure_of_the_same_action_in_other_words_stands() {
        let attempts = [(THUMBNAIL, Helped), ("restart the workers", Failed)];
        assert!(repeats_a_failure(THUMBNAIL, &attempts, 0.9));
    }
}
