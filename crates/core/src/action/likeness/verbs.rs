//! How the verbs of two steps stand to each other, once their values have given them a direction.

use super::Backdrop;
use crate::action::step::{Step, direction};
use crate::action::vocabulary::verbs::{CHANGE, LOWER, RAISE, Relation, Senses};

pub fn relation(a: &Step, b: &Step, backdrop: &Backdrop<'_>) -> Relation {
    let (first, second) = (directed(a, b, backdrop), directed(b, a, backdrop));
    let verbs = backdrop.vocabulary.verbs();
    let is_spoken_of = |step: &Step, other: &Step| {
        let names = |stem: &String| {
            other.terms.iter().any(|term| term.is_specific() && term.stems.contains(stem))
        };
        verbs.is_vague(&other.verb) && step.spelling.as_ref().is_some_and(names)
    };
    match verbs.relation(&first, &second) {
        Relation::Open if a.spelling.is_some() && a.spelling == b.spelling => Relation::Same,
        // "Index the column" is "add an index on the column".
        Relation::Open | Relation::Unrelated if is_spoken_of(a, b) || is_spoken_of(b, a) => {
            Relation::Near
        }
        Relation::Near if sets_a_value(a, &first, &second) || sets_a_value(b, &second, &first) => {
            Relation::Same
        }
        relation => relation,
    }
}

/// With no way to tell its direction, setting a value may well be raising it, or lowering it.
fn sets_a_value(step: &Step, own: &Senses, other: &Senses) -> bool {
    own.has(CHANGE) && !step.new_values.is_empty() && (other.has(RAISE) || other.has(LOWER))
}

/// The verb of a step that only sets a value, given what the value was before.
fn directed(step: &Step, other: &Step, backdrop: &Backdrop<'_>) -> Senses {
    let mut senses = step.verb.clone();
    if !senses.has(CHANGE) || step.new_values.is_empty() {
        return senses;
    }
    let from = |old| direction(old, &step.new_values);
    let beyond_other = || {
        let verb = other.new_values.iter().find_map(|&reached| from(reached))?;
        other.verb.has(verb).then_some(verb)
    };
    let is_same_value = step.new_values.iter().any(|value| other.new_values.contains(value));
    let to_zero = || step.new_values.iter().all(|new| new.value == 0.0).then_some(LOWER);
    let verb = other
        .old_value
        .and_then(from)
        .or_else(beyond_other)
        .or_else(to_zero)
        .or_else(|| (!is_same_value).then(|| from(backdrop.present_value(step)?))?);
    // Going back to the value that the other step left is undoing it.
    let undoes = other.old_value.is_some_and(|old| step.new_values.contains(&old));
    let undone = undoes.then(|| if other.verb.has(RAISE) { LOWER } else { RAISE });
    if let Some(verb) = undone.or(verb) {
        senses.remove(CHANGE);
        senses.add(verb);
    }
    senses
}
