//! Lets memory embed through the same client that the language model uses.

use std::sync::Arc;

use precedent_llm::{Embeddings, Usage};
use precedent_memory::vector::Vector;
use precedent_memory::{Embedder, Error, Result, Topic};

use crate::Agent;

pub(crate) struct RemoteEmbedder {
    embeddings: Embeddings,
    name: String,
}

impl Agent {
    /// New banks get this embedder, and others keep theirs until they are reindexed. Action
    /// phrases stay on the built-in model, so that no service has a say in what is the same action.
    pub fn with_embeddings(self, embeddings: Embeddings) -> Self {
        let remote = Arc::new(RemoteEmbedder { name: embeddings.name(), embeddings });
        Self { memory: self.memory.preferring(remote.clone()), remote: Some(remote), ..self }
    }

    /// What this process has asked of each service that is configured, by its purpose.
    pub fn model_usage(&self) -> impl Iterator<Item = (&'static str, Usage)> {
        let chat = self.model().map(|model| ("chat", model.endpoint()));
        let embedding = self.remote.as_ref().map(|it| ("embedding", it.embeddings.endpoint()));
        chat.into_iter().chain(embedding).map(|(purpose, endpoint)| (purpose, endpoint.usage()))
    }
}

impl Embedder for RemoteEmbedder {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_ready(&self) -> bool {
        true
    }

    fn embed(&self, text: &str, topic: Topic) -> Result<Vector> {
        Ok(self.embed_all(&[text], topic)?.swap_remove(0))
    }

    fn embed_all(&self, texts: &[&str], _: Topic) -> Result<Vec<Vector>> {
        let vectors = self.embeddings.embed(texts).map_err(|error| Error::Service(error.into()))?;
        Ok(vectors.iter().map(|values| Vector::quantize(values)).collect())
    }
}
