//! How much of a question a text has word for word, which neither keywords nor meaning can tell.

/// A run of this many words is no accident. A shorter question cannot be quoted in full.
const TELLING_WORDS: usize = 9;
const MAX_WORDS: usize = 64;

pub(super) struct Phrase<'a>(Vec<&'a str>);

impl<'a> Phrase<'a> {
    pub fn of(text: &'a str) -> Self {
        Self(words(text).take(MAX_WORDS).collect())
    }

    /// The longest run of its words that `text` has, from 0 for a single word to 1 for all.
    pub fn share_in(&self, text: &str) -> f32 {
        // For each word of the phrase, the length of the run that ends just before it.
        let (mut runs, mut longest) = (vec![0; self.0.len() + 1], 1);
        for word in words(text) {
            for (at, own) in self.0.iter().enumerate().rev() {
                runs[at + 1] = if own.eq_ignore_ascii_case(word) { runs[at] + 1 } else { 0 };
                longest = longest.max(runs[at + 1]);
            }
        }
        (longest - 1) as f32 / (self.0.len().max(TELLING_WORDS) - 1) as f32
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::Phrase;

    #[test]
    fn only_words_in_their_order_count_and_a_short_phrase_counts_little() {
        let error = Phrase::of("could not write to file: no space left on device");
        assert_eq!(error.share_in("ERROR Could not write to file (No space left on device)"), 1.0);
        assert_eq!(error.share_in("the disk had no space left, so we could not log"), 2.0 / 9.0);
        assert_eq!(error.share_in("device on left space no file to write not could"), 0.0);
        assert_eq!(Phrase::of("disk full").share_in("disk full"), 1.0 / 8.0);
    }
}
