//! Reads the parts of a request. Each refusal names the field that is at fault.

use std::fmt::Display;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use precedent_core::MAX_TEXT_BYTES;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// Room for the largest text, with its escapes.
pub const MAX_BODY_BYTES: usize = 2 * MAX_TEXT_BYTES;

const BODY_PATIENCE: Duration = Duration::from_secs(120);

/// A JSON body, whatever its content type says. An empty body is an empty object.
pub struct Json<T>(pub T);

/// The fields of a submitted form.
pub struct Form<T>(pub T);

/// The query string. A parameter that is left blank is absent.
pub struct Query<T>(pub T);

/// The path's parameters.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        from_json(&body(request).await?).map(Self)
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Form<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        from_pairs(&body(request).await?).map(Self)
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let mut filled = form_urlencoded::Serializer::new(String::new());
        filled.extend_pairs(pairs.filter(|(_, value)| !value.is_empty()));
        from_pairs(filled.finish().as_bytes()).map(Self)
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        match axum::extract::Path::from_request_parts(parts, state).await {
            Ok(axum::extract::Path(parameters)) => Ok(Self(parameters)),
            Err(refusal) => Err(Error::in_field(refusal.status(), "path", refusal.body_text())),
        }
    }
}

/// The whole body, up to the route's limit.
pub async fn body(request: Request) -> Result<Bytes> {
    let read = tokio::time::timeout(BODY_PATIENCE, Bytes::from_request(request, &())).await;
    let read =
        read.map_err(|_| unreadable_body(StatusCode::REQUEST_TIMEOUT, "it came too slowly"))?;
    read.map_err(|refusal| unreadable_body(refusal.status(), &refusal.body_text()))
}

pub fn unreadable_body(status: StatusCode, cause: &str) -> Error {
    if status == StatusCode::PAYLOAD_TOO_LARGE {
        let problem = format!("it is over the limit of {} MB", MAX_BODY_BYTES >> 20);
        Error::in_field(status, "body", problem)
    } else {
        Error::in_field(status, "body", cause)
    }
}

pub fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let bytes = if bytes.trim_ascii().is_empty() { b"{}" } else { bytes };
    let malformed = |error: &serde_json::Error| {
        Error::in_field(StatusCode::BAD_REQUEST, "body", format!("it is not JSON: {error}"))
    };
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        if error.inner().is_data() { blame(&error) } else { malformed(error.inner()) }
    })?;
    reader.end().map_err(|error| malformed(&error))?;
    Ok(value)
}

pub fn from_pairs<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(bytes));
    serde_path_to_error::deserialize(pairs).map_err(|error| blame(&error))
}

/// Serde reports a missing field at the path of its parent, and names it only in the message.
fn blame<E: Display>(error: &serde_path_to_error::Error<E>) -> Error {
    let problem = error.inner().to_string();
    let missing = problem.strip_prefix("missing field `").and_then(|rest| rest.split('`').next());
    let parent = error.path().iter().next().map(|_| error.path());
    match (parent, missing) {
        (Some(parent), Some(name)) => Error::invalid(format!("{parent}.{name}"), "it is missing"),
        (None, Some(name)) => Error::invalid(name, "it is missing"),
        (Some(path), None) => Error::invalid(path, problem),
        (None, None) => Error::invalid("body", problem),
    }
}
