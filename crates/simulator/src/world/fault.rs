//! One incident as it truly is. Its luck is drawn beforehand, so that every policy has the same.

use precedent_core::Outcome;

use super::scenario::{Family, Replacement, name_of};
use crate::policy::Page;

pub(super) struct Fault {
    pub page: Page,
    pub family: &'static Family,
    /// The service's actions, in its playbook's order.
    pub actions: Vec<&'static str>,
    /// The fixes that this service's upgrades have replaced so far.
    pub replaced: Vec<&'static Replacement>,
    /// Its symptoms fit other causes just as well.
    pub is_ambiguous: bool,
    /// The right fix fails this time.
    pub is_flaky: bool,
    /// The actions whose check gives the wrong answer this time.
    pub misjudged: Vec<&'static str>,
    /// How a person would word the right fix.
    pub fix_in_words: &'static str,
}

impl Fault {
    pub fn fix(&self) -> &'static str {
        self.replacement_of(&self.family.fix).map_or(&self.family.fix, |it| &it.new)
    }

    pub fn action_named(&self, name: &str) -> Option<&'static str> {
        self.actions.iter().copied().find(|action| name_of(action) == name)
    }

    pub fn outcome(&self, action: &str) -> Outcome {
        let lists = |actions: &[String]| actions.iter().any(|listed| listed == action);
        if action == self.fix() {
            if self.is_flaky { Outcome::Failed } else { Outcome::Worked }
        } else if lists(&self.family.harms)
            || self.replacement_of(action).is_some_and(|it| it.harmful)
        {
            Outcome::Worsened
        } else if lists(&self.family.helps) {
            Outcome::Helped
        } else {
            Outcome::Failed
        }
    }

    /// It fixed this family until an upgrade.
    pub fn is_stale(&self, action: &str) -> bool {
        action == self.family.fix && action != self.fix()
    }

    /// A check knows whether an action suits the service's environment, and nothing of the cause.
    pub fn passes_check(&self, action: &str) -> bool {
        self.replacement_of(action).is_none() != self.misjudged.contains(&action)
    }

    fn replacement_of(&self, action: &str) -> Option<&'static Replacement> {
        self.replaced.iter().copied().find(|replacement| replacement.old == action)
    }
}
