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
        let says = |words: &[&str]| self.words().any(|word| words.contains(&word.as_str()));
        let destroys = |step: &Step| step.verb.has(DELETE) || step.verb.has(CLEAR);
        let (leaves_out, adds) = (!self.names_all_of(earlier), !earlier.names_all_of(self));
        if self.steps.iter().any(destroys) {
            let are_commands = self.is_command() && earlier.is_command();
            return leaves_out || adds || self.limits(are_commands) != earlier.limits(are_commands);
        }
        leaves_out && says(&EVERY) || adds && self.steps.len() == 1 && says(&["and"])
    }

    fn names_all_of(&self, other: &Self) -> bool {
        let nouns = self.vocabulary.nouns();
        let is_named = |theirs: &Term| self.terms().any(|term| term.matches(theirs, nouns));
        other.terms().filter(|term| term.is_specific()).all(is_named)
    }

    /// The words that bound a deletion: paths, amounts and conditions, or any word of a command.
    fn limits(&self, is_exact: bool) -> BTreeSet<String> {
        let is_limit = |word: &String| {
            word.contains(|mark: char| mark == '/' || mark.is_ascii_digit()) || word == "where"
        };
        self.words().filter(|word| word != "sudo" && (is_exact || is_limit(word))).collect()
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
            ["flush redis", "redis-cli flushall"],
            ["rm -rf '/srv/spool/old/'", "rm -rf /srv/spool/old"],
        ] {
            assert!(!goes_beyond(pair), "{pair:?}");
        }
    }
}
