//! Whether one action reaches further than another that it repeats.
//!
//! Sameness is generous, as suits a warning. A success vouches for no more than what was done.

use std::collections::BTreeSet;

use super::likeness::{Backdrop, Likeness};
use super::step::Step;
use super::target::{Class, Role};
use super::vocabulary::file::NounClass;
use super::vocabulary::verbs::{CLEAR, DELETE};
use super::{Action, Scene};

impl Action {
    /// It has a step that `earlier` had not, or it destroys what `earlier` may have spared.
    pub fn goes_beyond(&self, earlier: &Self, scene: &Scene<'_>) -> bool {
        !self.is_word_for_word(earlier)
            && (self.may_destroy_more_than(earlier) || self.has_a_step_beyond(earlier, scene))
    }

    /// It acts on one side, such as the leader, where `other` names none.
    pub fn is_narrower_than(&self, other: &Self) -> bool {
        self.picks_a_side() && !other.picks_a_side()
    }

    fn has_a_step_beyond(&self, earlier: &Self, scene: &Scene<'_>) -> bool {
        let backdrop = Backdrop::new(&self.vocabulary, scene);
        let is_new = |new| {
            let mut pairs =
                earlier.worded_steps().flat_map(|old| Likeness::of(new, old, &backdrop));
            !pairs.any(|pair| pair.exceeds(0.0, &backdrop))
        };
        let is_deed = |step: &Step| step.tool.is_some() || !step.verb.is_empty();
        let mut deeds = self.worded_steps().filter(|(it, _)| is_deed(it) && !it.follows_through);
        self.steps.len() > 1 && deeds.any(is_new)
    }

    /// One word makes all the difference between two such commands. In prose only a path or a
    /// condition is as exact.
    fn may_destroy_more_than(&self, earlier: &Self) -> bool {
        let are_commands = self.is_command() && earlier.is_command();
        let [ours, theirs] = [self, earlier].map(|action| {
            let words = action.text.split_whitespace().map(|it| it.trim_matches(['`', '\'', '"']));
            let narrows = |word: &str| word.contains('/') || word.eq_ignore_ascii_case("where");
            let exact = words.filter(|word| are_commands || narrows(word));
            exact.map(|word| word.trim_end_matches(['/', ';', ','])).collect::<BTreeSet<_>>()
        });
        let destroys = |step: &Step| step.verb.has(DELETE) || step.verb.has(CLEAR);
        self.steps.iter().any(destroys) && ours != theirs
    }

    fn is_command(&self) -> bool {
        self.steps.iter().all(|step| step.tool.is_some())
    }

    fn picks_a_side(&self) -> bool {
        let mut terms = self.steps.iter().flat_map(|step| &step.terms);
        terms.any(|term| term.role == Role::Object && term.class == Class::Known(NounClass::Side))
    }
}

#[cfg(test)]
mod tests {
    use crate::action::likeness::MIDDLING_COSINE;
    use crate::action::{Scene, Vocabulary};

    fn goes_beyond([action, earlier]: [&str; 2]) -> bool {
        let scene = Scene { symptoms: "", service: None, closeness: &|_, _| MIDDLING_COSINE };
        let vocabulary = Vocabulary::built_in();
        vocabulary.parse(action).goes_beyond(&vocabulary.parse(earlier), &scene)
    }

    #[test]
    fn a_further_step_or_a_wider_deletion_goes_beyond() {
        for pair in [
            ["raise the pool size and drop the orders table", "Raised the pool to 50"],
            ["kubectl rollout restart deploy/cart && redis-cli flushall", "restart cart"],
            ["rm -rf /srv/spool", "rm -rf /srv/spool/old"],
            ["delete /srv/spool", "Deleted /srv/spool/old"],
            ["drop the visits table", "DELETE FROM visits WHERE day < '2020-01-01'"],
            ["DELETE FROM visits", "DELETE FROM visits WHERE day < '2020-01-01'"],
        ] {
            assert!(goes_beyond(pair), "{pair:?}");
        }
    }

    #[test]
    fn other_words_and_putting_a_change_into_effect_do_not() {
        for pair in [
            ["raise the pool size and restart", "Raised the pool to 50"],
            ["drain node7, then reboot it", "Drained and rebooted node7"],
            ["flush redis", "redis-cli flushall"],
            ["rm -rf '/srv/spool/old/'", "rm -rf /srv/spool/old"],
        ] {
            assert!(!goes_beyond(pair), "{pair:?}");
        }
    }
}
