//! What `/metrics` reports. No label names a bank, a person or an incident.

mod models;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use precedent_agent::Agent;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use models::ModelMetrics;

use crate::access::Caller;
use crate::app::App;
use crate::error::{Error, Result};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
}

impl Metrics {
    pub fn new(agent: Arc<Agent>) -> Self {
        let requests = Family::default();
        let durations: Family<_, _> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 2.0, 15)));
        let mut registry = Registry::with_prefix("precedent");
        registry.register("http_requests", "Requests answered", requests.clone());
        registry.register("http_request_duration_seconds", "Time to answer", durations.clone());
        registry.register_collector(Box::new(ModelMetrics(agent)));
        Self { registry, requests, durations }
    }

    pub fn answered(&self, route: &str, status: StatusCode, took: Duration) {
        let route = ("route", route.to_owned());
        self.requests.get_or_create(&[route.clone(), ("status", status.as_str().to_owned())]).inc();
        self.durations.get_or_create(&[route]).observe(took.as_secs_f64());
    }
}

/// Metrics for Prometheus.
#[utoipa::path(get, path = "/metrics", tag = "server", responses((status = OK, body = String)))]
pub async fn metrics(_: Caller, State(app): State<App>) -> Result<impl IntoResponse> {
    let mut body = String::new();
    text::encode(&mut body, &app.metrics.registry).map_err(Error::internal)?;
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], body))
}
