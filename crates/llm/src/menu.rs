//! A closed set of options. A model answers with a number, so it cannot reword one.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Error, Model, Question, Result, Shape};

const REPLY_TOKENS: usize = 200;

pub struct Menu {
    options: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice {
    /// The place of the chosen option, from zero.
    pub index: usize,
    /// The model's own words, which nothing has checked.
    pub reason: String,
}

impl Menu {
    pub fn new(options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { options: options.into_iter().map(Into::into).collect() }
    }

    /// The options by their numbers, to put in a question's data.
    pub fn listing(&self) -> Value {
        self.numbers().zip(self.options.iter().cloned()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty()
    }

    pub fn shape(&self) -> Shape {
        Shape::one_of(self.numbers())
    }

    /// The place of the option that `answer` gives the number or the very words of.
    pub fn find(&self, answer: &Value) -> Result<usize> {
        let answer = answer.as_str().map_or_else(|| answer.to_string(), |text| text.trim().into());
        let by_words = || self.options.iter().position(|text| text.eq_ignore_ascii_case(&answer));
        self.numbers()
            .position(|number| number == answer)
            .or_else(by_words)
            .ok_or(Error::NotOffered)
    }

    /// The question that [`Model::choose`] asks.
    pub fn question(&self, instructions: &'static str, context: &Value) -> Question {
        let data = json!({ "context": context, "options": self.listing() });
        let shape = Shape::object([("choice", self.shape()), ("reason", Shape::text())]);
        Question::new(instructions, data, shape).with_reply_tokens(REPLY_TOKENS)
    }

    fn numbers(&self) -> impl Iterator<Item = String> + use<> {
        (1..=self.options.len()).map(|number| number.to_string())
    }
}

impl Model {
    /// Has the model pick from `menu`. It sees `{"context", "options"}`, and replies with
    /// `{"choice", "reason"}`.
    pub fn choose(
        &self,
        instructions: &'static str,
        context: &Value,
        menu: &Menu,
    ) -> Result<Choice> {
        #[derive(Deserialize)]
        struct Reply {
            choice: Value,
            reason: Option<String>,
        }
        let Reply { choice, reason } = self.ask(&menu.question(instructions, context))?;
        Ok(Choice { index: menu.find(&choice)?, reason: reason.unwrap_or_default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_options_number_or_words_choose_it() {
        let menu = Menu::new(["Drain the node", "Roll back"]);
        for answer in [json!(2), json!("2"), json!(" roll back")] {
            assert_eq!(menu.find(&answer), Ok(1));
        }
        for answer in [json!(0), json!("3"), json!("Roll back, then reboot"), json!(null)] {
            assert_eq!(menu.find(&answer), Err(Error::NotOffered));
        }
    }
}
