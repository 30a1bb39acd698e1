//! Where a service is, and the one way that anything is sent to it.

use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use precedent_core::host::is_loopback;
use precedent_core::phrase::single_spaced;
use precedent_core::redact::{MARKER, redact};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use crate::usage::Meter;
use crate::{Error, Provider, Result, SettingError, Usage};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// The pause before a retry, when the service does not say how long to wait.
const DEFAULT_PAUSE: Duration = Duration::from_millis(500);
/// Rate limits are by the minute, so a job that nobody is waiting for can sit one out.
const UNHURRIED_EXTRA: Duration = Duration::from_secs(90);
/// Each request holds one of a server's 64 turns. With chat and embeddings both hanging, a quarter
/// of them is left for work that needs neither.
const MAX_WAITING: usize = 24;
const MAX_REPLY_BYTES: u64 = 16 * 1024 * 1024;
const MAX_MESSAGE_CHARS: usize = 300;
/// Anything shorter is a placeholder such as "ollama", and may well be a word of the text.
const SHORTEST_SECRET: usize = 8;

/// An API key. It has no `Debug` or `Display`, so it cannot be logged by accident.
#[derive(Clone, Deserialize)]
pub struct Key(String);

impl From<String> for Key {
    fn from(key: String) -> Self {
        Self(key)
    }
}

pub struct Endpoint {
    url: String,
    is_local: bool,
    provider: Option<Provider>,
    key: Option<Key>,
    timeout: Duration,
    /// Built on first use, because most commands never call a model.
    http: OnceLock<ureq::Agent>,
    /// Each request that is waiting for its reply holds a clone.
    waiting: Arc<()>,
    pub(crate) meter: Meter,
}

/// A try that failed, and the pause after which another could succeed.
struct Setback {
    error: Error,
    retry_after: Option<Duration>,
}

impl Endpoint {
    /// The service at `url`, or else at `provider`'s usual address.
    pub fn new(
        provider: Option<Provider>,
        url: Option<&str>,
        key: Option<Key>,
    ) -> Result<Self, SettingError> {
        let url = url.or(provider.map(Provider::url)).ok_or(SettingError::NoUrl)?;
        let url = url.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
        let address: Uri = url.parse().map_err(|_| SettingError::BadUrl)?;
        let host = address.host().ok_or(SettingError::BadUrl)?;
        if !matches!(address.scheme_str(), Some("http" | "https")) || url.contains(['@', '?']) {
            return Err(SettingError::BadUrl);
        }
        let key = key.map(|Key(key)| key.trim().to_owned()).filter(|key| !key.is_empty());
        if key.iter().any(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(SettingError::BadKey);
        }
        Ok(Self {
            url: url.to_owned(),
            is_local: is_loopback(host),
            provider: provider.or(Provider::at(host, address.port_u16())),
            key: key.map(Key),
            timeout: DEFAULT_TIMEOUT,
            http: OnceLock::new(),
            waiting: Arc::default(),
            meter: Meter::default(),
        })
    }

