//! Splits text into words, including the words inside names such as `KubeNodeNotReady`.

use unicode_normalization::UnicodeNormalization;

/// What holds the parts of a host name, a path, a version or an error code together.
const JOINERS: [char; 4] = ['-', '_', '.', '/'];
const APOSTROPHES: [char; 2] = ['\'', '’'];

/// The words of a text, in lower case and without accents.
#[derive(Debug, Default)]
pub(super) struct Words {
    /// In the order of the text, with names taken apart.
    pub running: Vec<String>,
    /// The names that were taken apart, each as it was written.
    pub joined: Vec<String>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let plain: Vec<char> = text.nfkd().filter(|c| !is_accent(*c)).nfc().collect();
        let mut words = Self::default();
        for run in plain.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            if is_unspaced(run[0]) {
                words.add_unspaced(run);
            } else {
                words.add_spaced(&String::from_iter(run));
            }
        }
        words
    }

    /// With no spaces to go by, each character and each pair of neighbours stands for a word.
    fn add_unspaced(&mut self, run: &[char]) {
        self.running.extend(run.iter().map(char::to_string));
        self.joined.extend(run.windows(2).map(String::from_iter));
    }

    fn add_spaced(&mut self, text: &str) {
        let is_inside =
            |c: char| c.is_alphanumeric() || JOINERS.contains(&c) || APOSTROPHES.contains(&c);
        for token in text.split(|c| !is_inside(c)) {
            let token = token.trim_matches(|c: char| !c.is_alphanumeric());
            if is_negation(token) {
                self.running.push("not".to_owned());
            } else {
                token.split(APOSTROPHES).for_each(|name| self.add_name(name));
            }
        }
    }

    fn add_name(&mut self, name: &str) {
        if name.contains(JOINERS) {
            self.joined.push(name.to_lowercase());
        }
        for part in name.split(JOINERS).filter(|part| !part.is_empty()) {
            let pieces = split_where(part, |at| starts_hump(at) || starts_number(at));
            if pieces.len() > 1 {
                self.joined.push(part.to_lowercase());
            }
            self.running.extend(pieces.into_iter().map(str::to_lowercase));
        }
    }
}

/// Puts spaces between the words of `CamelCase` names, which an embedder would cut at random.
pub(crate) fn spell_out(text: &str) -> String {
    split_where(text, starts_hump).join(" ")
}

/// A text, divided at some place.
type Place<'a> = (&'a [u8], &'a [u8]);

/// `is_start` must hold only before an ASCII character.
fn split_where(text: &str, is_start: impl Fn(Place<'_>) -> bool) -> Vec<&str> {
    let ends = (1..text.len()).filter(|at| is_start(text.as_bytes().split_at(*at)));
    let mut start = 0;
    ends.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]).collect()
}

/// `Node|Down` and `OOM|Killed`, but not `URLs`.
fn starts_hump(place: Place<'_>) -> bool {
    matches!(
        place,
        ([.., b'a'..=b'z'], [b'A'..=b'Z', ..])
            | ([.., b'A'..=b'Z'], [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..])
    )
}

/// `web|01`, but not `p99` or `k8s`.
fn starts_number(place: Place<'_>) -> bool {
    matches!(place, ([.., a, b], [b'0'..=b'9', ..]) if a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
}

fn is_negation(token: &str) -> bool {
    let ending = token.rsplit_once(APOSTROPHES);
    token.eq_ignore_ascii_case("cannot")
        || ending.is_some_and(|(verb, end)| verb.ends_with(['n', 'N']) && matches!(end, "t" | "T"))
}

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}')
}

/// Scripts that put no space between words, or, as Korean does, between a word and its particles.
fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' // Burmese
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3040}'..='\u{30ff}' // kana
        | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}' // Han
        | '\u{ac00}'..='\u{d7af}' // Hangul
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Words, spell_out};

    fn split(text: &str) -> String {
        let Words { running, joined } = Words::of(text);
        format!("{} | {}", running.join(" "), joined.join(" "))
    }

    #[test]
    fn names_are_kept_whole_and_taken_apart() {
        assert_eq!(split("OOMKilled on web01."), "oom killed on web 01 | oomkilled web01");
        assert_eq!(split("(max_wal_size)"), "max wal size | max_wal_size");
        assert_eq!(split("URLs p99 k8s"), "urls p99 k8s | ");
    }

    #[test]
    fn every_contracted_negation_is_not() {
        assert_eq!(split("Can’t, WON'T, cannot, isn't"), "not not not not | ");
    }

    #[test]
    fn text_without_spaces_is_split_into_characters_and_pairs() {
        assert_eq!(split("Redis连接池。ＯＫ"), "redis 连 接 池 ok | 连接 接池");
    }

    #[test]
    fn alert_names_are_spelled_out() {
        assert_eq!(spell_out("TLSCertExpiry: é p99"), "TLS Cert Expiry: é p99");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_splits_without_loss(text in "([a-zA-Z0-9 ._'-]|\\PC){0,40}") {
            prop_assert_eq!(spell_out(&text).replace(' ', ""), text.replace(' ', ""));
            prop_assert!(Words::of(&text).running.iter().all(|word| !word.is_empty()));
        }
    }
}
