//! Finds the embedding model's files, and downloads them once if they are missing.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Error, Result};

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";

pub(super) const WEIGHTS: Pinned = Pinned {
    path: "onnx/model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};
pub(super) const TOKENIZER: Pinned = Pinned {
    path: "tokenizer.json",
    bytes: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Told the bytes received so far, and the bytes in all.
pub type DownloadProgress = Box<dyn Fn(u64, u64) + Send + Sync>;

pub enum ModelFiles {
    /// A folder that the user filled. Nothing is downloaded.
    Supplied(PathBuf),
    /// A cache folder, filled from the model hub at `hub` on first use.
    Cached { folder: PathBuf, hub: String, progress: DownloadProgress },
}

pub(super) struct Pinned {
    path: &'static str,
    bytes: u64,
    sha256: &'static str,
}

impl Pinned {
    /// Where it is in `folder`: laid out as on the hub, or else directly inside.
    fn within(&self, folder: &Path) -> PathBuf {
        let nested = folder.join(self.path);
        if nested.is_file() { nested } else { folder.join(nested.file_name().unwrap_or_default()) }
    }

    fn verify(&self, bytes: &[u8]) -> Result<(), Failure> {
        if hex::encode(Sha256::digest(bytes)) == self.sha256 {
            Ok(())
        } else {
            Err(format!("it is not {} of {REPOSITORY} at revision {REVISION}", self.path).into())
        }
    }
}

impl ModelFiles {
    /// Files kept under `cache`, and fetched from `hub` or else from Hugging Face.
    pub fn cached(cache: &Path, hub: Option<String>, progress: DownloadProgress) -> Self {
        Self::Cached {
            folder: cache.join("models").join(REVISION),
            hub: hub.unwrap_or_else(|| "https://huggingface.co".to_owned()),
            progress,
        }
    }

    pub(super) fn path(&self, file: &Pinned) -> PathBuf {
        let (Self::Supplied(folder) | Self::Cached { folder, .. }) = self;
        file.within(folder)
    }

    pub(super) fn are_present(&self) -> bool {
        [WEIGHTS, TOKENIZER].iter().all(|file| self.path(file).is_file())
    }

    /// Makes sure that both files are there, and are the ones that stored vectors came from.
    pub(super) fn provide(&self) -> Result<()> {
        for file in [TOKENIZER, WEIGHTS] {
            let path = self.path(&file);
            match self {
                Self::Supplied(_) => fs::read(&path)
                    .map_err(Failure::from)
                    .and_then(|bytes| file.verify(&bytes))
                    .map_err(|cause| Error::Model { path, cause })?,
                // It was verified before it got its name.
                Self::Cached { .. } if path.is_file() => {}
                Self::Cached { hub, folder, progress } => {
                    let repository = format!("{}/{REPOSITORY}", hub.trim_end_matches('/'));
                    let url = format!("{repository}/resolve/{REVISION}/{}", file.path);
                    download(&url, &file, progress)
                        .and_then(|bytes| keep(&bytes, folder, &path))
                        .map_err(|cause| Error::Download { url, repository, cause })?;
                }
            }
        }
        Ok(())
    }
}

fn download(url: &str, file: &Pinned, progress: &DownloadProgress) -> Result<Vec<u8>, Failure> {
    const STEP_BYTES: u64 = 256 * 1024;
    let client = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(Duration::from_secs(15)))
        .timeout_recv_response(Some(Duration::from_secs(300)))
        .timeout_recv_body(Some(Duration::from_secs(1800)))
        .build()
        .new_agent();
    let mut body = client.get(url).call()?.into_body().into_reader().take(file.bytes);
    let mut bytes = Vec::new();
    while body.by_ref().take(STEP_BYTES).read_to_end(&mut bytes)? > 0 {
        progress(bytes.len() as u64, file.bytes);
    }
    file.verify(&bytes)?;
    Ok(bytes)
}

/// The file appears whole or not at all, however many processes fetch it at once.
fn keep(bytes: &[u8], folder: &Path, path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder)?;
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    partial.write_all(bytes)?;
    partial.as_file().sync_all()?;
    partial.persist(path)?;
    Ok(())
}
