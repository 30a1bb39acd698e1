//! Reads files and folders into incidents, without storing anything.

pub mod pdf;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use precedent_core::{Incident, MAX_TEXT_BYTES};
pub use precedent_ingest::Options;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use walkdir::{DirEntry, WalkDir};

/// The largest file of any kind. A single document or record has a lower limit of its own.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// All that some files gave.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Haul {
    pub incidents: Vec<Incident>,
    /// Files that are no incident.
    pub skipped: Vec<Notice>,
    /// Documents that were read without their date, since it is ambiguous.
    pub undated: Vec<Notice>,
    /// Files and lines that could not be read.
    pub problems: Vec<Notice>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Notice {
    pub source: String,
    pub line: Option<usize>,
    pub cause: String,
}

impl std::fmt::Display for Notice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.source, self.cause),
            None => write!(f, "{}: {}", self.source, self.cause),
        }
    }
}

impl Haul {
    /// Reads files, and whatever is readable and not hidden in folders, on every core.
    pub fn from_paths(paths: &[PathBuf], options: &Options) -> Self {
        let found: Vec<_> = paths.iter().flat_map(|path| find(path)).collect();
        let read = |found: Result<PathBuf, Self>| match found {
            Ok(path) => Self::from_file(&path, options),
            Err(passed_over) => passed_over,
        };
        found.into_par_iter().map(read).reduce(Self::default, Self::join)
    }

    /// Reads the content of a file called `source`.
    pub fn from_bytes(source: &str, bytes: &[u8], options: &Options) -> Self {
        if precedent_ingest::is_pdf(source, bytes) {
            pdf::read_in_another_process(source, bytes, options)
        } else {
            Self::read(source, bytes, options)
        }
    }

    fn read(source: &str, bytes: &[u8], options: &Options) -> Self {
        let mut reading = precedent_ingest::read(source, bytes, options);
        reading.incidents.iter_mut().for_each(Incident::sanitize);
        let notice = |line, cause: String| Notice::new(source, line, &cause);
        Self {
            incidents: reading.incidents,
            skipped: reading.skipped.map(|cause| notice(None, cause)).into_iter().collect(),
            undated: reading.undated.map(|cause| notice(None, cause)).into_iter().collect(),
            problems: reading.problems.into_iter().map(|bad| notice(bad.line, bad.cause)).collect(),
        }
    }

    pub fn join(mut self, other: Self) -> Self {
        self.incidents.extend(other.incidents);
        self.skipped.extend(other.skipped);
        self.undated.extend(other.undated);
        self.problems.extend(other.problems);
        self
    }

    fn from_file(path: &Path, options: &Options) -> Self {
        // An incident gets the whole path, to be opened from any folder. A notice gets it as typed.
        let source = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut haul = match content(path) {
            Ok(bytes) => Self::from_bytes(&source.to_string_lossy(), &bytes, options),
            Err(error) => Self::unreadable(path, error),
        };
        for notice in haul.skipped.iter_mut().chain(&mut haul.undated).chain(&mut haul.problems) {
            notice.source = path.to_string_lossy().into_owned();
        }
        haul
    }

    fn unreadable(source: impl AsRef<Path>, cause: impl ToString) -> Self {
        let notice = Notice::new(&source.as_ref().to_string_lossy(), None, &cause.to_string());
        Self { problems: vec![notice], ..Self::default() }
    }
}

impl Notice {
    /// A cause can quote the line that it is about, secrets and all.
    pub(crate) fn new(source: &str, line: Option<usize>, cause: &str) -> Self {
        Self { source: source.to_owned(), line, cause: precedent_core::sanitize::clean(cause) }
    }
}

/// A file that is too large is not read to its end.
fn content(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let limit = if precedent_ingest::is_document(&path.to_string_lossy()) {
        MAX_TEXT_BYTES as u64
    } else if file.metadata()?.len() > MAX_FILE_BYTES {
        return Err(io::Error::other("it is over the limit of 1 GB; split it"));
    } else {
        MAX_FILE_BYTES
    };
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The files at or under `root`, or else what to say about each.
fn find(root: &Path) -> impl Iterator<Item = Result<PathBuf, Haul>> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(is_shown).filter_map(move |entry| match entry {
        Err(error) => {
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Some(Err(Haul::unreadable(error.path().unwrap_or(root), cause)))
        }
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.depth() == 0 || is_worth_opening(&entry) => Some(Ok(entry.into_path())),
        Ok(entry) => {
            let cause = "it is not a kind of file that holds incidents";
            let notice = Notice::new(&entry.path().to_string_lossy(), None, cause);
            Some(Err(Haul { skipped: vec![notice], ..Haul::default() }))
        }
    })
}

fn is_worth_opening(entry: &DirEntry) -> bool {
    entry.file_type().is_file()
        && precedent_ingest::is_readable(&entry.file_name().to_string_lossy())
}
