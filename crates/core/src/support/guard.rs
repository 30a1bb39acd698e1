//! Checks a language model's rewording of a reply, which may change the tone and nothing else.

use std::collections::BTreeSet;

use super::casebook::Casebook;
use super::clause::{Clause, sentences};
use super::guide::GUIDE;

/// All that the agent may say of itself. Anything else after "I" or "we" could be a deed.
const FIRST_PERSON: &str = "sorry glad happy afraid not only know understand see hope remember \
    suggest recommend appreciate apologize apologise help here unable";
const AUXILIARIES: &str = "am are have will would do can ca wo really so very truly also just";
/// Words that report or promise an outcome.
const DEEDS: &str = "been being will shall refunded issued escalated processed cancelled canceled \
    shipped sent dispatched credited replaced forwarded filed raised created opened scheduled \
    arranged approved applied booked reset updated notified contacted way refund replacement \
    voucher discount credit";

impl Casebook {
    /// Whether `reworded` says what `draft` says, with no deed, number, step or question added.
    pub fn allows(&self, draft: &str, reworded: &str) -> bool {
        let (ours, theirs) = (Clause::whole(draft), Clause::whole(reworded));
        let is_new = |word: &&String| !ours.words.contains(word);
        let steps = |text: &Clause| -> BTreeSet<_> {
            GUIDE.steps.iter().filter(|step| text.has(&step.cues)).map(|step| &step.id).collect()
        };
        let questions = |text| sentences(text).filter(|sentence| sentence.contains('?')).count();
        let asks_for_number = |text| {
            sentences(text).map(Clause::whole).any(|it| it.has_word(&["number", "id", "reference"]))
        };
        !theirs.words.is_empty()
            && numbers(&theirs).is_subset(&numbers(&ours))
            && ours.references().iter().all(|it| reworded.to_uppercase().contains(&it.number))
            && !theirs.words.iter().filter(is_new).any(|word| is_listed(DEEDS, word))
            && own_verbs(&theirs).is_subset(&own_verbs(&ours))
            && steps(&theirs) == steps(&ours)
            && (self.repeats_a_failure(draft) || !self.repeats_a_failure(reworded))
            && questions(reworded) == questions(draft)
            && (asks_for_number(draft) || !asks_for_number(reworded))
    }
}

fn numbers(text: &Clause) -> BTreeSet<&str> {
    let numeric = text.words.iter().filter(|word| word.contains(char::is_numeric));
    numeric.map(|word| word.trim_start_matches('#')).collect()
}

/// What follows each "I" or "we", other than the harmless.
fn own_verbs(text: &Clause) -> BTreeSet<&String> {
    let is_self = |at: &usize| ["i", "we"].contains(&text.words[*at].as_str());
    let verb = |at: usize| text.words[at + 1..].iter().find(|word| !is_listed(AUXILIARIES, word));
    let verbs = (0..text.words.len()).filter(is_self).filter_map(verb);
    verbs.filter(|verb| !is_listed(FIRST_PERSON, verb)).collect()
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
