//! Tells a record of an incident from the other files that are kept beside such records.

use super::super::NoIncident;
use super::super::attempts::tells_of_trouble;
use super::super::outline::{Outline, Section};
use super::super::sections::Role;
use super::super::sentence::Sentence;
use super::{CUES, names};

/// A licence says what it is within so many sentences.
const LICENCE_OPENING: usize = 8;

/// What the reader found, which is the best sign that there was something to find.
pub struct Signs {
    pub is_dated: bool,
    pub has_attempts: bool,
}

pub fn check(
    outline: &Outline<'_>,
    source: &str,
    title: &str,
    signs: &Signs,
) -> Result<(), NoIncident> {
    let sentences: Vec<_> = outline.sections.iter().flat_map(Section::sentences).collect();
    let has = |role| outline.sentences(&[role]).next().is_some();
    let heading = Sentence::whole(title);
    let is_told = signs.is_dated && (has(Role::Timeline) || has(Role::Cause) || signs.has_attempts);
    let mut opening = sentences.iter().copied().take(LICENCE_OPENING).chain([&heading]);
    if sentences.is_empty() && outline.title.is_none() && outline.fields.is_empty() {
        Err(NoIncident::Empty)
    } else if !is_told && opening.any(|sentence| CUES.licence.is_in(sentence.all())) {
        Err(NoIncident::Licence)
    } else if !is_told && names::is_index(source) {
        Err(NoIncident::Index)
    } else if is_template(&sentences, source, &heading, signs) {
        Err(NoIncident::Template)
    } else if is_told
        || signs.has_attempts
        || tells_of_trouble(&heading)
        || sentences.iter().any(|s| tells_of_trouble(s))
    {
        Ok(())
    } else {
        Err(NoIncident::NoFailure)
    }
}

fn is_template(
    sentences: &[&Sentence<'_>],
    source: &str,
    heading: &Sentence<'_>,
    signs: &Signs,
) -> bool {
    let is_blank = |sentence: &Sentence<'_>| {
        sentence.is_question()
            || CUES.blank.is_in(sentence.all())
            || super::super::page::is_instruction(sentence)
    };
    let blanks = sentences.iter().filter(|sentence| is_blank(sentence)).count();
    let is_named =
        [names::file_stem(source).to_lowercase().as_str(), heading.all()].iter().any(|name| {
            name.trim_end().ends_with("template") || name.trim_start().starts_with("template")
        });
    let is_mostly_blank = blanks * 2 >= sentences.len() && !signs.has_attempts;
    !signs.is_dated && (is_named && (blanks > 0 || !signs.has_attempts) || is_mostly_blank)
        || is_named && is_mostly_blank
}
