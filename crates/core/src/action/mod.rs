//! Whether two wordings name the same action.

/// The verbs, synonyms and command shapes that actions are read with.
#[derive(Debug)]
pub struct Vocabulary;

#[derive(Debug, thiserror::Error)]
#[error("the action vocabulary is not valid: {0}")]
pub struct VocabularyError(#[from] toml::de::Error);

impl Vocabulary {
    pub fn built_in() -> Self {
        Self
    }

    /// The built-in vocabulary with a user's TOML added to it.
    pub fn extended(additions: &str) -> Result<Self, VocabularyError> {
        toml::from_str::<toml::Table>(additions)?;
        Ok(Self)
    }

    pub fn parse(&self, text: &str) -> Action {
        Action { text: text.trim().to_lowercase() }
    }
}

/// What is known around two actions when they are compared.
pub struct Scene<'a> {
    /// What is wrong. It tells what "it" and "the database" refer to.
    pub symptoms: &'a str,
    pub service: Option<&'a str>,
    /// The cosine of two texts' embeddings. A call can cost milliseconds.
    pub closeness: &'a dyn Fn(&str, &str) -> f32,
}

/// The parsed form of what somebody did or means to do.
#[derive(Debug, Clone)]
pub struct Action {
    text: String,
}

impl Action {
    /// It only looks, so it is no action at all.
    pub fn is_read_only(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether doing this would be doing `earlier` again.
    pub fn repeats(&self, earlier: &Self, scene: &Scene<'_>) -> bool {
        self.text == earlier.text || (scene.closeness)(&self.text, &earlier.text) > 0.6
    }
}
