use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use precedent_memory::embed::{LocalEmbedder, ModelFiles};
use precedent_memory::{Memory, Store};
use tempfile::TempDir;

use super::*;

/// One database and one clock, for any number of agents.
struct Queue {
    folder: TempDir,
    second: Arc<AtomicI64>,
}

impl Queue {
    fn with(names: &[&str]) -> Self {
        let queue = Self { folder: TempDir::new().unwrap(), second: Arc::default() };
        let agent = queue.agent();
        for name in names {
            let (payload, due_at) = (name.to_uppercase(), agent.now());
            let job = NewJob { kind: "errand", name, owner: None, payload, due_at };
            agent.enqueue(&BankName::default(), job).unwrap();
        }
        queue
    }

    fn agent(&self) -> Agent {
        let store = Store::open(self.folder.path().join("db").to_str().unwrap()).unwrap();
        let unused = LocalEmbedder::new(ModelFiles::Supplied(self.folder.path().to_owned()));
        let second = Arc::clone(&self.second);
        Agent::new(Memory::new(store, Arc::new(unused)))
            .with_clock(move || Timestamp::from_second(second.load(Ordering::SeqCst)).unwrap())
    }

    fn pass(&self, seconds: i64) {
        self.second.fetch_add(seconds, Ordering::SeqCst);
    }

    fn job(&self, name: &str) -> Job {
        let bank = BankName::default();
        self.agent().read(&bank, |db, bank| jobs::named(db, bank, "errand", name)).unwrap().unwrap()
    }
}

#[derive(Default)]
struct Errands {
    seen: Mutex<Vec<String>>,
    is_down: bool,
}

impl Handler for Errands {
    fn kind(&self) -> &'static str {
        "errand"
    }

    fn run(&self, _: &Agent, _: &Job, payload: &str) -> Result<(), Setback> {
        self.seen.lock().unwrap().push(payload.to_owned());
        if self.is_down { Err(Setback::Passing("down".to_owned())) } else { Ok(()) }
    }
}

#[test]
fn rival_workers_run_each_name_once() {
    let (queue, errands) = (Queue::with(&["a", "b", "a", "c", "d"]), Errands::default());
    thread::scope(|scope| {
        for agent in [queue.agent(), queue.agent(), queue.agent()] {
            let errands = &errands;
            scope.spawn(move || while agent.run_due_job(errands).unwrap() {});
        }
    });
    let mut seen = errands.seen.into_inner().unwrap();
    seen.sort();
    assert_eq!(seen, ["A", "B", "C", "D"]);
}

#[test]
fn a_dead_workers_job_passes_to_another_when_its_lease_ends() {
    let (queue, errands) = (Queue::with(&["a"]), Errands::default());
    let (dead, heir) = (queue.agent(), queue.agent());
    let (held, _) = dead.claim("errand").unwrap().unwrap();
    assert!(!heir.run_due_job(&errands).unwrap());
    queue.pass(LEASE.as_secs());
    assert!(heir.run_due_job(&errands).unwrap());
    assert!(!dead.advance(&held, Step::Fail { error: "late" }).unwrap());
    assert_eq!(queue.job("a").state, State::Completed);
}

#[test]
fn a_failing_job_backs_off_and_is_given_up_in_the_end() {
    let (queue, errands) = (Queue::with(&["a"]), Errands { is_down: true, ..Errands::default() });
    let agent = queue.agent();
    while agent.run_due_job(&errands).unwrap() {
        assert!(!agent.run_due_job(&errands).unwrap());
        queue.pass(3600);
    }
    let job = queue.job("a");
    assert_eq!((job.state, job.attempts), (State::Failed, MAX_ATTEMPTS));
    assert_eq!(job.error.as_deref(), Some("down"));
}
