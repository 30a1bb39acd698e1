//! Picks the document's own words for an attempt.

use precedent_core::attempt::MAX_QUOTE_WORDS;

use super::deed::Deed;
use crate::document::sentence::Sentence;

/// The deed's sentence, and then those of the `others` that fit.
pub fn of<'a>(deed: &Deed<'a>, others: impl Iterator<Item = &'a Sentence<'a>>) -> String {
    let mut pieces = vec![around_verb(deed)];
    let mut length = word_count(pieces[0]);
    for text in others.map(Sentence::text) {
        let longer = length + 1 + word_count(text);
        if longer <= MAX_QUOTE_WORDS && !pieces.iter().any(|piece| text.contains(piece)) {
            pieces.push(text);
            length = longer;
        }
    }
    pieces.join(" … ")
}

/// The deed's sentence, cut from its far end until it fits.
fn around_verb<'a>(deed: &Deed<'a>) -> &'a str {
    let (sentence, verb) = (deed.line.sentence, deed.mention.verb_at);
    let mut words = 0..sentence.len();
    while words.len() > 1 && word_count(sentence.written(words.clone())) > MAX_QUOTE_WORDS {
        if verb - words.start >= words.end - verb {
            words.start += 1;
        } else {
            words.end -= 1;
        }
    }
    sentence.written(words)
}

/// Counts the parts of a path or an address one by one, so that no way of counting finds more.
fn word_count(text: &str) -> usize {
    let parts = |word: &str| {
        word.split(|mark: char| !mark.is_ascii_alphanumeric())
            .filter(|part| !part.is_empty())
            .count()
    };
    text.split_whitespace().map(|word| parts(word).max(1)).sum()
}
