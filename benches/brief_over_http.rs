//! How long a brief takes over HTTP at 10,000 incidents, alone and beside a large upload.
//!
//! The incidents are generated: 1,000 kinds of failure, each on ten services. `PRECEDENT_BINARY`
//! names another build to measure.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const INCIDENTS: usize = 10_000;
const UPLOADED: usize = 3000;
const REQUESTS: usize = 200;

const SERVICES: &str = "checkout billing search ledger catalog shipping accounts media chat maps";
const PARTS: &str = "postgres redis kafka nginx envoy etcd consul vault rabbitmq mysql mongodb \
    cassandra memcached elasticsearch haproxy zookeeper minio clickhouse nats varnish traefik \
    coredns prometheus jenkins keycloak airflow spark flink solr postfix squid ceph gluster \
    pgbouncer celery sidekiq tomcat gunicorn kubelet containerd";
const FAULTS: [&str; 25] = [
    "runs out of memory and is killed",
    "refuses new connections",
    "has a full data disk",
    "serves an expired certificate",
    "lags far behind its primary",
    "times out on every write",
    "crashes in a loop after the deploy",
    "drops packets between zones",
    "is pinned at full CPU",
    "rejects valid credentials",
    "leaks file descriptors",
    "loses its leader again and again",
    "returns stale data",
    "deadlocks under load",
    "cannot resolve host names",
    "is throttled by a quota",
    "has a backlog that keeps growing",
    "fails its health checks",
    "reports corrupt checksums",
    "pauses for garbage collection",
    "drifts from the cluster's clock",
    "cannot mount its volume",
    "ignores its new configuration",
    "sends duplicate messages",
    "hangs during the nightly backup",
];
const FIXES: [&str; 7] =
    ["Restarted", "Scaled up", "Rolled back", "Failed over", "Drained", "Upgraded", "Flushed"];

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let precedent = || {
        let built = env!("CARGO_BIN_EXE_precedent");
        let mut command = Command::new(env::var("PRECEDENT_BINARY").unwrap_or(built.to_owned()));
        command
            .current_dir(&folder)
            .env("PRECEDENT_DB", "memory.db")
            .env("XDG_CONFIG_HOME", folder.path());
        command.env_remove("PRECEDENT_LLM_URL").env_remove("PRECEDENT_LLM_MODEL");
        command.env("PRECEDENT_BANK", "default");
        command
    };
    fs::write(folder.path().join("history.jsonl"), history(INCIDENTS))?;
    ensure!(precedent().args(["import", "history.jsonl"]).status()?.success(), "no import");
    let server = Server::start(precedent())?;

    server.ask(0)?;
    measure("a request that finds nothing", |_| server.get("unused/log").map(drop))?;
    measure("a brief", |n| server.ask(n))?;
    let upload = server.upload(&history(UPLOADED))?;
    measure("a brief during an upload", |n| server.ask(n))?;
    ensure!(server.get(&upload)?["state"] == "importing", "the upload ended before the briefs");
    Ok(())
}

fn measure(name: &str, request: impl Fn(usize) -> Result<()>) -> Result<()> {
    let time = |n| {
        let start = Instant::now();
        request(n).map(|()| start.elapsed())
    };
    let mut times = (0..REQUESTS).map(time).collect::<Result<Vec<Duration>>>()?;
    times.sort();
    println!("{name}: median {:.2?}, p95 {:.2?}", times[REQUESTS / 2], times[REQUESTS * 95 / 100]);
    Ok(())
}

/// The service, part and fault of the `n`th incident.
fn failure(n: usize) -> (&'static str, &'static str, &'static str) {
    let pick = |words: &'static str, n| words.split(' ').cycle().nth(n).unwrap_or_default();
    (pick(SERVICES, n / 1000), pick(PARTS, n / 25 % 40), FAULTS[n % 25])
}

fn history(count: usize) -> String {
    let record = |n: usize| {
        let (service, part, fault) = failure(n);
        let attempt = |k: usize, outcome| {
            let fix = FIXES[(n + k) % FIXES.len()];
            json!({"action": format!("{fix} {part}"), "outcome": outcome})
        };
        let record = json!({
            "id": format!("INC-{n}"), "service": service,
            "started_at": format!("{}-{:02}-15T03:00:00Z", 2020 + n % 6, 1 + n % 12),
            "symptoms": format!("{part} {fault}, and {}% of {service} requests fail", 5 + n % 90),
            "root_cause": format!("Change {n} to {part} was not tested at this size"),
            "attempts": [attempt(0, "failed"), attempt(3, "worked")],
        });
        format!("{record}\n")
    };
    (0..count).map(record).collect()
}

struct Server {
    process: Child,
    banks: String,
    client: ureq::Agent,
}

impl Server {
    fn start(mut precedent: Command) -> Result<Self> {
        precedent.args(["serve", "--listen", "127.0.0.1:0"]).env("PRECEDENT_LOG", "info");
        let mut process = precedent.stderr(Stdio::piped()).spawn()?;
        let mut log = BufReader::new(process.stderr.take().context("no log")?).lines();
        let first: Value = serde_json::from_str(&log.next().context("no server")??)?;
        thread::spawn(move || log.count());
        let url = first["message"].as_str().and_then(|said| said.strip_prefix("Listening on "));
        let banks = format!("{}/api/v1/banks", url.context("no address")?);
        Ok(Self {
            process,
            banks,
            client: ureq::Agent::config_builder().proxy(None).build().into(),
        })
    }

    fn get(&self, path: &str) -> Result<Value> {
        Ok(self.client.get(format!("{}/{path}", self.banks)).call()?.body_mut().read_json()?)
    }

    fn ask(&self, n: usize) -> Result<()> {
        let (service, part, fault) = failure(n * 37);
        let question = json!({"symptoms": format!("Alert: {part} {fault}"), "service": service});
        let request = self.client.post(format!("{}/default/ask", self.banks));
        let brief: Value = request.send_json(question)?.body_mut().read_json()?;
        ensure!(brief["precedents"][0].is_object(), "a brief found no precedent");
        Ok(())
    }

    /// Returns the path at which to follow it.
    fn upload(&self, records: &str) -> Result<String> {
        let head = r#"Content-Disposition: form-data; name="files"; filename="more.jsonl""#;
        let request = self.client.post(format!("{}/other/uploads", self.banks));
        let request = request.content_type("multipart/form-data; boundary=edge");
        let body = format!("--edge\r\n{head}\r\n\r\n{records}\r\n--edge--\r\n");
        let upload: Value = request.send(body)?.body_mut().read_json()?;
        Ok(format!("other/uploads/{}", upload["id"].as_str().context("no id")?))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
