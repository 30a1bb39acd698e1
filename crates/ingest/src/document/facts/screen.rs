//! Tells a record of an incident from the other files that are kept beside such records.

use super::{CUES, names};
use crate::document::NoIncident;
use crate::document::attempts::tells_of_trouble;
use crate::document::outline::{Outline, Section};
use crate::document::page::is_instruction;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;

/// A licence says what it is within so many sentences.
const LICENCE_OPENING: usize = 8;

/// What has been found so far, which is the best sign that there was something to find.
pub struct Signs {
    pub is_dated: bool,
    pub has_attempts: bool,
    pub is_mostly_links: bool,
}

pub fn check(
    outline: &Outline<'_>,
    source: &str,
    title: &str,
    signs: &Signs,
) -> Result<(), NoIncident> {
    let sentences: Vec<_> = outline.sections.iter().flat_map(Section::sentences).collect();
    if sentences.is_empty() && outline.title.is_none() && outline.fields.is_empty() {
        return Err(NoIncident::Empty);
    }
    let title = Sentence::whole(title);
    let titled = || [&title].into_iter().chain(sentences.iter().copied());
    let has = |role| outline.sections_for(role).any(|section| section.sentences().next().is_some());
    let is_worked_out = signs.is_dated && (signs.has_attempts || has(Role::Cause));
    let is_licence = titled().take(LICENCE_OPENING).any(|it| CUES.licence.is_in(it.all()));
    let is_index = signs.is_mostly_links
        || names::is_index(source) && !(signs.is_dated && has(Role::Timeline));
    if !is_index && is_template(&sentences, source, &title, signs) {
        Err(NoIncident::Template)
    } else if is_worked_out {
        Ok(())
    } else if is_licence {
        Err(NoIncident::Licence)
    } else if is_index {
        Err(NoIncident::Index)
    } else if signs.has_attempts || has(Role::Timeline) || titled().any(tells_of_trouble) {
        Ok(())
    } else {
        Err(NoIncident::NoFailure)
    }
}

fn is_template(
    sentences: &[&Sentence<'_>],
    source: &str,
    title: &Sentence<'_>,
    signs: &Signs,
) -> bool {
    let is_blank = |sentence: &Sentence<'_>| {
        sentence.is_question() || CUES.blank.is_in(sentence.all()) || is_instruction(sentence)
    };
    let blanks = sentences.iter().filter(|sentence| is_blank(sentence)).count();
    let is_only_a_title = sentences.is_empty() && tells_of_trouble(title);
    let is_unfilled = blanks * 2 >= sentences.len() && !signs.has_attempts && !is_only_a_title;
    let file_name = names::file_stem(source).replace(['_', '-'], " ");
    let is_named =
        [&Sentence::whole(&file_name), title].iter().any(|name| CUES.template.is_in(name.all()));
    if signs.is_dated { is_named && is_unfilled } else { is_named || is_unfilled }
}
