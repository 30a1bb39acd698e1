use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use precedent_ingest::alert::{self, Sender};
use precedent_memory::vector::Vector;
use precedent_memory::{Embedder, Memory, Store};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::correct::Edit;
use crate::history::Selection;

const QUIET_MINUTES: i64 = 30;
const WEEK: i64 = 7 * 24 * 60;

/// Nothing here depends on what a text means.
struct Flat;

impl Embedder for Flat {
    fn name(&self) -> &str {
        "flat"
    }

    fn is_ready(&self) -> bool {
        true
    }

    fn embed(&self, _: &str, _: precedent_memory::Topic) -> precedent_memory::Result<Vector> {
        Ok(Vector::quantize(&[1.0; 8]))
    }
}

/// An agent whose clock, like every time in these tests, counts minutes.
struct Pager {
    agent: Agent,
    minute: Arc<AtomicI64>,
    _folder: TempDir,
}

fn time(minute: i64) -> Timestamp {
    Timestamp::new(1_800_000_000 + 60 * minute, 123_456_789).unwrap()
}

fn firing(pod: &str, start: i64) -> Value {
    json!({"labels": {"alertname": "Down", "app": "ledger", "pod": pod}, "startsAt": time(start)})
}

fn resolved(pod: &str, start: i64, end: i64) -> Value {
    let mut alert = firing(pod, start);
    (alert["status"], alert["endsAt"]) = (json!("resolved"), json!(time(end)));
    alert
}

fn person() -> Author {
    Author::person("on-call")
}

impl Pager {
    fn new() -> Self {
        let (folder, minute) = (TempDir::new().unwrap(), Arc::new(AtomicI64::new(0)));
        let store = Store::open(folder.path().join("db").to_str().unwrap()).unwrap();
        let clock = Arc::clone(&minute);
        let agent = Agent::new(Memory::new(store, Arc::new(Flat)))
            .with_clock(move || time(clock.load(Ordering::SeqCst)));
        Self { agent, minute, _folder: folder }
    }

    fn at(&self, minute: i64) -> &Self {
        self.minute.store(minute, Ordering::SeqCst);
        while self.agent.run_due_job(&Closer).unwrap() {}
        self
    }

    fn hear(&self, alert: Value) -> Receipt {
        let body = json!({ "alerts": [alert] }).to_string();
        let storms = alert::read(Sender::Alertmanager, body.as_bytes()).unwrap();
        let quiet_period = SignedDuration::from_mins(QUIET_MINUTES);
        let policy = Policy { quiet_period, outlets: vec![Outlet::Slack] };
        self.agent.receive(&BankName::default(), &person(), &storms[0], &policy).unwrap()
    }

    /// Newest first.
    fn incidents(&self) -> Vec<Incident> {
        self.agent.list(&BankName::default(), &Selection::default(), 0, 9).unwrap().incidents
    }

    fn statuses(&self) -> Vec<Status> {
        self.incidents().iter().map(|incident| incident.status).collect()
    }

    fn has_job(&self, kind: &str, id: &str) -> bool {
        let job = self.agent.read(&BankName::default(), |db, bank| jobs::named(db, bank, kind, id));
        job.unwrap().is_some()
    }
}

#[test]
fn an_incident_closes_once_its_last_alert_has_stayed_quiet_and_credits_nothing() {
    let pager = Pager::new();
    assert!(pager.at(1).hear(firing("a", 0)).opened);
    assert!(!pager.at(3).hear(firing("b", 2)).opened);
    pager.at(10).hear(resolved("a", 0, 10));
    assert_eq!(pager.at(60).statuses(), [Status::Open]);

    pager.hear(resolved("b", 2, 60));
    assert_eq!(pager.at(60 + QUIET_MINUTES - 1).statuses(), [Status::Open]);
    pager.hear(resolved("b", 2, 60));
    assert_eq!(pager.at(60 + QUIET_MINUTES).statuses(), [Status::Resolved]);

    let incident = &pager.incidents()[0];
    assert_eq!(incident.started_at.unwrap().as_second(), time(0).as_second());
    assert_eq!(incident.resolved_at.unwrap().as_second(), time(60).as_second());
    assert_eq!((incident.attempts.len(), &incident.root_cause), (0, &None));
}

