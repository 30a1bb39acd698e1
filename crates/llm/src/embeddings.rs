//! An embedding model behind an OpenAI-compatible service.

use serde::Deserialize;
use serde_json::json;

use crate::usage::Charge;
use crate::{Endpoint, Error, Provider, Result};

/// Small models refuse more than 512 tokens, and a log runs to two bytes a token.
const MAX_TEXT_BYTES: usize = 1000;

pub struct Embeddings {
    endpoint: Endpoint,
    model: String,
    dimensions: Option<usize>,
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Embedding>,
    usage: Option<Charge>,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Embeddings {
    /// With no `dimensions`, the vectors have the model's own size.
    pub fn new(endpoint: Endpoint, model: impl Into<String>, dimensions: Option<usize>) -> Self {
        Self { endpoint, model: model.into(), dimensions }
    }

    /// Equal names give vectors that can be compared.
    pub fn name(&self) -> String {
        match self.dimensions {
            Some(dimensions) => format!("{} ({dimensions} dimensions)", self.model),
            None => self.model.clone(),
        }
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// One vector for each text, in order. A job of several batches will sit out a rate limit.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let batch_size = match self.endpoint.provider() {
            Some(Provider::OpenAi) => 128,
            // DashScope takes no more, and a gateway of any name may be in front of it.
            _ => 10,
        };
        let unhurried = texts.len() > batch_size;
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(batch_size) {
            vectors.extend(self.endpoint.meter.measure(|| self.embed_batch(batch, unhurried))?);
        }
        Ok(vectors)
    }

    fn embed_batch(&self, texts: &[&str], unhurried: bool) -> Result<Vec<Vec<f32>>> {
        let input: Vec<_> = texts.iter().map(|text| self.fit_to_send(text)).collect();
        let mut request =
            json!({ "model": self.model, "input": input, "encoding_format": "float" });
        if let Some(dimensions) = self.dimensions {
            request["dimensions"] = dimensions.into();
        }
        let Reply { mut data, usage } = self.endpoint.post("embeddings", &request, unhurried)?;
        self.endpoint.meter.charge(usage);
        data.sort_by_key(|item| item.index);
        let size = self.dimensions.or(data.first().map(|first| first.embedding.len()));
        let is_sound = |Embedding { embedding, .. }: &Embedding| {
            Some(embedding.len()) == size && embedding.iter().any(|value| value.is_normal())
        };
        if data.len() != texts.len() || !data.iter().all(is_sound) {
            let problem = "it is not one vector of the right size for each text";
            return Err(Error::InvalidReply(problem.to_owned()));
        }
        Ok(data.into_iter().map(|item| item.embedding).collect())
    }

    /// Secrets go before the cut, which could leave half of one. Services refuse an empty text.
    fn fit_to_send(&self, text: &str) -> String {
        let mut text = self.endpoint.conceal(text);
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        if text.trim().is_empty() { "-".to_owned() } else { text }
    }
}
