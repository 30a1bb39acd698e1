//! The threads that run jobs while a server is up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::Handler;
use crate::Agent;

/// How soon a worker notices a retry, or a job that another process queued.
const POLL: Duration = Duration::from_secs(1);

/// A thread for each kind of job, so that a slow kind never delays another.
///
/// Dropping it stops them without waiting: a job that is cut short falls due again.
#[must_use]
pub struct Workers {
    stopped: Arc<AtomicBool>,
}

impl Workers {
    pub fn start(agent: &Arc<Agent>, handlers: Vec<Box<dyn Handler>>) -> Self {
        let stopped = Arc::new(AtomicBool::new(false));
        for handler in handlers {
            let (agent, stopped) = (Arc::clone(agent), Arc::clone(&stopped));
            thread::spawn(move || {
                while !stopped.load(Ordering::Relaxed) {
                    run_or_rest(&agent, handler.as_ref());
                }
            });
        }
        Self { stopped }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

fn run_or_rest(agent: &Agent, handler: &dyn Handler) {
    let heard = *agent.bell.rings();
    let found_work = agent.run_due_job(handler).unwrap_or_else(|error| {
        tracing::error!(%error, kind = handler.kind(), "the queue cannot be read");
        false
    });
    if !found_work {
        agent.bell.wait(heard);
    }
}

/// Wakes this process's workers when it queues a job.
#[derive(Default)]
pub(crate) struct Bell {
    rings: Mutex<u64>,
    rung: Condvar,
}

impl Bell {
    pub fn ring(&self) {
        *self.rings() += 1;
        self.rung.notify_all();
    }

    fn rings(&self) -> MutexGuard<'_, u64> {
        self.rings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self, heard: u64) {
        drop(self.rung.wait_timeout_while(self.rings(), POLL, |rings| *rings == heard));
    }
}
