//! Reads one file of any supported format.

use std::borrow::Cow;
use std::fmt::Display;

use precedent_core::{Incident, MAX_TEXT_BYTES};

use crate::convert::{self, ConvertError, Markup};
use crate::date::DateOrder;
use crate::document;
use crate::records::{self, Layout, Mapping};

pub(crate) const NOT_UNICODE: &str = "it is not UTF-8 text; save the file as UTF-8";

/// How to read what a file leaves open.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The columns of an export that are not recognised by name.
    pub map: Vec<Mapping>,
    /// How to read 03/04/2026 when the file's other dates do not tell.
    pub date_order: Option<DateOrder>,
}

/// Everything that one file gave.
#[derive(Debug, Default)]
pub struct Reading {
    pub incidents: Vec<Incident>,
    /// What could not be read. The rest of the file still was.
    pub problems: Vec<Problem>,
    /// Why the file is no incident. That is not an error.
    pub skipped: Option<String>,
    /// Why a document that gives a date was read without it.
    pub undated: Option<String>,
}

impl Reading {
    pub(crate) fn skipped(reason: impl Display) -> Self {
        Self { skipped: Some(reason.to_string()), ..Self::default() }
    }

    pub(crate) fn refused(line: Option<usize>, cause: impl Display) -> Self {
        Self { problems: vec![Problem { line, cause: cause.to_string() }], ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: Option<usize>,
    pub cause: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Format {
    Records(Layout),
    Document(Markup),
    /// Holds incidents often enough to deserve this advice.
    Unsupported(&'static str),
}

impl Format {
    fn of_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (_, extension) = name.strip_suffix(".erb").unwrap_or(&name).rsplit_once('.')?;
        Some(match extension {
            "jsonl" | "ndjson" => Self::Records(Layout::JsonLines),
            "json" => Self::Records(Layout::Json),
            "csv" | "tsv" => Self::Records(Layout::Table),
            "md" | "markdown" | "mdown" | "mkd" | "mdx" | "qmd" | "rmd" | "txt" | "text"
            | "adoc" | "wiki" | "mediawiki" => Self::Document(Markup::Plain),
            "rst" => Self::Document(Markup::ReStructuredText),
            "html" | "htm" | "xhtml" => Self::Document(Markup::Html),
            "docx" => Self::Document(Markup::Docx),
            "pdf" => Self::Document(Markup::Pdf),
            "xlsx" | "xls" | "ods" => Self::Unsupported("save it as CSV"),
            "doc" | "odt" | "rtf" => Self::Unsupported("save it as .docx"),
            "zip" | "gz" | "tgz" => Self::Unsupported("unpack it first"),
            "png" | "jpg" | "jpeg" => Self::Unsupported("run it through OCR first"),
            _ => return None,
        })
    }

    fn of(source: &str, bytes: &[u8]) -> Self {
        Self::of_name(source).unwrap_or_else(|| Self::of_content(bytes))
    }

    /// For standard input, and files whose name tells nothing.
    fn of_content(bytes: &[u8]) -> Self {
        match bytes.trim_ascii_start() {
            [b'%', b'P', b'D', b'F', ..] => Self::Document(Markup::Pdf),
            [b'{', b'"' | b'\n' | b'\r' | b' ', ..] | [b'[', b'{' | b'\n' | b'\r', ..] => {
                Self::Records(Layout::JsonLines)
            }
            _ => Self::Document(Markup::Plain),
        }
    }
}

/// A file's bytes as text, with `\n` for every line end.
pub(crate) struct Text<'a> {
    pub content: Cow<'a, str>,
    /// Some bytes were not text, and stand as replacement characters.
    pub is_damaged: bool,
}

impl<'a> Text<'a> {
    pub fn decode(bytes: &'a [u8]) -> Self {
        let (mut content, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        if content.contains('\r') {
            content = content.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        Self { content, is_damaged }
    }
}

/// Whether a file of this name, found in a folder, is worth opening.
pub fn is_readable(name: &str) -> bool {
    // Word keeps a lock file of this form beside each open document.
    let is_lock = name.rsplit(['/', '\\']).next().is_some_and(|file| file.starts_with("~$"));
    !is_lock && matches!(Format::of_name(name), Some(Format::Records(_) | Format::Document(_)))
}

/// Whether the name is a document's, which is refused past [`MAX_TEXT_BYTES`] whatever follows.
pub fn is_document(name: &str) -> bool {
    matches!(Format::of_name(name), Some(Format::Document(_)))
}

pub fn is_pdf(source: &str, bytes: &[u8]) -> bool {
    Format::of(source, bytes) == Format::Document(Markup::Pdf)
}

/// Reads the file called `source`, which becomes the source of incidents that name none.
///
/// On a damaged PDF the library can panic, or use up the stack or the memory. Call this for one
/// only in a process that may die.
pub fn read(source: &str, bytes: &[u8], options: &Options) -> Reading {
    if bytes.trim_ascii().is_empty() {
        return Reading::skipped("it is empty");
    }
    match Format::of(source, bytes) {
        Format::Records(layout) => records::read(source, &Text::decode(bytes), layout, options),
        Format::Document(markup) => read_document(source, bytes, markup, options.date_order),
        Format::Unsupported(advice) => {
            Reading::refused(None, format!("this format is not read; {advice}"))
        }
    }
}

fn read_document(source: &str, bytes: &[u8], markup: Markup, order: Option<DateOrder>) -> Reading {
    if bytes.len() > MAX_TEXT_BYTES {
        return Reading::refused(None, ConvertError::TooLarge);
    }
    match convert::to_markdown(bytes, markup).map(|text| document::read(source, &text, order)) {
        Ok(Ok(incident)) => Reading {
            undated: document::why_undated(&incident).map(|cause| cause.to_string()),
            incidents: vec![incident],
            ..Reading::default()
        },
        Ok(Err(no_incident)) => Reading::skipped(no_incident),
        Err(error @ ConvertError::NotUnicode { line }) => Reading::refused(Some(line), error),
        Err(error) => Reading::refused(None, error),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn problem(name: &str, bytes: &[u8]) -> Problem {
        read(name, bytes, &Options::default()).problems.remove(0)
    }

    #[test]
    fn a_folder_yields_documents_and_exports_only() {
        for name in ["a.MD", "a.html.md.erb", "a.qmd", "x/a.docx", "a.tsv"] {
            assert!(is_readable(name), "{name}");
        }
        for name in ["a.png", "LICENSE", "x/~$a.docx", "a.xlsx"] {
            assert!(!is_readable(name), "{name}");
        }
    }

    #[test]
    fn what_cannot_be_read_says_why() {
        assert!(problem("a.md", &vec![b'a'; MAX_TEXT_BYTES + 1]).cause.contains("16 MB"));
        assert!(problem("a.xlsx", b"PK").cause.contains("save it as CSV"));
        assert!(problem("wiki.zip", b"PK").cause.contains("unpack it"));
        assert!(problem("a.docx", b"text").cause.contains("not a readable .docx"));
        assert!(problem("a.pdf", b"%PDF-1.4 cut").cause.contains("not a readable PDF"));
        assert_eq!(problem("a.txt", b"Outage\ncaf\xe9").line, Some(2));
    }

    #[test]
    fn a_documents_ambiguous_date_is_named_until_its_order_is_given() {
        let note = b"Date: 03/04/2026\n\nEmails failed for an hour.";
        let undated = read("a.md", note, &Options::default()).undated.unwrap();
        assert!(undated.contains("03/04/2026") && undated.contains("--date-order"));
        let options = Options { date_order: Some(DateOrder::DayFirst), ..Options::default() };
        let Reading { incidents, undated, .. } = read("a.md", note, &options);
        assert_eq!((incidents[0].started_at, undated), ("2026-04-03T00:00Z".parse().ok(), None));
    }

    #[test]
    fn records_are_recognised_without_a_name() {
        assert_eq!(read("-", br#"{"title": "slow"}"#, &Options::default()).incidents.len(), 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn every_file_is_accounted_for(
            name in "a\\.(csv|json|jsonl|rst|html|docx|pdf)",
            text in r#"(title,date\n|\{"title":|<t[rdh]>|<table>|\.\. |=== ==\n|\+--\+\n|[\n\r ,;"|{}\[\]:é字1a]){0,30}"#,
        ) {
            let Reading { incidents, problems, skipped, .. } =
                read(&name, text.as_bytes(), &Options::default());
            prop_assert!(!incidents.is_empty() || !problems.is_empty() || skipped.is_some());
        }
    }
}
