//! What each tool takes. The comments are what a model reads about each field.

use precedent_agent::memories::{Item, Recall, TagFilter, TagMatch};
use precedent_core::{Environment, Outcome, Situation};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trouble {
    /// The error, alert or log, as it was seen.
    symptoms: String,
    /// The service that is affected.
    service: Option<String>,
    /// Such as sev2.
    severity: Option<String>,
    /// What could change whether a fix works, such as {"postgres": "16"}.
    environment: Option<Environment>,
}

impl From<Trouble> for Situation {
    fn from(Trouble { symptoms, service, severity, environment }: Trouble) -> Self {
        Self { symptoms, service, severity, environment: environment.unwrap_or_default() }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tried {
    /// The id of the incident.
    pub incident: String,
    /// What was done, in words or as the command.
    pub action: String,
    /// `helped` is partly, or for a while.
    #[schemars(with = "String", extend("enum" = Outcome::ALL))]
    pub outcome: Outcome,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// What to remember, in whole sentences.
    content: String,
    /// Where it comes from, such as "deploy review".
    context: Option<String>,
    /// Labels to recall it by.
    #[serde(default)]
    tags: Vec<String>,
}

impl From<Note> for Item {
    fn from(Note { content, context, tags }: Note) -> Self {
        Self { content, context, tags: tags.into_iter().collect(), ..Self::default() }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// A question, or a few words.
    query: String,
    /// Only memories that have one of these labels.
    #[serde(default)]
    tags: Vec<String>,
    /// The most to return. The default is 4096.
    max_tokens: Option<usize>,
}

impl From<Query> for Recall {
    fn from(Query { query, tags, max_tokens }: Query) -> Self {
        Self {
            tags: TagFilter::Tags(tags.into_iter().collect(), TagMatch::AnyStrict),
            max_tokens: max_tokens.unwrap_or(Self::DEFAULT_TOKENS),
            ..Self::new(query)
        }
    }
}
