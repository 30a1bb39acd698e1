//! Turns a file's text into clean blocks: no furniture, no markup noise, no hard wraps.

mod clocks;
mod front_matter;
mod furniture;
mod markdown;
mod reflow;

use std::sync::LazyLock;

use serde::Deserialize;

use super::cue::{self, Cue};
use super::sentence::Sentence;

static CUES: LazyLock<Cues> = LazyLock::new(|| cue::load(include_str!("../data/page.toml")));

#[derive(Deserialize)]
struct Cues {
    navigation: Cue,
    boilerplate: Cue,
    contents: Cue,
    prompt: Cue,
    guidance: Cue,
    unfinished: Cue,
}

#[derive(Debug, Default)]
pub struct Page {
    /// The front matter's keys and values.
    pub front_matter: Vec<(String, String)>,
    pub blocks: Vec<Block>,
    /// Most of its lines only lead elsewhere.
    pub is_mostly_links: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    pub kind: Kind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heading {
        level: usize,
    },
    Paragraph,
    /// An item of the outermost list has depth 1.
    Item {
        depth: usize,
    },
    /// A table row, its cells joined by [`CELL_BREAK`].
    Row {
        is_header: bool,
    },
    Code,
}

pub const CELL_BREAK: &str = " | ";

impl Page {
    pub fn parse(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace(['\r', '\u{c}'], "\n");
        let text = text.trim_start_matches('\u{feff}').trim_start_matches('\n');
        let (front_matter, body) = front_matter::split(text);
        let body = furniture::remove(&clocks::punctuate(body));
        let mut blocks = reflow::unwrap(markdown::parse(&body.text), &body.listed_headings);
        blocks.retain(|block| !block.is_left_from_template());
        Self { front_matter, blocks, is_mostly_links: is_mostly_links(&body.text) }
    }

    pub fn to_markdown(&self) -> String {
        let mut markdown = String::new();
        let mut previous = None;
        for block in &self.blocks {
            markdown.push_str(match (previous, block.kind) {
                (None, _) => "",
                (Some(Kind::Item { .. }), Kind::Item { .. })
                | (Some(Kind::Row { .. }), Kind::Row { is_header: false }) => "\n",
                _ => "\n\n",
            });
            markdown.push_str(&block.to_markdown());
            previous = Some(block.kind);
        }
        markdown
    }
}

fn is_mostly_links(text: &str) -> bool {
    let is_link = |line: &&str| {
        line.trim_start_matches(['-', '*', '|', ' ']).starts_with('[') && line.contains("](")
    };
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    lines.clone().filter(is_link).count() * 2 > lines.count()
}

/// Whether this reads like a template's instruction to its author.
pub fn is_instruction(sentence: &Sentence<'_>) -> bool {
    CUES.prompt.is_in(sentence.all())
}

impl Block {
    /// Prose that tells the author how to write the page, and that the author did not delete.
    fn is_left_from_template(&self) -> bool {
        let is_guidance = |sentence: &Sentence<'_>| CUES.guidance.is_in(sentence.all());
        let is_for_author = |sentence: &Sentence<'_>| {
            is_guidance(sentence) || is_instruction(sentence) || sentence.is_question()
        };
        let is_prose = matches!(self.kind, Kind::Paragraph | Kind::Item { .. });
        is_prose && {
            let sentences = Sentence::split(&self.text);
            sentences.iter().any(is_guidance) && sentences.iter().all(is_for_author)
        }
    }

    fn to_markdown(&self) -> String {
        let text = &self.text;
        match self.kind {
            Kind::Heading { level } => format!("{} {text}", "#".repeat(level)),
            Kind::Paragraph => text.clone(),
            Kind::Item { depth } => format!("{}- {text}", "  ".repeat(depth - 1)),
            Kind::Row { is_header: false } => format!("| {text} |"),
            Kind::Row { is_header: true } => {
                format!("| {text} |\n|{}", "---|".repeat(text.split(CELL_BREAK).count()))
            }
            Kind::Code => format!("```\n{text}\n```"),
        }
    }
}
