//! Whether one action reaches further than another that it repeats.
//!
//! Sameness is generous, as suits a warning. A success vouches for no more than what was done.

use std::collections::BTreeSet;

use super::likeness::{Backdrop, Likeness};
use super::step::Step;
use super::target::{Class, Role, Term};
use super::vocabulary::file::NounClass;
use super::vocabulary::verbs::{CLEAR, DELETE};
use super::{Action, Scene};

const EVERY: [&str; 4] = ["all", "--all", "every", "everything"];
const CONDITIONS: [&str; 3] = ["where", "older", "newer"];

impl Action {
    /// It has a step that `earlier` had not, or it may hit what `earlier` spared.
    pub fn goes_beyond(&self, earlier: &Self, scene: &Scene<'_>) -> bool {
        !self.is_word_for_word(earlier)
            && (self.has_a_wider_target(earlier) || self.has_a_step_beyond(earlier, scene))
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

    fn has_a_wider_target(&self, earlier: &Self) -> bool {
        let destroys = self.steps.iter().any(|it| it.verb.has(DELETE) || it.verb.has(CLEAR));
        let omits = || self.omits_from(earlier).next().is_some();
        let adds = || earlier.omits_from(self).next().is_some();
        let is_sweeping = self.says(&EVERY) && (omits() || destroys && !earlier.says(&EVERY));
        let has_second_target = self.steps.len() == 1 && self.says(&["and"]) && adds();
        // With other words in their place, what is left out is only paraphrased.
        let is_broader = || !adds() && self.leaves_out_the_object_of(earlier);
        is_sweeping
            || has_second_target
            || destroys && (is_broader() || self.has_other_limits(earlier))
    }

    /// Prose often drops an "old" or a "stuck", or says no place, and means the same.
    fn leaves_out_the_object_of(&self, earlier: &Self) -> bool {
        let head = earlier.terms().filter(|term| term.role == Role::Object).last();
        let has_head = head.is_none_or(|head| self.terms().any(|it| it.shares_a_word_with(head)));
        let mut objects = self.omits_from(earlier).filter(|term| term.role == Role::Object);
        objects.any(|term| !has_head || term.class != Class::Word)
    }

    /// What `other` acts on, and this does not name.
    fn omits_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Term> {
        let nouns = self.vocabulary.nouns();
        let is_named = |theirs: &Term| self.terms().any(|term| term.matches(theirs, nouns));
        other.terms().filter(move |term| term.is_specific() && !is_named(term))
    }

    /// A deletion is bounded by its paths, conditions and amounts, and a command by every word.
    fn has_other_limits(&self, earlier: &Self) -> bool {
        let are_commands = self.is_command() && earlier.is_command();
        let gives_amounts = self.text.contains(char::is_numeric);
        let is_limit = |word: &String| {
            let is_amount = gives_amounts && word.contains(char::is_numeric);
            are_commands && word != "sudo"
                || is_amount
                || word.contains('/')
                || CONDITIONS.contains(&word.as_str())
        };
        let [ours, theirs] =
            [self, earlier].map(|it| it.words().filter(is_limit).collect::<BTreeSet<_>>());
        ours != theirs
    }

    fn says(&self, any: &[&str]) -> bool {
        self.words().any(|word| any.contains(&word.as_str()))
    }

    fn words(&self) -> impl Iterator<Item = String> {
        let words = self.text.split_whitespace().map(|word| word.trim_matches(['`', '\'', '"']));
        words.map(|word| word.strip_suffix(['/', ';', ',', '.']).unwrap_or(word).to_lowercase())
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.steps.iter().flat_map(|step| &step.terms)
    }

    fn is_command(&self) -> bool {
        self.steps.iter().all(|step| step.tool.is_some())
    }

    fn picks_a_side(&self) -> bool {
        self.terms()
            .any(|term| term.role == Role::Object && term.class == Class::Known(NounClass::Side))
    }
}

#[cfg(test)]
mod tests {
    use crate::action::likeness::MIDDLING_COSINE;
    use crate::action::{Scene, Vocabulary};

    fn goes_beyond([action, earlier]: [&str; 2]) -> bool {
        let scene = Scene::new("", None, &|_, _| MIDDLING_COSINE);
        let vocabulary = Vocabulary::built_in();
        vocabulary.parse(action).goes_beyond(&vocabulary.parse(earlier), &scene)
    }

    #[test]
    fn a_further_step_or_a_wider_deletion_goes_beyond() {
        for pair in [
            ["raise the pool size and drop the orders table", "Raised the pool to 50"],
            ["kubectl rollout restart deploy/cart && redis-cli flushall", "restart cart"],
            ["rm -rf /srv/spool", "rm -rf /srv/spool/old"],
            ["rm -rf /srv/spool/..", "rm -rf /srv/spool"],
            ["flush redis", "Cleared the pricing keys in Redis"],
            ["delete logs older than 1 day", "Deleted logs older than 30 days"],
            ["restart all pods", "Restarted the mailer pods"],
            ["restart the mailer and the database", "Restarted the mailer"],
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
            ["restart all the mailer pods", "Restarted the mailer pods"],
            ["purge the stale WAL segments", "Deleted 40 GB of old WAL files"],
            ["prune the old archives", "Deleted old archives from the data volume"],
            ["kill the query", "Killed the blocking query"],
            ["flush redis", "redis-cli flushall"],
            ["rm -rf '/srv/spool/old/'", "rm -rf /srv/spool/old"],
        ] {
            assert!(!goes_beyond(pair), "{pair:?}");
        }
    }
}
