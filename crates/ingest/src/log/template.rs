//! Masks what differs between two reports of one failure.

use std::ops::Range;

const MASK: char = '*';

/// A number after one of these words says which failure it was.
#[rustfmt::skip]
const CODE_WORDS: [&str; 13] = [
    "status", "status_code", "statuscode", "code", "error", "errno", "err", "exit", "signal",
    "sqlstate", "http", "returned", "state",
];
const HTTP_ERRORS: [&str; 10] =
    ["401", "403", "404", "408", "413", "429", "500", "502", "503", "504"];
const LONGEST_CODE: usize = 10;
/// Higher ports are mostly a client's, picked at random.
const LONGEST_PORT: usize = 4;

/// One message, masked. It is filled again for each line, so that a line allocates nothing.
#[derive(Default)]
pub struct Template {
    /// With times, ids and amounts masked.
    pub text: String,
    /// Also with numbered names masked, so that one failure on many hosts is one template.
    pub shape: String,
    names: Vec<Range<usize>>,
}

enum Word {
    /// Plain words and error codes.
    Kept,
    /// Such as `db-3.example.com`.
    Name,
    /// An id, after a prefix of this length that says what it is the id of.
    Masked { prefix: usize },
}

impl Template {
    pub fn fill(&mut self, message: &str) {
        self.text.clear();
        self.shape.clear();
        self.names.clear();
        let (mut rest, mut before) = (message, "");
        while !rest.is_empty() {
            let (gap, after) = split_while(rest, |byte| !starts_word(byte));
            let (word, _) = split_while(after, |byte| starts_word(byte) || b"_-.".contains(&byte));
            let word = word.trim_end_matches(['.', '-']);
            self.push(gap, word, classify(before, gap, word));
            (rest, before) = (&after[word.len()..], word);
        }
    }

    /// The numbered names in the message.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &self.text[name.clone()])
    }

    fn push(&mut self, gap: &str, word: &str, kind: Word) {
        let gap = if !gap.is_empty() && gap.trim_ascii().is_empty() { " " } else { gap };
        // A run of masks, such as the parts of a time, is one mask.
        let joins_mask = gap.bytes().all(|byte| b" :,/-+".contains(&byte));
        if matches!(kind, Word::Masked { prefix: 0 }) && joins_mask && self.text.ends_with(MASK) {
            return;
        }
        self.keep(gap);
        match kind {
            Word::Kept => self.keep(word),
            Word::Name => {
                self.names.push(self.text.len()..self.text.len() + word.len());
                self.text.push_str(word);
                self.shape.extend(word.chars().filter(|c| !c.is_ascii_digit()));
            }
            Word::Masked { prefix } => {
                self.keep(word[..prefix].trim_end_matches(['-', '_']));
                self.text.push(MASK);
                self.shape.push(MASK);
            }
        }
    }

    fn keep(&mut self, text: &str) {
        self.text.push_str(text);
        self.shape.push_str(text);
    }
}

fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

fn split_while(text: &str, is_part: impl Fn(u8) -> bool) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !is_part(byte)).unwrap_or(text.len()))
}

fn classify(before: &str, gap: &str, word: &str) -> Word {
    if !word.bytes().any(|byte| byte.is_ascii_digit()) || is_code(before, gap, word) {
        return Word::Kept;
    }
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        return Word::Masked { prefix: 0 };
    }
    let mut prefix = 0;
    for part in word.split(['-', '_', '.']) {
        if is_random(part) {
            return Word::Masked { prefix };
        }
        prefix += part.len() + 1;
    }
    Word::Name
}

fn is_code(before: &str, gap: &str, word: &str) -> bool {
    if word.len() > LONGEST_CODE {
        return false;
    }
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
    let is_announced = CODE_WORDS.iter().any(|code| code.eq_ignore_ascii_case(before))
        && word.bytes().all(|byte| byte.is_ascii_hexdigit() || b"xP".contains(&byte));
    let is_port =
        is_number && gap == ":" && before.contains(|c: char| c == '.' || c.is_lowercase());
    let is_status = HTTP_ERRORS.contains(&word) && gap.ends_with(' ');
    // Such as ORA-00600 or E11000.
    let (letters, digits) = split_while(word, |byte| byte.is_ascii_uppercase() || byte == b'-');
    let is_vendor_code = !letters.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_announced
        || is_status
        || is_vendor_code
        || (is_port && word.len() <= LONGEST_PORT && word.len() > 2)
}

/// A hash, a counter or a pod's suffix, as opposed to `db3`, `log4j` or `ec2`.
fn is_random(part: &str) -> bool {
    let bytes = part.as_bytes();
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    let changes =
        bytes.windows(2).filter(|w| w[0].is_ascii_digit() != w[1].is_ascii_digit()).count();
    digits >= 5
        || changes >= 3
        || (digits > 0 && bytes.len() >= 7 && bytes.iter().all(u8::is_ascii_hexdigit))
}
