//! The kinds of trouble that customers bring, and the words in which they bring them.

use std::sync::LazyLock;

use serde::Deserialize;

pub(super) static GUIDE: LazyLock<Guide> =
    LazyLock::new(|| toml::from_str(include_str!("guide.toml")).expect("the guide is valid"));

/// `guide.toml` explains each list.
#[derive(Deserialize)]
pub(super) struct Guide {
    pub greetings: Cues,
    pub thanks: Cues,
    pub referenced: Cues,
    pub trouble: Cues,
    pub expected: Cues,
    pub harmless: Cues,
    pub persists: Cues,
    pub settled: Cues,
    pub hedges: Cues,
    pub bygone: Cues,
    pub tried: Cues,
    pub topics: Vec<Topic>,
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq, Deserialize)]
pub(super) struct Topic {
    pub id: String,
    /// How the agent speaks of it, alone and before a reference.
    pub alone: String,
    pub before: String,
    pub about: Cues,
    #[serde(default)]
    pub settled_by: Cues,
    /// The topic that cannot still be open once this one is raised.
    pub ends: Option<String>,
    #[serde(default)]
    pub needs_reference: bool,
    pub steps: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Step {
    pub id: String,
    pub advice: String,
    pub cues: Cues,
}

/// Phrases, each as its words.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(from = "String")]
pub(super) struct Cues(Vec<Vec<String>>);

impl Cues {
    /// Where in `words` a phrase starts.
    pub fn positions<'a>(&'a self, words: &'a [String]) -> impl Iterator<Item = usize> + 'a {
        let fits = |(cue, word): (&String, &String)| {
            cue.strip_suffix('*').map_or(cue == word, |start| word.starts_with(start))
        };
        let opens = move |phrase: &[String], rest: &[String]| {
            phrase.len() <= rest.len() && phrase.iter().zip(rest).all(fits)
        };
        (0..words.len()).filter(move |at| self.0.iter().any(|phrase| opens(phrase, &words[*at..])))
    }
}

impl From<String> for Cues {
    fn from(list: String) -> Self {
        let words = |phrase: &str| phrase.split_whitespace().map(str::to_owned).collect();
        Self(list.split(',').map(words).collect())
    }
}
