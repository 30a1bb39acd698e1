//! Tells a hard wrap from a real line break, and finds the headings and items of plain text.

use std::collections::HashSet;

use super::super::sections::{self, Role};
use super::super::sentence::Sentence;
use super::super::stamp;
use super::markdown::{Draft, Line};
use super::{Block, CUES, Kind};

const NARROWEST_WRAP: usize = 60;
const HEADING_WORDS: usize = 8;
const BULLETS: [&str; 7] = ["- ", "* ", "• ", "– ", "◦ ", "▪ ", "● "];

pub fn unwrap(drafts: Vec<Draft>, listed_headings: &HashSet<String>) -> Vec<Block> {
    let mut flow = Flow { wrap: wrap_width(&drafts), listed_headings, blocks: Vec::new() };
    for Draft { kind, lines } in drafts {
        match kind {
            Kind::Paragraph | Kind::Item { .. } => flow.add_prose(kind, &lines),
            // A line of dashes in plain text makes all that is above it one Markdown heading.
            Kind::Heading { .. } if lines.len() > 2 => flow.add_prose(Kind::Paragraph, &lines),
            _ => flow.blocks.extend(lines.into_iter().map(|line| Block { kind, text: line.text })),
        }
    }
    flow.blocks
}

/// The length that most full lines reach.
fn wrap_width(drafts: &[Draft]) -> usize {
    let lines = drafts.iter().flat_map(|draft| &draft.lines);
    let mut widths: Vec<_> = lines.map(|line| line.width).filter(|&width| width > 0).collect();
    widths.sort_unstable();
    widths.get(widths.len() * 3 / 4).map_or(0, |&width| width).max(NARROWEST_WRAP)
}

struct Flow<'a> {
    wrap: usize,
    listed_headings: &'a HashSet<String>,
    blocks: Vec<Block>,
}

impl Flow<'_> {
    fn add_prose(&mut self, kind: Kind, lines: &[Line]) {
        let mut previous: Option<&Line> = None;
        for line in lines {
            let runs_on = previous.is_some_and(is_unfinished);
            let heading = self.heading(&line.text).filter(|_| kind == Kind::Paragraph && !runs_on);
            let item = BULLETS.iter().find_map(|bullet| line.text.strip_prefix(bullet));
            if let Some(text) = heading {
                self.start(Kind::Heading { level: 2 }, text);
            } else if let Some(text) = item {
                self.start(
                    if kind == Kind::Paragraph { Kind::Item { depth: 1 } } else { kind },
                    text,
                );
            } else if previous.is_some_and(|previous| self.is_wrapped(previous, &line.text)) {
                self.append(&line.text);
            } else {
                self.start(kind, &line.text);
            }
            previous = heading.is_none().then_some(line);
        }
    }

    fn heading<'t>(&self, line: &'t str) -> Option<&'t str> {
        let text = line.trim_matches(['=', ' ']).trim_end_matches(':');
        if text.split(' ').count() > HEADING_WORDS || text.starts_with(char::is_lowercase) {
            return None;
        }
        let is_shouted = text.len() > 4
            && text.chars().all(|mark| mark.is_uppercase() || mark == ' ')
            && Role::of_heading(text).is_some();
        let is_marked = line.starts_with("==") && line.ends_with("==") && !text.is_empty();
        let is_heading = is_shouted
            || is_marked
            || self.listed_headings.contains(&text.to_lowercase())
            || Role::of_bare_heading(text).is_some();
        is_heading.then_some(text)
    }

    fn is_wrapped(&self, previous: &Line, next: &str) -> bool {
        let first_word = next.split(' ').next().unwrap_or_default();
        let was_full = (previous.width + first_word.len()) * 100 >= self.wrap * 85;
        if is_unfinished(previous) {
            return was_full || stamp::split(next).is_none();
        }
        let is_speech = first_word.starts_with('<') && first_word.ends_with('>');
        let is_labelled =
            sections::split_label(next).is_some() && next.starts_with(char::is_uppercase);
        if is_speech || is_labelled || stamp::split(next).is_some() {
            return false;
        }
        let follows_stamp = stamp::split(&previous.text).is_some_and(|(_, rest)| rest.is_empty());
        was_full || follows_stamp || next.starts_with(['.', ',', ')', '(']) || {
            let follows_link =
                previous.text.rsplit(' ').next().is_some_and(|end| end.contains('/'));
            next.starts_with(char::is_lowercase) && (follows_link || previous.width * 2 > self.wrap)
        }
    }

    fn start(&mut self, kind: Kind, text: &str) {
        self.blocks.push(Block { kind, text: text.to_owned() });
    }

    fn append(&mut self, text: &str) {
        if let Some(Block { text: so_far, .. }) = self.blocks.last_mut() {
            let is_split_word = so_far.ends_with('-') && !so_far.ends_with(" -");
            if !is_split_word && !text.starts_with(['.', ',', ')']) {
                so_far.push(' ');
            }
            so_far.push_str(text);
        }
    }
}

/// Whether the line stops where no sentence can, as after "the".
fn is_unfinished(line: &Line) -> bool {
    let last_word = line.text.rsplit(' ').next().unwrap_or_default();
    CUES.unfinished.is_in(Sentence::whole(last_word).all())
}
