//! BERT's uncased WordPiece tokenizer.
//!
//! The `tokenizers` crate gives the same tokens, but takes longer to build its tables than all the
//! rest of a command takes to run.

use std::fs;
use std::path::Path;

use foldhash::HashMap;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::Result;

/// The longest input that the model was tuned on.
const MAX_TOKENS: usize = 256;
/// More than [`MAX_TOKENS`] can span, so that a huge text is not tokenized only to be cut.
const MAX_BYTES: usize = MAX_TOKENS * 16;
const LONGEST_WORD_CHARS: usize = 100;

const UNKNOWN: u32 = 100;
const START: u32 = 101;
const END: u32 = 102;

#[derive(Deserialize)]
pub struct Tokenizer {
    /// A piece that continues a word begins with `##`.
    vocab: HashMap<Box<str>, u32>,
}

impl Tokenizer {
    /// Reads the vocabulary in a `tokenizer.json`.
    pub fn load(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            model: Tokenizer,
        }

        Ok(serde_json::from_slice::<File>(&fs::read(path)?)?.model)
    }

    /// The tokens of as much of `text` as the model reads.
    pub fn tokens(&self, text: &str) -> Vec<u32> {
        let plain = spaced_and_plain(&text[..text.floor_char_boundary(MAX_BYTES)]);
        let words = plain.split_whitespace();
        let pieces = words.flat_map(|word| self.pieces(word).unwrap_or_else(|| vec![UNKNOWN]));
        [START].into_iter().chain(pieces.take(MAX_TOKENS - 2)).chain([END]).collect()
    }

    /// The longest known piece that fits, again and again. `None` if some part fits none.
    fn pieces(&self, word: &str) -> Option<Vec<u32>> {
        if word.chars().count() > LONGEST_WORD_CHARS {
            return None;
        }
        let (mut pieces, mut rest, mut prefix) = (Vec::new(), word, "");
        while !rest.is_empty() {
            let sought = [prefix, rest].concat();
            let known = |end| Some((*self.vocab.get(sought.get(..prefix.len() + end)?)?, end));
            let (piece, end) = (1..=rest.len()).rev().find_map(known)?;
            pieces.push(piece);
            (rest, prefix) = (&rest[end..], "##");
        }
        Some(pieces)
    }
}

/// In lower case, without accents, and with space around each character that is a word by itself.
fn spaced_and_plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.nfd().filter(|c| !is_dropped(*c)).flat_map(char::to_lowercase) {
        if stands_alone(c) { plain.extend([' ', c, ' ']) } else { plain.push(c) }
    }
    plain
}

fn is_dropped(c: char) -> bool {
    use GeneralCategory::{Control, Format, NonspacingMark, PrivateUse};
    let is_unseen = matches!(c.general_category(), Control | Format | NonspacingMark | PrivateUse);
    is_unseen && !matches!(c, '\t' | '\n' | '\r') || c == char::REPLACEMENT_CHARACTER
}

fn stands_alone(c: char) -> bool {
    let is_ideograph = matches!(
        u32::from(c),
        0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x2_0000..=0x2_fa1f
    );
    is_ideograph
        || c.is_ascii_punctuation()
        || c.general_category_group() == GeneralCategoryGroup::Punctuation
}

#[cfg(test)]
mod tests {
    use super::{END, MAX_TOKENS, START, Tokenizer, UNKNOWN};

    fn tokens(text: &str) -> Vec<u32> {
        let pieces = ["cafe", "fail", "failo", "##ver", "##over", "##s", "—", "$", "池"];
        let tokenizer = Tokenizer { vocab: pieces.into_iter().map(Box::from).zip(0..).collect() };
        let all = tokenizer.tokens(text);
        all.strip_prefix(&[START]).and_then(|rest| rest.strip_suffix(&[END])).unwrap().to_vec()
    }

    #[test]
    fn case_accents_and_unseen_characters_make_no_difference() {
        assert_eq!(tokens("CAFÉ\tca\u{200b}fe\0s"), [0, 0, 5]);
    }

    #[test]
    fn the_longest_piece_wins_and_a_word_is_known_whole_or_not_at_all() {
        assert_eq!(tokens("failovers failed"), [2, 3, 5, UNKNOWN]);
    }

    #[test]
    fn punctuation_and_ideographs_are_words_by_themselves() {
        assert_eq!(tokens("fail—$cafe连池"), [1, 6, 7, 0, UNKNOWN, 8]);
    }

    #[test]
    fn a_long_text_is_cut_and_a_long_word_is_unknown() {
        assert_eq!(tokens(&"fail ".repeat(10_000)).len(), MAX_TOKENS - 2);
        assert_eq!(tokens(&format!("fail{}", "s".repeat(200))), [UNKNOWN]);
    }
}
