//! How one service and model want a chat request written.

use serde_json::{Map, Value, json};

use crate::{Provider, Question};

/// Some models cannot stop thinking, and their thoughts count against the reply's limit.
const THINKING_TOKENS: usize = 1024;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Dialect {
    format: Format,
    limit_field: &'static str,
    thinking_tokens: usize,
    /// Temperature 0, and whatever turns thinking off.
    preferences: Map<String, Value>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Format {
    Schema,
    Object,
    Unconstrained,
}

impl Dialect {
    pub fn of(provider: Option<Provider>, model: &str) -> Self {
        let model = model.to_lowercase();
        let always_thinks = model.contains("gpt-oss");
        let effort = ("reasoning_effort", json!(if always_thinks { "low" } else { "none" }));
        let (format, thinking) = match provider {
            Some(Provider::Groq) if always_thinks => (Format::Schema, Some(effort)),
            Some(Provider::Groq) => (Format::Object, model.contains("qwen").then_some(effort)),
            Some(Provider::DashScope) => (Format::Object, Some(("enable_thinking", json!(false)))),
            Some(Provider::OpenAi) if model.starts_with("gpt-4") => (Format::Schema, None),
            Some(Provider::OpenAi | Provider::Ollama) => (Format::Schema, Some(effort)),
            Some(Provider::LlamaCpp) => {
                let off = json!({ "enable_thinking": false });
                (Format::Schema, Some(("chat_template_kwargs", off)))
            }
            None => (Format::Schema, None),
        };
        let preferences = [("temperature", json!(0))].into_iter().chain(thinking);
        Self {
            format,
            limit_field: match provider {
                Some(Provider::OpenAi | Provider::Groq) => "max_completion_tokens",
                _ => "max_tokens",
            },
            thinking_tokens: if always_thinks { THINKING_TOKENS } else { 0 },
            preferences: preferences.map(|(name, value)| (name.to_owned(), value)).collect(),
        }
    }

    pub fn request(&self, model: &str, question: &Question, data: &str) -> Value {
        let mut request = Value::Object(self.preferences.clone());
        request["model"] = model.into();
        request["messages"] = json!([
            { "role": "system", "content": question.system_message() },
            { "role": "user", "content": data },
        ]);
        request[self.limit_field] = (question.reply_tokens + self.thinking_tokens).into();
        let schema = json!({ "name": "reply", "strict": true, "schema": question.shape.0 });
        request["response_format"] = match self.format {
            Format::Schema => json!({ "type": "json_schema", "json_schema": schema }),
            Format::Object => json!({ "type": "json_object" }),
            Format::Unconstrained => return request,
        };
        request
    }

    /// This dialect without what `complaint` names, since what a model takes changes with each
    /// release. Every step gives something up, so the steps end.
    pub fn without(&self, complaint: &str) -> Option<Self> {
        let mut plainer = self.clone();
        let names = |words: &[&str]| words.iter().any(|word| complaint.contains(word));
        plainer.preferences.retain(|name, _| !complaint.contains(name.as_str()));
        if names(&["think", "reasoning"]) {
            plainer.preferences.retain(|name, _| name == "temperature");
            plainer.thinking_tokens = THINKING_TOKENS;
        }
        if names(&["response_format", "response format", "json_schema", "json_object"]) {
            plainer.format = match self.format {
                Format::Schema => Format::Object,
                Format::Object | Format::Unconstrained => Format::Unconstrained,
            };
        }
        if names(&["max_completion_tokens"]) {
            plainer.limit_field = "max_completion_tokens";
        }
        (plainer != *self).then_some(plainer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shape;

    fn request(dialect: &Dialect) -> Value {
        dialect.request("m", &Question::new("Answer.", json!({}), Shape::object([])), "{}")
    }

    #[test]
    fn each_provider_is_told_not_to_think_in_its_own_words() {
        for (provider, model, field, value) in [
            (Provider::Groq, "qwen/Qwen3-8b", "/reasoning_effort", json!("none")),
            (Provider::Groq, "openai/gpt-oss-20b", "/reasoning_effort", json!("low")),
            (Provider::DashScope, "qwen-plus", "/enable_thinking", json!(false)),
            (Provider::Ollama, "qwen3", "/reasoning_effort", json!("none")),
            (Provider::LlamaCpp, "any", "/chat_template_kwargs/enable_thinking", json!(false)),
        ] {
            let request = request(&Dialect::of(Some(provider), model));
            assert_eq!(request.pointer(field), Some(&value), "{model}");
            assert_eq!(request["temperature"], 0);
        }
    }

    #[test]
    fn json_mode_has_the_word_that_it_needs() {
        let request = request(&Dialect::of(Some(Provider::DashScope), "qwen-plus"));
        assert_eq!(request["response_format"]["type"], "json_object");
        assert!(request["messages"][0]["content"].as_str().unwrap().contains("JSON"));
    }

    #[test]
    fn only_what_was_refused_is_given_up_and_only_once() {
        let complaint = "Unsupported value: 'temperature' does not support 0 with this model.";
        let plainer = Dialect::of(Some(Provider::OpenAi), "o9").without(complaint).unwrap();
        let request = request(&plainer);
        assert_eq!(request.get("temperature"), None);
        assert_eq!(request["response_format"]["type"], "json_schema");
        assert_eq!(plainer.without(complaint), None);
    }
}
