//! Finds the details that a model can make up: counts, versions, revisions and names.

use std::collections::HashSet;

const UNITS: &str = "% x k m g s h d ms us ns sec secs second seconds min mins minute minutes \
    hour hours day days b kb mb gb tb ki mi gi kib mib gib tib rps qps st nd rd th";

/// "One" is left out, because it is more often a pronoun.
const NUMBER_WORDS: [(&str, &str); 16] = [
    ("two", "2"),
    ("three", "3"),
    ("four", "4"),
    ("five", "5"),
    ("six", "6"),
    ("seven", "7"),
    ("eight", "8"),
    ("nine", "9"),
    ("ten", "10"),
    ("twelve", "12"),
    ("fifteen", "15"),
    ("twenty", "20"),
    ("thirty", "30"),
    ("forty", "40"),
    ("fifty", "50"),
    ("hundred", "100"),
];

/// Words such as CPU and HTTP are the trade's own. A longer one is somebody's constant.
const LONGEST_ACRONYM: usize = 5;

/// Everything that some texts state.
pub struct Known {
    text: String,
    /// Only numbers that stand alone, so that the 18 of a date vouches for no "18 replicas".
    numbers: HashSet<String>,
}

impl Known {
    pub fn from_texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let text = texts.into_iter().collect::<Vec<_>>().join("\n").to_lowercase();
        let parts = words(&text).flat_map(|word| word.split(['=', '/', '>', '<']));
        Self { numbers: parts.filter_map(number).collect(), text }
    }

    /// Whether every specific in `claim` is one of these.
    pub fn covers(&self, claim: &str) -> bool {
        let mut code = claim.split('`').skip(1).step_by(2).flat_map(words);
        let mut sentences = claim.split_inclusive(['\n', '!', '?']).flat_map(|it| it.split(". "));
        code.all(|word| has_word(&self.text, word))
            && sentences.all(|sentence| {
                words(sentence).enumerate().all(|(place, word)| self.allows(word, place == 0))
            })
    }

    fn allows(&self, word: &str, starts_sentence: bool) -> bool {
        let word = word.trim_end_matches("'s").trim_end_matches("’s");
        if let Some(number) = number(&word.to_lowercase()) {
            self.numbers.contains(&number)
        } else if is_identifier(word) {
            has_word(&self.text, word) || has_word(&self.text, word.trim_end_matches('s'))
        } else if !starts_sentence && is_proper_noun(word) {
            // Not a whole word, so that "PostgreSQL" vouches for "Postgres".
            self.text.contains(&word.to_lowercase())
        } else {
            true
        }
    }
}

/// Whether `word` is in `text`, in any letter case, and is not part of a longer word or version.
pub(super) fn has_word(text: &str, word: &str) -> bool {
    let (text, word) = (text.to_lowercase(), word.to_lowercase());
    text.match_indices(&word).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_edge = |c: char| !c.is_alphanumeric() && !matches!(c, '/' | '-' | '_');
    text.split(|c: char| c.is_whitespace() || "()[]{}\"“”`;—".contains(c))
        .map(move |word| word.trim_matches(is_edge))
        .filter(|word| word.contains(char::is_alphanumeric))
}

/// The digits of a count or a quantity in lower case, such as "1,200", "30s" or "five".
fn number(word: &str) -> Option<String> {
    if let Some((_, digits)) = NUMBER_WORDS.iter().find(|(name, _)| *name == word) {
        return Some((*digits).to_owned());
    }
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','));
    let digits = &word[..word.len() - unit.len()];
    let is_unit = unit.is_empty() || UNITS.split(' ').any(|it| it == unit.trim_start_matches('-'));
    (is_unit && !digits.is_empty()).then(|| digits.replace(',', ""))
}

/// A revision, a version, a class, a setting, a flag, a path or an address.
fn is_identifier(word: &str) -> bool {
    let letters: Vec<char> = word.chars().collect();
    let has_hump = letters.windows(2).any(|pair| pair[0].is_lowercase() && pair[1].is_uppercase());
    let capitals = letters.iter().filter(|letter| letter.is_uppercase()).count();
    let is_dotted = word.contains('.') && !matches!(word, "e.g" | "i.e");
    has_hump
        || is_dotted
        || capitals > LONGEST_ACRONYM
        || capitals > 1 && letters.len() - capitals > 2 && !word.contains(['-', '/'])
        || word.starts_with(['/', '-'])
        || word.contains(|c: char| c.is_numeric() || matches!(c, '_' | '=' | '@' | ':'))
}

fn is_proper_noun(word: &str) -> bool {
    let mut letters = word.chars();
    word.len() > 2
        && letters.next().is_some_and(char::is_uppercase)
        && letters.all(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::Known;

    fn known() -> Known {
        Known::from_texts([
            "java.net.SocketTimeoutException after 30 s on PostgreSQL 14.2, 1,200 requests waiting",
            "INC-77 on 2026-03-18: max_conns=5, since revision 9fc31ab",
        ])
    }

    #[test]
    fn what_is_on_record_may_be_said_in_other_ways() {
        for claim in [
            "A SocketTimeoutException ends each request after 30s.",
            "Postgres 14.2 had 1200 requests and five connections (INC-77).",
            "Check `max_conns`, e.g. against CPU and DNS load. Revision 9fc31ab changed it.",
            "A 30-second wait is a well-known sign of I/O trouble.",
        ] {
            assert!(known().covers(claim), "{claim}");
        }
    }

    #[test]
    fn what_is_not_on_record_is_invented() {
        for claim in [
            "A PoolExhaustedException is thrown.",
            "An IOException is thrown.",
            "It has 18 replicas.",
            "It has 77 replicas.",
            "It has three replicas.",
            "It began with revision 9fc31ac.",
            "It runs version 14.3.",
            "It fails with ECONNRESET.",
            "The trouble is in Kafka.",
            "Look at `vacuum`.",
            "Look in /etc/hosts.",
            "See https://fix.example/now.",
            "Pass --force.",
        ] {
            assert!(!known().covers(claim), "{claim}");
        }
    }
}
