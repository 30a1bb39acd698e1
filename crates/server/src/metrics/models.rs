//! What the language model and the embedding service have been asked, read at each scrape.

use std::fmt;
use std::sync::Arc;

use precedent_agent::Agent;
use precedent_agent::model::Usage;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::ConstCounter;

/// A counter's name and help, and how to read it.
type Counter = (&'static str, &'static str, fn(&Usage) -> f64);

const COUNTERS: [Counter; 5] = [
    ("model_replies", "Requests that got a reply of the right type", |it| it.answered as f64),
    ("model_failures", "Requests that did not, after any retry", |it| it.failed as f64),
    ("model_prompt_tokens", "Tokens sent, as the service counts", |it| it.prompt_tokens as f64),
    ("model_completion_tokens", "Tokens received", |it| it.completion_tokens as f64),
    ("model_wait_seconds", "Time spent waiting for replies", |it| it.waited.as_secs_f64()),
];

pub struct ModelMetrics(pub Arc<Agent>);

impl fmt::Debug for ModelMetrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ModelMetrics")
    }
}

impl Collector for ModelMetrics {
    fn encode(&self, mut encoder: DescriptorEncoder<'_>) -> fmt::Result {
        for (name, help, read) in COUNTERS {
            let mut family = encoder.encode_descriptor(name, help, None, MetricType::Counter)?;
            for (purpose, usage) in self.0.model_usage() {
                let labels = [("purpose", purpose)];
                ConstCounter::new(read(&usage)).encode(family.encode_family(&labels)?)?;
            }
        }
        Ok(())
    }
}
