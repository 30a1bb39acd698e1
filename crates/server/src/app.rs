//! What every handler shares, and the one way to run a use case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use precedent_agent::Agent;
use precedent_agent::model::ModelStatus;
use precedent_core::BankName;
use tokio::sync::{Mutex, Semaphore};

use crate::error::{Error, Result};
use crate::hooks::Hooks;
use crate::metrics::Metrics;

/// Far more than there are cores, since a use case may be waiting for a database or a model.
const MAX_RUNNING: u32 = 64;

/// How long a request waits for its turn before it is shed.
const PATIENCE: Duration = Duration::from_secs(2);

/// Probing the language model costs tokens, so its answer is kept for this long.
const PROBE_KEPT: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The bank of a request that names none.
    pub bank: BankName,
    /// The author of writes that need no token.
    pub local_author: String,
    pub on_loopback: bool,
    pub hooks: Hooks,
}

impl Settings {
    /// With a hook's secret set, somebody outside is meant to get here: loopback is not private.
    pub fn always_needs_token(&self) -> bool {
        !self.on_loopback || self.hooks.has_secret()
    }
}

#[derive(Clone)]
pub struct App {
    agent: Arc<Agent>,
    turns: Arc<Semaphore>,
    last_probe: Arc<Mutex<Option<(Instant, ModelStatus)>>>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) metrics: Arc<Metrics>,
}

impl App {
    pub fn new(agent: Arc<Agent>, settings: Settings) -> Self {
        Self {
            metrics: Arc::new(Metrics::new(Arc::clone(&agent))),
            agent,
            turns: Arc::new(Semaphore::new(MAX_RUNNING as usize)),
            last_probe: Arc::default(),
            settings: Arc::new(settings),
        }
    }

    /// Runs a use case once it gets a turn, or fails with 503.
    ///
    /// Other requests move to another thread meanwhile, so `work` can borrow, and it is never cut
    /// short by a client that leaves. To race it against a timer, spawn it as a task.
    pub(crate) async fn run<T>(
        &self,
        work: impl FnOnce(&Agent) -> precedent_agent::Result<T>,
    ) -> Result<T> {
        let Ok(Ok(_turn)) = tokio::time::timeout(PATIENCE, self.turns.acquire()).await else {
            return Err(Error::overloaded());
        };
        let guarded = || catch_unwind(AssertUnwindSafe(|| work(&self.agent)));
        Ok(tokio::task::block_in_place(guarded).map_err(|_| Error::internal("it panicked"))??)
    }

    pub(crate) fn has_model(&self) -> bool {
        self.agent.model().is_some()
    }

    pub(crate) async fn model_status(&self) -> Result<ModelStatus> {
        let mut last = self.last_probe.lock().await;
        if let Some((_, status)) = last.as_ref().filter(|(at, _)| at.elapsed() < PROBE_KEPT) {
            return Ok(status.clone());
        }
        let status = self.run(|agent| Ok(agent.model_status())).await?;
        *last = Some((Instant::now(), status.clone()));
        Ok(status)
    }

    pub(crate) async fn warm(self) {
        if self.run(|agent| agent.warm(&self.settings.bank)).await.is_err() {
            tracing::warn!("memory is not ready; the first request will try again");
        }
    }

    /// Waits until no use case is running.
    pub(crate) async fn idle(&self) {
        drop(self.turns.acquire_many(MAX_RUNNING).await);
    }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;
    use precedent_memory::embed::{LocalEmbedder, ModelFiles};
    use precedent_memory::{Memory, Store};

    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn overload_and_a_panic_fail_one_request_and_leave_the_server_working() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().join("db").to_str().unwrap()).unwrap();
        let unused = LocalEmbedder::new(ModelFiles::Supplied(folder.path().to_owned()));
        let agent = Agent::new(Memory::new(store, Arc::new(unused)));
        let app = App::new(Arc::new(agent), Settings::default());

        let every_turn = app.turns.acquire_many(MAX_RUNNING).await.unwrap();
        let shed = app.run(Agent::banks).await.unwrap_err();
        drop(every_turn);
        let crashed = app.run::<()>(|_| panic!("a bug")).await.unwrap_err();

        assert_eq!(shed.status, StatusCode::SERVICE_UNAVAILABLE);
        assert_eq!(crashed.status, StatusCode::INTERNAL_SERVER_ERROR);
        assert!(app.run(Agent::banks).await.is_ok());
    }
}
