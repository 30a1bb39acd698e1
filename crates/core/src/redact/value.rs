//! Tells a secret from the ordinary words that also follow "password" or "token".

use super::MARKER;

/// What errors, settings and manuals put where a secret could stand.
const ORDINARY_WORDS: &str = "all and argument changed correct denied disabled empty enabled error \
    expired failed false flag hidden incorrect invalid is masked mismatch missing n/a nil no none \
    not null option or parameter redacted rejected required reset revoked rotated string the to \
    true unauthorized unchanged undefined unknown unset was wrong yes";

const SHORTEST_TOKEN: usize = 6;
const LONGEST_COUNT: usize = 9;

/// How much a matched value must look like a secret. The vaguer the context, the more.
#[derive(Debug, Clone, Copy)]
pub enum Value {
    /// Anything but a placeholder or an ordinary word.
    Any,
    /// Also too long for a parser's token, and no mere count.
    Long,
    /// Also mixes letters with digits or symbols, as words and names do not.
    Random,
    /// Digits that pass a payment card's checksum.
    Card,
}

impl Value {
    pub fn is_secret(self, value: &str) -> bool {
        if is_placeholder(value) || is_path(value) || is_ordinary_word(value) {
            return false;
        }
        match self {
            Self::Any => true,
            Self::Long => value.len() >= SHORTEST_TOKEN && !is_count(value),
            Self::Random => looks_random(value),
            Self::Card => passes_luhn(value),
        }
    }
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10));
    let weighted = digits.zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighted.map(|product| product / 10 + product % 10).sum::<u32>().is_multiple_of(10)
}

fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    value.contains(MARKER.trim_end_matches(']'))
        || ["${", "$(", "{{", "%("].iter().any(|opening| value.starts_with(opening))
        || value.strip_prefix('$').is_some_and(is_variable)
        || (value.starts_with('<') && value.ends_with('>'))
        || !value.chars().any(char::is_alphanumeric)
}

/// Base64 can start with a slash too, but it has capitals.
fn is_path(value: &str) -> bool {
    ["/", "./", "~/"].iter().any(|root| value.starts_with(root))
        && !value.chars().any(|c| c.is_ascii_uppercase())
}

fn is_ordinary_word(value: &str) -> bool {
    ORDINARY_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(value))
}

fn is_count(value: &str) -> bool {
    value.len() <= LONGEST_COUNT && value.chars().all(|c| c.is_ascii_digit())
}

fn looks_random(value: &str) -> bool {
    value.split(['-', '_', '.', ':', '/', '=', '(', ',']).any(|run| {
        run.len() >= SHORTEST_TOKEN
            && run.contains(|c: char| c.is_ascii_alphabetic())
            && run.contains(|c: char| c.is_ascii_digit() || "!@#$%^&+".contains(c))
    })
}
