//! Cuts a text into passages that are short enough to embed: one a turn, paragraph or so.

use serde::Deserialize;
use unicode_segmentation::UnicodeSegmentation;

use super::lexicon::LEXICON;

/// About a hundred words of English, or two hundred Chinese characters.
const MAX_BYTES: usize = 640;
const MAX_SPEAKER_WORDS: usize = 3;
const MAX_SPEAKER_BYTES: usize = 48;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    pub speaker: Option<String>,
    pub words: String,
}

/// One turn of a chat, as language-model APIs write it.
#[derive(Deserialize)]
struct Message {
    role: String,
    content: String,
}

/// A short text by one speaker stays whole. Only a blank text gives no passage.
pub fn passages(text: &str) -> Vec<Passage> {
    let turns = chat_messages(text).unwrap_or_else(|| turns(text));
    let cut = |Passage { speaker, words }| {
        pieces(&words).into_iter().map(move |words| Passage { speaker: speaker.clone(), words })
    };
    turns.into_iter().flat_map(cut).collect()
}

fn chat_messages(text: &str) -> Option<Vec<Passage>> {
    let messages: Vec<Message> = serde_json::from_str(text).ok()?;
    let is_chat = messages.iter().any(|message| !message.content.trim().is_empty())
        && messages.iter().all(|message| (1..=MAX_SPEAKER_BYTES).contains(&message.role.len()));
    let turn = |Message { role, content }| Passage { speaker: Some(role), words: content };
    is_chat.then(|| messages.into_iter().map(turn).collect())
}

fn turns(text: &str) -> Vec<Passage> {
    let mut turns: Vec<Passage> = Vec::new();
    for line in text.split_inclusive('\n') {
        match (spoken(line), turns.last_mut()) {
            (Some(turn), _) => turns.push(turn),
            (None, Some(turn)) => turn.words.push_str(line),
            (None, None) => turns.push(Passage { speaker: None, words: line.to_owned() }),
        }
    }
    turns
}

/// "Ines: see you there".
fn spoken(line: &str) -> Option<Passage> {
    let (name, words) = line.trim_start().split_once(": ")?;
    let is_role = LEXICON.agents.contains(name) || LEXICON.users.contains(name);
    let is_part_of_name = |word: &str| {
        word.starts_with(char::is_uppercase)
            && word.chars().all(|c| c.is_alphabetic() || "-'.".contains(c))
            && !LEXICON.headings.contains(&word.to_lowercase())
    };
    let is_name = name.len() <= MAX_SPEAKER_BYTES
        && name.split(' ').count() <= MAX_SPEAKER_WORDS
        && name.split(' ').all(is_part_of_name);
    ((is_role || is_name) && !words.trim().is_empty())
        .then(|| Passage { speaker: Some(name.to_owned()), words: words.to_owned() })
}

/// Whole sentences, as many as fit. A blank line ends a piece that is at least half full.
fn pieces(text: &str) -> Vec<String> {
    if text.trim().len() <= MAX_BYTES {
        return Vec::from_iter(Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
    }
    let mut pieces = vec![String::new()];
    for part in text.split_sentence_bounds().flat_map(within_limit) {
        let ends_paragraph = |piece: &str| part.trim().is_empty() && piece.len() > MAX_BYTES / 2;
        match pieces.last_mut() {
            Some(piece) if piece.len() + part.len() <= MAX_BYTES && !ends_paragraph(piece) => {
                piece.push_str(part);
            }
            _ => pieces.push(part.to_owned()),
        }
    }
    pieces.iter().map(|piece| piece.trim().to_owned()).filter(|piece| !piece.is_empty()).collect()
}

/// Cuts an endless sentence at spaces, or anywhere if it has none.
fn within_limit(mut sentence: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let limit = sentence.floor_char_boundary(MAX_BYTES);
        let space = sentence[..limit].rfind(' ').filter(|_| limit < sentence.len());
        let (part, rest) = sentence.split_at(space.map_or(limit, |space| space + 1));
        sentence = rest;
        (!part.is_empty()).then_some(part)
    })
}

#[cfg(test)]
mod tests {
    use super::{MAX_BYTES, passages};

    fn speakers(text: &str) -> Vec<String> {
        passages(text).into_iter().map(|passage| passage.speaker.unwrap_or_default()).collect()
    }

    #[test]
    fn a_transcript_is_cut_into_turns() {
        assert_eq!(speakers("Ines: Lunch?\nOr tea?\nOmar Aziz: Tea."), ["Ines", "Omar Aziz"]);
        let chat =
            r#"[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]"#;
        assert_eq!(speakers(chat), ["user", "assistant"]);
        assert_eq!(speakers("Note: the lift is out. Take the stairs."), [""]);
    }

    #[test]
    fn a_long_text_is_cut_without_loss() {
        for text in ["The tide came in. ".repeat(200), "潮水涨了".repeat(400), "word ".repeat(900)]
        {
            let cut = passages(&text);
            assert!(cut.iter().all(|passage| passage.words.len() <= MAX_BYTES));
            let kept: String = cut.into_iter().map(|passage| passage.words).collect();
            assert_eq!(kept.replace(' ', ""), text.replace(' ', ""));
        }
    }
}
