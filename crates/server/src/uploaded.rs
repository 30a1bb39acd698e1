//! Files sent as `multipart/form-data`, by a page or a program.

use axum::body::Bytes;
use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use precedent_agent::files::{Haul, Options};

use crate::error::{Error, Result};
use crate::extract::unreadable_body;

const MAX_FILES: usize = 5000;

/// Each file's name and content. There is at least one.
pub struct Files(Vec<(String, Bytes)>);

impl Files {
    /// Slow, so it belongs inside a use case's turn.
    pub fn read(&self) -> Haul {
        let options = Options::default();
        let hauls = self.0.iter().map(|(name, bytes)| Haul::from_bytes(name, bytes, &options));
        hauls.fold(Haul::default(), Haul::join)
    }
}

impl<S: Send + Sync> FromRequest<S> for Files {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let form = Multipart::from_request(request, state).await;
        let mut form = form.map_err(|_| Error::invalid("body", "send multipart/form-data"))?;
        let unreadable =
            |error: MultipartError| unreadable_body(error.status(), &error.body_text());
        let mut files = Vec::new();
        while let Some(part) = form.next_field().await.map_err(unreadable)? {
            let Some(name) = part.file_name().filter(|name| !name.is_empty()) else { continue };
            if files.len() == MAX_FILES {
                return Err(Error::invalid("files", format!("send at most {MAX_FILES} at a time")));
            }
            files.push((name.to_owned(), part.bytes().await.map_err(unreadable)?));
        }
        if files.is_empty() {
            Err(Error::invalid("files", "there are none"))
        } else {
            Ok(Self(files))
        }
    }
}
