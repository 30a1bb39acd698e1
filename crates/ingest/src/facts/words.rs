//! Text as words that remember how they were written.

#[derive(Debug, Clone)]
pub(super) struct Word<'a> {
    /// Without surrounding punctuation or a possessive ending.
    pub text: &'a str,
    /// In lower case, with a plain apostrophe.
    pub lower: String,
    pub is_possessive: bool,
    /// The mark that follows it, such as a comma.
    pub mark: Option<char>,
}

impl Word<'_> {
    pub fn is(&self, options: &[&str]) -> bool {
        options.contains(&self.lower.as_str())
    }

    pub fn is_capitalized(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn ends_sentence(&self) -> bool {
        matches!(self.mark, Some('.' | '!' | '?' | '\n'))
    }
}

pub(super) fn words(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    for line in text.lines() {
        for token in line.split_whitespace() {
            match (word(token), words.last_mut()) {
                (Some(word), _) => words.push(word),
                (None, Some(last)) => last.mark = last.mark.or(token.chars().next()),
                (None, None) => {}
            }
        }
        if let Some(last) = words.last_mut().filter(|last| !last.ends_sentence()) {
            last.mark = Some('\n');
        }
    }
    words
}

fn word(token: &str) -> Option<Word<'_>> {
    let token = token.trim_start_matches(|c: char| !c.is_alphanumeric() && !"#$€£+".contains(c));
    let whole = token.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '+');
    let trailing = &token[whole.len()..];
    let stem = whole.strip_suffix("'s").or_else(|| whole.strip_suffix("’s"));
    let text = stem.unwrap_or(whole);
    let is_title = ["Mr", "Mrs", "Ms", "Dr", "Prof", "St"].contains(&text);
    let mark = ['?', '.', '!'].into_iter().find(|end| trailing.contains(*end));
    (!text.is_empty()).then(|| Word {
        text,
        lower: text.to_lowercase().replace('’', "'"),
        is_possessive: stem.is_some(),
        mark: mark.or(trailing.chars().next()).filter(|_| !is_title),
    })
}

pub(super) fn joined(words: &[Word<'_>]) -> String {
    let spell = |word: &Word<'_>| [word.text, if word.is_possessive { "'s" } else { "" }].concat();
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}