#[test]
fn a_flap_is_one_incident_and_next_weeks_firing_is_another() {
    let pager = Pager::new();
    pager.hear(firing("a", 0));
    pager.at(5).hear(resolved("a", 0, 5));
    assert!(!pager.at(20).hear(firing("a", 20)).opened);
    pager.hear(resolved("a", 0, 5));
    assert_eq!(pager.at(90).statuses(), [Status::Open]);

    pager.hear(resolved("a", 20, 90));
    assert!(!pager.at(200).hear(firing("a", 20)).opened);
    assert!(pager.at(WEEK).hear(firing("a", WEEK)).opened);
    assert!(!pager.hear(firing("a", 0)).opened);
    assert_eq!(pager.statuses(), [Status::Open, Status::Resolved]);
}

#[test]
fn a_late_delivery_is_placed_by_its_own_times() {
    let pager = Pager::new();
    pager.at(WEEK).hear(firing("a", 0));
    pager.hear(resolved("a", 0, 5));
    assert!(pager.hear(firing("a", WEEK)).opened);
    assert_eq!(pager.statuses(), [Status::Open, Status::Resolved]);
}

#[test]
fn an_end_that_overtakes_its_firing_leaves_nothing_open() {
    let pager = Pager::new();
    pager.at(6).hear(resolved("a", 0, 5));
    assert_eq!(pager.hear(firing("a", 0)), Receipt { incident: None, opened: false });
}

#[test]
fn an_end_that_was_never_reported_does_not_swallow_next_weeks_firing() {
    let pager = Pager::new();
    pager.hear(firing("a", 0));
    pager.at(WEEK).hear(firing("a", 0));
    assert!(!pager.hear(firing("b", WEEK)).opened);
    assert!(pager.at(2 * WEEK).hear(firing("c", 2 * WEEK)).opened);
    assert_eq!(pager.statuses(), [Status::Open, Status::Resolved]);
}

#[test]
fn a_status_that_a_person_set_stands() {
    let (pager, bank) = (Pager::new(), BankName::default());
    let id = pager.hear(firing("a", 0)).incident.unwrap();
    pager.at(5).agent.resolve(&bank, &person(), &id, None, None).unwrap();
    assert!(!pager.at(6).hear(firing("a", 0)).opened);
    assert!(!pager.hear(firing("b", 4)).opened);

    let reopen = Edit { status: Some(Status::Open), ..Edit::default() };
    pager.agent.edit(&bank, &person(), &id, &reopen).unwrap();
    pager.hear(resolved("a", 0, 6));
    pager.hear(resolved("b", 4, 6));
    assert_eq!(pager.at(WEEK).statuses(), [Status::Open]);
}

#[test]
fn forgetting_drops_what_is_queued_and_no_repeat_brings_it_back() {
    let pager = Pager::new();
    let id = pager.hear(firing("a", 0)).incident.unwrap();
    pager.hear(firing("b", 1));
    pager.at(2).hear(resolved("a", 0, 2));
    let queued =
        || [Outlet::Slack.job_kind(), quiet::JOB_KIND].map(|kind| pager.has_job(kind, &id));
    assert_eq!(queued(), [true, true]);

    pager.agent.forget(&BankName::default(), &person(), &id).unwrap();
    assert_eq!(pager.hear(firing("b", 1)), Receipt { incident: None, opened: false });
    assert_eq!((queued(), pager.incidents().len()), ([false, false], 0));
    assert!(pager.at(WEEK).hear(firing("b", WEEK)).opened);
}
