//! Settings that are on or off. `cache=false` disables the cache, as `disable_cache=true` does.

use super::step::Draft;
use super::target::Role;
use super::vocabulary::verbs::{DISABLE, ENABLE, Senses, Verbs};
use super::word::{Form, Word};

/// A setting's name is looked for among this many words before its value.
const LONGEST_SETTING: usize = 4;

impl Draft {
    /// Gives a vague verb the meaning of the last switch that it sets.
    pub fn follow_switch(&mut self, verbs: &Verbs) {
        let mut switches = (0..self.words.len()).filter_map(|at| Some((at, self.position(at)?)));
        let Some((at, is_on)) = switches.next_back() else { return };
        let switched = verb_of_switch(verbs, &self.words[..at]);
        if self.new_values.is_empty() {
            self.verb = Senses::default();
        }
        self.verb.extend(&if is_on { switched } else { verbs.opposites(&switched) });
        self.words.remove(at);
    }

    /// In a sentence, "on" and "no" are values only after "to" or at the end.
    fn position(&self, at: usize) -> Option<bool> {
        let (role, word) = &self.words[at];
        let follows_to = self.words[..at].last().is_some_and(|(_, before)| before.text == "to");
        let is_last = at + 1 == self.words.len();
        let is_value = self.clause.is_none() || (follows_to || is_last) && *role != Role::Aside;
        match word.text.as_str() {
            _ if word.form == Form::Part || !is_value => None,
            "true" | "on" | "yes" | "active" => Some(true),
            "false" | "off" | "no" | "none" | "null" | "inactive" | "never" => Some(false),
            _ => None,
        }
    }
}

/// What turning on the setting that `words` end with does. Most settings are just enabled.
fn verb_of_switch(verbs: &Verbs, words: &[(Role, Word)]) -> Senses {
    let name = words.iter().rev().map(|(_, word)| word).filter(|word| word.is_content());
    let mut name = name.take(LONGEST_SETTING);
    if name.clone().any(|word| verbs.evoked_by(&word.stem).has(DISABLE)) {
        return Senses::of(DISABLE);
    }
    let mut senses = Senses::of(ENABLE);
    // `unschedulable: true` cordons.
    if let Some(whole_name) = name.next().filter(|word| !word.joined) {
        senses.extend(&verbs.evoked_by(&whole_name.stem));
    }
    senses
}
