//! Turns what a chat service sent into the type that was asked for.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::usage::Charge;
use crate::{Error, Result};

#[derive(Deserialize)]
pub(crate) struct Completion {
    pub choices: Vec<Candidate>,
    pub usage: Option<Charge>,
}

#[derive(Deserialize)]
pub(crate) struct Candidate {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
}

impl Candidate {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let content = self.message.content.as_deref().unwrap_or_default();
        first_object(without_thoughts(content)).map_err(|problem| {
            let cut_short = self.finish_reason.as_deref() == Some("length");
            Error::InvalidReply(if cut_short { "it ran out of tokens" } else { problem }.to_owned())
        })
    }
}

/// Some chat templates open the block themselves, so only its end is looked for.
fn without_thoughts(content: &str) -> &str {
    match content.split_once("</think>") {
        Some((_, answer)) => answer,
        None if content.trim_start().starts_with("<think>") => "",
        None => content,
    }
}

/// Models wrap JSON in code fences and pleasantries. The parser's own message is not passed on,
/// because it quotes words that no guard has seen.
fn first_object<T: DeserializeOwned>(answer: &str) -> Result<T, &'static str> {
    let start = answer.find('{').ok_or("it holds no JSON")?;
    T::deserialize(&mut serde_json::Deserializer::from_str(&answer[start..])).map_err(|error| {
        if error.is_data() { "it is not the JSON that was asked for" } else { "its JSON is broken" }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    struct Count {
        n: u8,
    }

    fn read(content: &str) -> Result<Count, &'static str> {
        first_object(without_thoughts(content))
    }

    #[test]
    fn thoughts_and_fences_are_dropped() {
        for content in [
            "<think>perhaps {\"n\": 1}</think>\n{\"n\": 2}",
            "perhaps {\"n\": 1}</think>{\"n\": 2}",
            "Here it is:\n```json\n{\"n\": 2}\n```",
        ] {
            assert_eq!(read(content), Ok(Count { n: 2 }), "{content}");
        }
    }

    #[test]
    fn an_unfinished_thought_is_no_answer() {
        assert_eq!(read("<think>perhaps {\"n\": 1}"), Err("it holds no JSON"));
    }
}
