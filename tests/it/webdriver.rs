//! Just enough WebDriver to use a page as a person would, in real Chromium.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;

use serde_json::{Value, json};

use crate::installed::installed;
use crate::server::{Client, eventually};

/// The key under which the protocol gives an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    driver: Child,
    session: Client,
}

impl Browser {
    /// `None` where chromedriver is not installed, except in CI, where that is a failure.
    pub fn start() -> Option<Self> {
        if !installed("chromedriver") {
            return None;
        }
        let started = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = started.expect("chromedriver is on PATH");
        let output = BufReader::new(driver.stdout.take().expect("a pipe"));
        let mut lines = output.lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
        });
        thread::spawn(move || lines.count());
        let url = format!("http://127.0.0.1:{}/session", port.expect("chromedriver's port"));
        let mut browser = Self { driver, session: Client::of(&url) };
        let opened = browser.command("", &json!({"capabilities": {"alwaysMatch": capabilities()}}));
        browser.session =
            Client::of(&format!("{url}/{}", opened["sessionId"].as_str().expect("an id")));
        Some(browser)
    }

    pub fn visit(&self, url: &str) {
        self.command("/url", &json!({ "url": url }));
    }

    pub fn type_into(&self, name: &str, text: &str) {
        let field = self.wait_for(&format!("//*[@id='{name}' or @name='{name}']"));
        self.command(&format!("/element/{field}/value"), &json!({ "text": text }));
    }

    pub fn click(&self, xpath: &str) {
        let element = self.wait_for(xpath);
        // The driver would scroll it only to the edge, where a sticky bar may cover it.
        let script = "arguments[0].scrollIntoView({block: 'center'})";
        self.command("/execute/sync", &json!({"script": script, "args": [{ELEMENT: element}]}));
        self.command(&format!("/element/{element}/click"), &json!({}));
    }

    /// The id of the first element at `xpath`, once there is one.
    #[track_caller]
    pub fn wait_for(&self, xpath: &str) -> String {
        eventually(xpath, || self.find(xpath))
    }

    pub fn find(&self, xpath: &str) -> Option<String> {
        let found = self.session.post("/element", &json!({"using": "xpath", "value": xpath}));
        found.json()["value"][ELEMENT].as_str().map(str::to_owned)
    }

    pub fn evaluate(&self, script: &str) -> Value {
        self.command("/execute/sync", &json!({"script": script, "args": []}))
    }

    /// Script errors, failed requests, and whatever the content security policy blocked.
    pub fn console_errors(&self) -> Value {
        self.command("/se/log", &json!({"type": "browser"}))
    }

    #[track_caller]
    fn command(&self, path: &str, body: &Value) -> Value {
        self.session.post(path, body).ok()["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session.send("DELETE", "", "");
        self.driver.kill().ok();
        self.driver.wait().ok();
    }
}

/// A phone's screen. Chromium's sandbox cannot start as root, which containers often are.
fn capabilities() -> Value {
    json!({
        "goog:loggingPrefs": {"browser": "SEVERE"},
        "goog:chromeOptions": {
            "args": [
                "--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server",
            ],
            "mobileEmulation": {"deviceMetrics": {"width": 360, "height": 740, "touch": false}},
        },
    })
}
