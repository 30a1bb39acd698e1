//! Tells a hard wrap from a real line break, and finds the headings and items of plain text.

use std::collections::HashSet;

use super::markdown::{Draft, Line};
use super::{Block, CUES, Kind};
use crate::document::sections::{self, Role};
use crate::document::sentence::Sentence;
use crate::document::stamp;

const NARROWEST_WRAP: usize = 60;
/// Type of uneven width makes full lines differ in length.
const FULL_PERCENT: usize = 85;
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
    fn add_prose(&mut self, mut kind: Kind, lines: &[Line]) {
        let mut previous: Option<&Line> = None;
        for line in lines {
            // Plain text does not indent under a bullet, so Markdown takes all that follows one
            // as part of its item.
            let is_at_margin = kind == Kind::Paragraph || line.is_outdented;
            let heading = self.heading(&line.text, previous).filter(|_| is_at_margin);
            let item = BULLETS.iter().find_map(|bullet| line.text.strip_prefix(bullet));
            if let Some(text) = heading {
                kind = Kind::Paragraph;
                self.start(Kind::Heading { level: 2 }, text);
            } else if let Some(text) = item {
                self.start(
                    if kind == Kind::Paragraph { Kind::Item { depth: 1 } } else { kind },
                    text,
                );
            } else if previous.is_some_and(|previous| self.goes_on(previous, line, is_at_margin)) {
                self.append(&line.text);
            } else {
                kind = if is_at_margin { Kind::Paragraph } else { kind };
                self.start(kind, &line.text);
            }
            previous = heading.is_none().then_some(line);
        }
    }

    fn heading<'t>(&self, line: &'t str, previous: Option<&Line>) -> Option<&'t str> {
        let text = line.trim_matches(['=', ' ']).trim_end_matches(':');
        if text.split(' ').count() > HEADING_WORDS || text.starts_with(char::is_lowercase) {
            return None;
        }
        let is_shouted = text.len() > 4
            && text.chars().all(|mark| mark.is_uppercase() || mark == ' ')
            && Role::of_heading(text).is_some();
        let is_marked = line.starts_with("==") && line.ends_with("==") && !text.is_empty();
        let is_listed = self.listed_headings.contains(&text.to_lowercase());
        let looks_like_one = is_shouted || is_marked || Role::of_bare_heading(text).is_some();
        (is_listed || looks_like_one && !previous.is_some_and(is_unfinished)).then_some(text)
    }

    /// Whether `next` goes on with what `previous` began.
    fn goes_on(&self, previous: &Line, next: &Line, is_at_margin: bool) -> bool {
        let (before, after) = (previous.text.as_str(), next.text.as_str());
        let first_word = after.split(' ').next().unwrap_or_default();
        let was_full = (previous.width + first_word.len()) * 100 >= self.wrap * FULL_PERCENT;
        if stamp::split(after).is_some() {
            return was_full && is_unfinished(previous);
        }
        if is_unfinished(previous)
            || is_split_word(before)
            || before.ends_with(':') && !is_at_margin
        {
            return true;
        }
        let could_be_mid_sentence = was_full && !before.ends_with('.');
        if opens_entry(after, could_be_mid_sentence)
            || before.ends_with('`') && after.starts_with(char::is_uppercase)
        {
            return false;
        }
        let follows_stamp = stamp::split(before).is_some_and(|(_, rest)| rest.is_empty());
        // A printed page breaks its line at a link, however short the line is.
        let follows_link = before.rsplit(' ').next().is_some_and(|word| word.contains('/'));
        let was_long = previous.width * 2 > self.wrap;
        was_full
            || follows_stamp
            || after.starts_with(['.', ',', ')', '('])
            || after.starts_with(char::is_lowercase) && (follows_link || was_long)
    }

    fn start(&mut self, kind: Kind, text: &str) {
        self.blocks.push(Block { kind, text: text.to_owned() });
    }

    fn append(&mut self, text: &str) {
        if let Some(Block { text: so_far, .. }) = self.blocks.last_mut() {
            if !is_split_word(so_far) && !text.starts_with(['.', ',', ')']) {
                so_far.push(' ');
            }
            so_far.push_str(text);
        }
    }
}

/// A chat's speaker, or a label such as "Impact:". Mid-sentence, a few words and a colon are none.
fn opens_entry(line: &str, could_be_mid_sentence: bool) -> bool {
    let is_speech =
        line.split(' ').next().is_some_and(|word| word.starts_with('<') && word.ends_with('>'));
    let is_label = |label: &str| {
        !could_be_mid_sentence || !label.contains(' ') || Role::of_bare_heading(label).is_some()
    };
    let label = sections::split_label(line).filter(|_| line.starts_with(char::is_uppercase));
    is_speech || label.is_some_and(|(label, _)| is_label(label))
}

fn is_split_word(line: &str) -> bool {
    line.strip_suffix('-').is_some_and(|start| start.ends_with(char::is_alphanumeric))
}

/// Whether the line stops where no sentence can, as after "the".
fn is_unfinished(line: &Line) -> bool {
    let last_word = line.text.rsplit(' ').next().unwrap_or_default();
    CUES.unfinished.is_in(Sentence::whole(last_word).all())
}
