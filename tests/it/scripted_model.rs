//! An OpenAI-compatible service on loopback that says what a test tells it to.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub const KEY: &str = "scripted-0123456789";

#[derive(Clone)]
pub enum Reply {
    /// A completion with this content.
    Says(String),
    /// A status, extra header lines, and a body.
    Raw(u16, &'static str, Value),
    /// Nothing, until the client gives up.
    Hangs,
}

impl Reply {
    pub fn json(content: Value) -> Self {
        Self::Says(content.to_string())
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::Raw(status, "Retry-After: 0\r\n", json!({ "error": { "message": message } }))
    }
}

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

impl Request {
    /// The data of a question.
    pub fn data(&self) -> Value {
        let content = self.body["messages"][1]["content"].as_str().expect("a user's message");
        serde_json::from_str(content).expect("JSON")
    }
}

pub struct ScriptedModel {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl ScriptedModel {
    /// Gives `replies` in order, and the last of them from then on.
    pub fn saying(replies: impl IntoIterator<Item = Reply>) -> Self {
        let mut replies: Vec<_> = replies.into_iter().collect();
        Self::answering(move |_| match &replies[..] {
            [last] => last.clone(),
            _ => replies.remove(0),
        })
    }

    pub fn answering(mut answer: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let url = format!("http://{}/v1", listener.local_addr().expect("an address"));
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&requests);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Ok(request) = receive(&stream) else { continue };
                seen.lock().expect("no panic").push(request.clone());
                let reply = answer(&request);
                thread::spawn(move || send(stream, reply));
            }
        });
        Self { url, requests }
    }

    /// Names this model in the sandbox's settings file.
    pub fn serve(self, sandbox: &Sandbox) -> Self {
        self.serve_with(sandbox, "")
    }

    /// The same, with `more` lines after those of the `[llm]` table.
    pub fn serve_with(self, sandbox: &Sandbox, more: &str) -> Self {
        let settings = format!("[llm]\nurl = '{}'\nmodel = 'scripted'\nkey = '{KEY}'\n", self.url);
        sandbox.write("config/precedent/config.toml", settings + more);
        self
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().expect("no panic").clone()
    }
}

fn receive(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let body = serde_json::from_reader(reader.take(length.unwrap_or_default()))?;
    Ok(Request { head, body })
}

fn send(mut stream: TcpStream, reply: Reply) -> io::Result<()> {
    let (status, headers, body) = match reply {
        Reply::Hangs => return stream.read_to_end(&mut Vec::new()).map(drop),
        Reply::Raw(status, headers, body) => (status, headers, body.to_string()),
        Reply::Says(content) => {
            let choice = json!({ "message": { "content": content }, "finish_reason": "stop" });
            let usage = json!({ "prompt_tokens": 100, "completion_tokens": 20 });
            (200, "", json!({ "choices": [choice], "usage": usage }).to_string())
        }
    };
    let length = body.len();
    let head = format!("Content-Length: {length}\r\nConnection: close\r\n{headers}");
    stream.write_all(format!("HTTP/1.1 {status} Scripted\r\n{head}\r\n{body}").as_bytes())
}
