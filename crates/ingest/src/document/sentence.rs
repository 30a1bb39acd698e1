//! Splits prose into sentences of words, each with a plain spelling for cues to match.

use std::ops::Range;

/// Longer runs are logs or tables. Cutting them keeps the work on one sentence bounded.
const MOST_WORDS: usize = 120;
const ABBREVIATIONS: &str = "e.g i.e eg ie approx ca cf vs a.m p.m \
                             jan feb mar apr jun jul aug sep sept oct nov dec";

/// The plain spelling of any piece of code.
pub const CODE: &str = "_code_";

#[derive(Debug, Clone)]
pub struct Sentence<'a> {
    source: &'a str,
    /// Lower case, with contractions spelt out and one space around every word and mark.
    plain: String,
    words: Vec<Word>,
}

#[derive(Debug, Clone)]
struct Word {
    in_source: Range<usize>,
    in_plain: usize,
}

impl<'a> Sentence<'a> {
    pub fn split(text: &'a str) -> Vec<Self> {
        let mut sentences = Vec::new();
        let mut current = Self::empty(text);
        for span in spans(text) {
            let is_last = current.is_ended_by(&span) || current.len() + 1 == MOST_WORDS;
            current.push(span);
            if is_last {
                sentences.push(std::mem::replace(&mut current, Self::empty(text)));
            }
        }
        sentences.push(current);
        sentences.retain(|sentence| sentence.plain.contains(char::is_alphanumeric));
        sentences
    }

    /// All of a short text, such as a heading, as one sentence.
    pub fn whole(text: &'a str) -> Self {
        let mut sentence = Self::empty(text);
        spans(text).take(MOST_WORDS).for_each(|span| sentence.push(span));
        sentence
    }

    /// A line of a code block, which reads as one piece of inline code.
    pub fn of_code(line: &'a str) -> Self {
        let words = vec![Word { in_source: 0..line.len(), in_plain: 1 }];
        Self { source: line, plain: format!(" {CODE} "), words }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The sentence as its author wrote it.
    pub fn text(&self) -> &'a str {
        self.written(0..self.len())
    }

    pub fn written(&self, words: Range<usize>) -> &'a str {
        match self.words.get(words) {
            Some([first, .., last]) => &self.source[first.in_source.start..last.in_source.end],
            Some([only]) => &self.source[only.in_source.clone()],
            _ => "",
        }
    }

    /// One word's plain spelling. Past the end it is empty.
    pub fn word(&self, index: usize) -> &str {
        self.plain(index..index + 1).trim()
    }

    /// The plain spelling of some words, with a space at each end.
    pub fn plain(&self, words: Range<usize>) -> &str {
        let offset = |index: usize| self.words.get(index).map_or(self.plain.len(), |w| w.in_plain);
        &self.plain[offset(words.start) - 1..offset(words.end.max(words.start))]
    }

    pub fn all(&self) -> &str {
        &self.plain
    }

    pub fn before(&self, index: usize) -> &str {
        self.plain(0..index)
    }

    pub fn from(&self, index: usize) -> &str {
        self.plain(index..self.len())
    }

    /// The words that a match in [`Self::all`] covers.
    pub fn words_at(&self, found: Range<usize>) -> Range<usize> {
        let started = |offset| self.words.partition_point(|word| word.in_plain <= offset);
        started(found.start + 1).saturating_sub(1)..started(found.end - 1)
    }

    pub fn is_capitalised(&self, index: usize) -> bool {
        self.written(index..index + 1).starts_with(char::is_uppercase)
    }

    pub fn is_code(&self) -> bool {
        self.plain.trim() == CODE
    }

    pub fn is_question(&self) -> bool {
        self.plain.trim_end_matches([' ', '"', '”']).ends_with('?')
    }

    fn empty(source: &'a str) -> Self {
        Self { source, plain: " ".to_owned(), words: Vec::new() }
    }

    fn push(&mut self, span: Range<usize>) {
        let in_plain = self.plain.len();
        self.plain.push_str(&plain_spelling(&self.source[span.clone()]));
        self.plain.push(' ');
        self.words.push(Word { in_source: span, in_plain });
    }

    fn is_ended_by(&self, span: &Range<usize>) -> bool {
        let previous = self.word(self.len().saturating_sub(1));
        matches!(&self.source[span.clone()], "." | "!" | "?")
            && self.source[span.end..].starts_with(char::is_whitespace)
            && !ABBREVIATIONS.split(' ').any(|short| short == previous)
    }
}

