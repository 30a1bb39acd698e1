//! The binary as a server on a free port, and a plain HTTP client for it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

use crate::sandbox::Sandbox;

const UPLOADS: &str = "/api/v1/banks/default/uploads";

/// Stops when it is dropped.
pub struct Server {
    pub process: Child,
    /// As in `http://127.0.0.1:4000`.
    pub url: String,
}

/// Sends the same headers with every request, and follows no redirect.
#[derive(Clone)]
pub struct Client {
    url: String,
    headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Sandbox {
    pub fn serve(&self) -> Server {
        Server::start(self.command(&["serve"]))
    }

    /// The secret of a new token, made with these arguments to `token create`.
    pub fn token(&self, args: &[&str]) -> String {
        self.ok(&[&["token", "create"], args].concat()).trim().to_owned()
    }
}

impl Server {
    /// Starts a command that serves, and waits until it says where.
    pub fn start(mut command: Command) -> Self {
        command.env("PRECEDENT_LISTEN", "127.0.0.1:0").stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = command.spawn().expect("the server starts");
        let log = BufReader::new(process.stderr.take().expect("a pipe"));
        let mut log = log.lines().map_while(Result::ok).inspect(|line| eprintln!("{line}"));
        let url = log.find_map(|line| {
            Some(line.split_once("Listening on ")?.1.split('"').next()?.to_owned())
        });
        thread::spawn(move || log.count());
        Self { process, url: url.expect("the server says where it listens") }
    }

    pub fn client(&self) -> Client {
        Client::of(&self.url)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Client {
    pub fn of(url: &str) -> Self {
        Self { url: url.to_owned(), headers: Vec::new() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn bearer(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {token}"))
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.clone().header("content-type", "application/json").send("POST", path, body.to_string())
    }

    /// Uploads files, each a name and its content, to the default bank. Returns the upload's id.
    pub fn upload(&self, files: &[(&str, &str)]) -> String {
        let part = |(name, content): &(&str, &str)| {
            let head =
                format!("Content-Disposition: form-data; name=\"files\"; filename=\"{name}\"");
            format!("--edge\r\n{head}\r\n\r\n{content}\r\n")
        };
        let body = files.iter().map(part).collect::<String>() + "--edge--\r\n";
        let form = self.clone().header("content-type", "multipart/form-data; boundary=edge");
        form.send("POST", UPLOADS, body).ok()["id"].as_str().expect("an id").to_owned()
    }

    pub fn report_of(&self, upload: &str) -> Value {
        eventually("the import", || {
            self.get(&format!("{UPLOADS}/{upload}")).ok().get("report").cloned()
        })
    }

    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        let settings = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
        let agent = settings.proxy(None).allow_non_standard_methods(true).build().new_agent();
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let response = agent.run(request.body(body.as_ref()).expect("a request"));
        let (head, mut body) = response.expect("an answer").into_parts();
        let text = body.read_to_string().expect("text");
        Reply { status: head.status.as_u16(), headers: head.headers, text }
    }
}

/// Waits up to two minutes for something that another process is doing.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..2400 {
        if let Some(found) = look() {
            return found;
        }
        thread::sleep(Duration::from_millis(50));
    }
    panic!("gave up waiting for {what}");
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// The JSON of a request that must succeed.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{self:?}");
        self.json()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }
}
