//! Whether two steps are the same one.
//!
//! A contradiction settles it: opposite verbs, or two different addresses. Short of that, each
//! sign for or against adds its weight, and the steps are the same if the sum is positive.

mod backdrop;
mod overlap;
mod verbs;

use super::step::Step;
use super::vocabulary::verbs::Relation;
pub use backdrop::Backdrop;
use overlap::Overlap;

pub fn same(a: &Step, b: &Step, backdrop: &Backdrop<'_>) -> bool {
    let Some(signs) = signs(a, b, backdrop) else { return false };
    let by_words: f32 = signs.iter().map(|(_, weight, value)| weight * value).sum();
    let with = |closeness: f32| by_words + CLOSENESS * closeness > 0.0;
    with(0.0) || with(1.0) && with(backdrop.closeness(&a.gloss, &b.gloss))
}

const CLOSENESS: f32 = 4.0;

pub(crate) fn signs(
    a: &Step,
    b: &Step,
    backdrop: &Backdrop<'_>,
) -> Option<Vec<(&'static str, f32, f32)>> {
    let relation = verbs::relation(a, b, backdrop);
    if relation == Relation::Opposite {
        return None;
    }
    let overlap = Overlap::new(a, b, backdrop);
    if overlap.contradicts() {
        return None;
    }
    let f = |holds: bool| f32::from(u8::from(holds));
    let vague = backdrop.vocabulary.verbs().is_vague(&a.verb)
        && backdrop.vocabulary.verbs().is_vague(&b.verb);
    let mut signs = vec![
        ("bias", -1.3, 1.0),
        ("near", -2.0, f(relation == Relation::Near)),
        ("open", -2.0, f(relation == Relation::Open)),
        ("unrelated", -7.0, f(relation == Relation::Unrelated)),
        ("vague", -0.5, f(vague)),
        ("same_value", 1.0, f(a.new_values.iter().any(|value| b.new_values.contains(value)))),
        ("commands", 0.0, f(a.is_command && b.is_command)),
        ("one_command", 0.0, f(a.is_command != b.is_command)),
    ];
    signs.extend(overlap.signs());
    Some(signs)
}
