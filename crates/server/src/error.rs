//! The one error that handlers return, and the one place where failures get their status.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was refused.
#[derive(Debug, Clone, Serialize, ToSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Error {
    #[serde(skip)]
    pub status: StatusCode,
    pub detail: String,
    /// The part of the request that is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

impl Error {
    pub fn new(status: StatusCode, detail: impl Display) -> Self {
        Self { status, detail: detail.to_string(), field: None }
    }

    pub fn in_field(status: StatusCode, field: impl Display, problem: impl Display) -> Self {
        Self { status, detail: format!("{field}: {problem}"), field: Some(field.to_string()) }
    }

    pub fn invalid(field: impl Display, problem: impl Display) -> Self {
        Self::in_field(StatusCode::UNPROCESSABLE_ENTITY, field, problem)
    }

    pub fn forbidden(detail: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, detail)
    }

    pub fn overloaded() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy; try again in a moment")
    }

    /// The cause goes to the log alone, since it can name paths and hosts.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; its log has the cause")
    }
}

impl From<precedent_agent::Error> for Error {
    fn from(error: precedent_agent::Error) -> Self {
        use precedent_agent::Error as Failed;
        match &error {
            Failed::Invalid { field, problem } => Self::invalid(field, problem),
            Failed::TooLarge { field, .. } => Self {
                field: Some((*field).to_owned()),
                ..Self::new(StatusCode::PAYLOAD_TOO_LARGE, &error)
            },
            Failed::NotFound(_) => Self::new(StatusCode::NOT_FOUND, error),
            Failed::NeedsPerson(_) | Failed::OutOfReach(_) => Self::forbidden(error),
            Failed::NeedsModel(_) => Self::new(StatusCode::CONFLICT, error),
            Failed::Model(_) => Self::new(StatusCode::BAD_GATEWAY, error),
            Failed::Memory(cause) if cause.is_passing() => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, error)
            }
            Failed::Memory(_) => Self::internal(error),
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let mut response = (self.status, axum::Json(&self)).into_response();
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        if let Some((name, value)) = advice {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        // The pages find it here, and show it as HTML instead.
        response.extensions_mut().insert(self);
        response
    }
}
