//! Named groups of phrases, kept in the files under `data/`.
//!
//! A phrase is a regular expression over a sentence's plain spelling, and matches whole words.
//! `{name}` stands for an entry of `data/words.toml`, and ` ..` for up to four words of one clause.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// No mark that ends a clause, nor the word "but".
const GAP: &str = r"(?: (?:[^ b.,;:()\-][^ ]*|b|b[^ u][^ ]*|bu[^ t][^ ]*|but[^ ]+)){0,4}?";

static WORDS: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| load(include_str!("data/words.toml")));

/// Parses a data file that is built into the program.
pub fn load<T: DeserializeOwned>(data: &str) -> T {
    toml::from_str(data).expect("the tests read every built-in data file")
}

#[derive(Debug, Deserialize)]
pub struct Cue {
    #[serde(default)]
    at: Anchor,
    phrases: Vec<String>,
    #[serde(skip)]
    regex: OnceLock<Regex>,
}

/// Where in the given words a phrase has to stand.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Anchor {
    #[default]
    Anywhere,
    Start,
    End,
    Whole,
}

impl Cue {
    pub fn is_in(&self, plain: &str) -> bool {
        self.regex().is_match(plain.as_bytes())
    }

    /// Every match, with the space on each side of it.
    pub fn find_in(&self, plain: &str) -> impl Iterator<Item = Range<usize>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let found = self.regex().find_at(plain.as_bytes(), from)?;
            from = found.end() - 1;
            Some(found.range())
        })
    }

    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            RegexBuilder::new(&self.pattern())
                .unicode(false)
                .build()
                .expect("the tests compile every built-in cue")
        })
    }

    fn pattern(&self) -> String {
        let mut phrases = self.phrases.join("|").replace(" ..", GAP);
        for (name, words) in WORDS.iter() {
            phrases = phrases.replace(&format!("{{{name}}}"), &format!("(?:{words})"));
        }
        match self.at {
            Anchor::Anywhere => format!(" (?:{phrases}) "),
            Anchor::Start => format!("^ (?:{phrases}) "),
            Anchor::End => format!(" (?:{phrases}) $"),
            Anchor::Whole => format!("^ (?:{phrases}) $"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::sentence::Sentence;

    #[derive(Deserialize)]
    struct Examples {
        matches: Vec<String>,
        #[serde(default)]
        ignores: Vec<String>,
    }

    #[test]
    fn every_cue_matches_its_examples_and_ignores_its_counterexamples() {
        let mut wrong = Vec::new();
        for data in [
            include_str!("data/categories.toml"),
            include_str!("data/facts.toml"),
            include_str!("data/gauges.toml"),
            include_str!("data/grammar.toml"),
            include_str!("data/page.toml"),
            include_str!("data/reports.toml"),
            include_str!("data/sections.toml"),
        ] {
            let cues: BTreeMap<String, Cue> = load(data);
            for (name, examples) in load::<BTreeMap<String, Examples>>(data) {
                let holds = |text: &&String| cues[&name].is_in(Sentence::whole(text).all());
                let missed = examples.matches.iter().filter(|text| !holds(text));
                let caught = examples.ignores.iter().filter(holds);
                wrong.extend(missed.chain(caught).map(|text| format!("{name}: {text}")));
            }
        }
        assert_eq!(wrong, [""; 0]);
    }
}