/// Where each word, mark, address and piece of inline code is.
fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        end = start + with_new_value(rest, word_length(rest)?);
        Some(start..end)
    })
}

fn word_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let after = &text[first.len_utf8()..];
    if first == '`' {
        return Some(after.find('`').map_or(1, |inner| inner + 2));
    }
    if is_address(text) {
        let address = text.split(char::is_whitespace).next()?;
        return Some(address.trim_end_matches(['.', ',', ')', ';', ':', '>']).len());
    }
    let opens_word = "/#@$".contains(first) && after.starts_with(char::is_alphanumeric);
    if !first.is_alphanumeric() && !opens_word {
        return Some(first.len_utf8());
    }
    let mut rest = after.char_indices().peekable();
    // A range of hosts, as in `web[01-12]`, is one word.
    let mut in_range = false;
    while let Some((index, mark)) = rest.next() {
        let next = rest.peek().map_or(' ', |&(_, next)| next);
        let joins = "-./:'’=@".contains(mark) && next.is_alphanumeric()
            || mark == ',' && first.is_ascii_digit() && next.is_ascii_digit();
        if after[index..].starts_with("(s)") {
            return Some(first.len_utf8() + index + "(s)".len());
        }
        in_range = mark == '[' && next.is_ascii_digit() || in_range && mark != ' ';
        if !(mark.is_alphanumeric() || "_%".contains(mark) || joins || in_range) {
            return Some(first.len_utf8() + index);
        }
        in_range &= mark != ']';
    }
    Some(text.len())
}

/// A change of value, as in `20 -> 60`, is one word.
fn with_new_value(text: &str, length: usize) -> usize {
    let is_number = |text: &&str| text.starts_with(|mark: char| mark.is_ascii_digit());
    let rest = text[length..].trim_start();
    let value = rest.strip_prefix("->").or(rest.strip_prefix('→')).map(str::trim_start);
    match value.filter(|value| is_number(&text) && is_number(value)) {
        Some(value) => text.len() - value.len() + word_length(value).unwrap_or_default(),
        None => length,
    }
}

/// An arrow, a tick or an emoji, which sets words apart as a dash does.
fn is_pictograph(mark: char) -> bool {
    mark >= '←' && !mark.is_alphanumeric()
}

fn is_address(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

fn plain_spelling(word: &str) -> String {
    // A person's handle is no code, however it is set.
    let is_handle = word.starts_with("`@") && !word.contains(char::is_whitespace);
    let word = if is_handle { word.trim_matches('`') } else { word };
    if word.len() > 1 && word.starts_with('`') {
        return CODE.to_owned();
    }
    if is_address(word) {
        return "_url_".to_owned();
    }
    let word = word.to_lowercase().replace('’', "'");
    match word.as_str() {
        "–" | "—" | "•" | "|" => "-".to_owned(),
        "❌" | "✗" | "✘" => "_cross_".to_owned(),
        _ if word.chars().all(is_pictograph) => "-".to_owned(),
        "can't" | "cannot" | "cant" => "can not".to_owned(),
        "won't" => "will not".to_owned(),
        "didnt" | "doesnt" | "wasnt" | "isnt" | "couldnt" => word.replace("nt", " not"),
        "it's" | "that's" | "everything's" | "there's" => word.replace("'s", " is"),
        _ if word.contains('\'') => word
            .replace("n't", " not")
            .replace("'ve", " have")
            .replace("'re", " are")
            .replace("'ll", " will")
            .replace("i'm", "i am"),
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_stops_in_names_code_and_abbreviations_end_no_sentence() {
        let text = "On Oct. 9 db1.example ran `a. b`, e.g. twice. It failed! why?";
        let sentences: Vec<_> = Sentence::split(text).iter().map(Sentence::text).collect();
        assert_eq!(
            sentences,
            ["On Oct. 9 db1.example ran `a. b`, e.g. twice.", "It failed!", "why?"]
        );
    }

    #[test]
    fn the_plain_spelling_maps_back_to_the_written_words() {
        let sentence = Sentence::whole("It DIDN’T help — see https://example.com/a.");
        assert_eq!(sentence.all(), " it did not help - see _url_ . ");
        let start = sentence.all().find(" not help ").unwrap();
        assert_eq!(sentence.written(sentence.words_at(start..start + 10)), "DIDN’T help");
    }
}