    /// How long one request may take, its retry included.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.min(LONGEST_TIMEOUT), ..self }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn usage(&self) -> Usage {
        self.meter.read()
    }

    pub(crate) fn provider(&self) -> Option<Provider> {
        self.provider
    }

    /// `text` with no secret that redaction knows, and without this service's own key.
    pub(crate) fn conceal(&self, text: &str) -> String {
        match &self.key {
            Some(Key(key)) if key.len() >= SHORTEST_SECRET => redact(text).replace(key, MARKER),
            _ => redact(text).into_owned(),
        }
    }

    /// Sends `body`, and once more if the service was busy and there is time to wait for it.
    pub(crate) fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &Value,
        unhurried: bool,
    ) -> Result<T> {
        let _place = self.take_place()?;
        let allowed = if unhurried { self.timeout + UNHURRIED_EXTRA } else { self.timeout };
        let started = Instant::now();
        let left = || allowed.saturating_sub(started.elapsed());
        let reply = match self.send(path, body, self.timeout) {
            Err(Setback { error, retry_after: Some(pause) }) if pause < left() => {
                tracing::debug!(%error, ?pause, "asking the model again");
                thread::sleep(pause);
                self.send(path, body, left().min(self.timeout))
            }
            first => first,
        };
        serde_json::from_slice(&reply.map_err(|setback| setback.error)?)
            .map_err(|_| Error::InvalidReply("it is not in OpenAI's format".to_owned()))
    }

    /// A place among the waiting requests, which is given up when it is dropped.
    fn take_place(&self) -> Result<Arc<()>> {
        let place = Arc::clone(&self.waiting);
        let taken = Arc::strong_count(&place) - 1;
        if taken > MAX_WAITING { Err(Error::Busy) } else { Ok(place) }
    }

    fn send(&self, path: &str, body: &Value, timeout: Duration) -> Result<Vec<u8>, Setback> {
        let mut request = self.http().post(format!("{}/{path}", self.url));
        if let Some(Key(key)) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let request = request.config().timeout_global(Some(timeout)).build();
        let mut response = request.send_json(body).map_err(|error| self.lost(&error))?;
        let bytes = response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        let bytes = bytes.map_err(|error| self.lost(&error))?;
        match response.status().as_u16() {
            200..300 => Ok(bytes),
            status => Err(Setback {
                error: Error::Refused { status, message: self.complaint(&bytes) },
                retry_after: matches!(status, 408 | 429 | 500..).then(|| pause(&response)),
            }),
        }
    }

    fn lost(&self, error: &ureq::Error) -> Setback {
        let cause = match error {
            ureq::Error::Timeout(ureq::Timeout::Global) => {
                return Setback { error: Error::TimedOut(self.timeout), retry_after: None };
            }
            ureq::Error::Io(cause) => cause.to_string(),
            other => other.to_string(),
        };
        let error = Error::Unreachable { url: self.url.clone(), cause: self.conceal(&cause) };
        Setback { error, retry_after: Some(DEFAULT_PAUSE) }
    }

    /// What the service said was wrong. Some quote the key that they refuse.
    fn complaint(&self, body: &[u8]) -> String {
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let stated = [&json["error"]["message"], &json["error"], &json["message"]];
        let raw = String::from_utf8_lossy(body);
        let message = self.conceal(stated.into_iter().find_map(Value::as_str).unwrap_or(&raw));
        single_spaced(&message).chars().take(MAX_MESSAGE_CHARS).collect()
    }

    fn http(&self) -> &ureq::Agent {
        self.http.get_or_init(|| {
            let config = ureq::Agent::config_builder()
                .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
                .timeout_connect(Some(CONNECT_TIMEOUT))
                .http_status_as_error(false)
                // Text goes only where the user said that it may.
                .max_redirects(0);
            if self.is_local { config.proxy(None) } else { config }.build().new_agent()
        })
    }
}

fn pause<B>(response: &Response<B>) -> Duration {
    let header = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
    header.and_then(|value| retry_after(value, Timestamp::now())).unwrap_or(DEFAULT_PAUSE)
}

/// `Retry-After` is a number of seconds, or a date.
fn retry_after(value: &str, now: Timestamp) -> Option<Duration> {
    if let Ok(seconds) = value.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let then = jiff::fmt::rfc2822::parse(value).ok()?.timestamp();
    Some(now.duration_until(then).try_into().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = "2026-03-01T10:00:00Z".parse().unwrap();
        let seconds = |value| retry_after(value, now).map(|pause| pause.as_secs_f64());
        assert_eq!(seconds("1.5"), Some(1.5));
        assert_eq!(seconds("Sun, 01 Mar 2026 10:00:07 GMT"), Some(7.0));
        assert_eq!(seconds("Sun, 01 Mar 2026 09:00:00 GMT"), Some(0.0));
        assert_eq!([seconds("-1"), seconds("NaN"), seconds("soon")], [None; 3]);
    }

    #[test]
    fn a_url_alone_gets_its_providers_quirks() {
        let provider = |url| Endpoint::new(None, Some(url), None).unwrap().provider();
        for preset in [Provider::Groq, Provider::DashScope, Provider::OpenAi, Provider::Ollama] {
            assert_eq!(provider(preset.url()), Some(preset));
        }
        assert_eq!(provider("https://models.example/v1/"), None);
    }

    #[test]
    fn a_url_that_could_carry_a_secret_is_refused() {
        for url in ["https://me:pw@models.example/v1", "https://models.example/v1?key=1", "v1"] {
            assert_eq!(Endpoint::new(None, Some(url), None).err(), Some(SettingError::BadUrl));
        }
    }
}
