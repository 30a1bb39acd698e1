//! The people, places, things and references that a text names.

use precedent_core::redact::MARKER;

use super::lexicon::LEXICON;
use super::words::{Word, words};

const MAX_NAMES: usize = 12;
const MAX_NAME_WORDS: usize = 4;
const MAX_WORD_BYTES: usize = 64;

/// Each name once, in the order of the text.
pub fn names(text: &str) -> Vec<String> {
    let words = words(text);
    let mut found: Vec<String> = Vec::new();
    for sentence in words.split_inclusive(Word::ends_sentence) {
        let mut at = 0;
        while at < sentence.len() && found.len() < MAX_NAMES {
            let length = name_length(&sentence[at..], at == 0);
            let spelled: Vec<_> = sentence[at..at + length].iter().map(|word| word.text).collect();
            let name = spelled.join(" ");
            let is_new = !found.iter().any(|known| known.eq_ignore_ascii_case(&name));
            let is_marker = name == MARKER.trim_matches(['[', ']']);
            if is_new && !is_marker && (1..=MAX_NAME_WORDS).contains(&length) {
                found.push(name);
            }
            at += length.max(1);
        }
    }
    found
}

/// How many of the first `words` make a name. Any word has a capital when it opens a sentence,
/// so there it takes more.
pub(super) fn name_length(words: &[Word<'_>], opens_sentence: bool) -> usize {
    let Some(first) = words.first() else { return 0 };
    if is_reference(first) {
        return 1;
    }
    let run = words.iter().take_while(|word| is_proper(word)).count();
    let closed = words[..run].iter().position(|word| word.mark.is_some() || word.is_possessive);
    let length = closed.map_or(run, |last| last + 1);
    if opens_sentence && length == 1 && !stands_as_subject(first, words.get(1)) {
        0
    } else {
        length
    }
}

fn is_proper(word: &Word<'_>) -> bool {
    word.is_capitalized()
        && word.text.len() <= MAX_WORD_BYTES
        && word.text.chars().nth(1).is_some()
        && !LEXICON.common.contains(&word.lower)
}

fn stands_as_subject(word: &Word<'_>, next: Option<&Word<'_>>) -> bool {
    let is_verb =
        |next: &Word<'_>| LEXICON.verbs.contains(&next.lower) || LEXICON.is_past_tense(&next.lower);
    let is_participle = word.lower.ends_with("ing") && word.lower.len() > 5;
    word.is_possessive
        || word.text.chars().skip(1).any(char::is_uppercase)
        || (word.mark.is_none() && !is_participle && next.is_some_and(is_verb))
}

/// `#1234` or an e-mail address.
fn is_reference(word: &Word<'_>) -> bool {
    let is_numbered =
        word.text.starts_with('#') && word.text.contains(|c: char| c.is_ascii_digit());
    let is_address = word.text.split_once('@').is_some_and(|(_, domain)| domain.contains('.'));
    (is_numbered || is_address) && word.text.len() <= MAX_WORD_BYTES
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn names_are_told_from_other_capitals() {
        for (text, expected) in [
            ("Ines works at Acme Labs with Omar's sister.", "Ines|Acme Labs|Omar"),
            ("Yesterday I asked about #4410 and INC-7 on Monday.", "#4410|INC-7"),
            ("Rolling restarts are slow. Write to ops@example.com!", "ops@example.com"),
            ("Hey Ines, Omar says PostgreSQL is fine, Ines.", "Ines|Omar|PostgreSQL"),
        ] {
            assert_eq!(names(text).join("|"), expected);
        }
    }
}
