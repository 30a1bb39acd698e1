//! Condenses a pasted log to what is worth matching.
//!
//! Nothing here compiles a pattern, and each line is scanned once, because every query comes here.

mod line;
mod template;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use line::{Kind, Line};
use template::Template;

/// Anything shorter is read as it is.
const FEWEST_LINES: usize = 12;
const FEWEST_BYTES: usize = 1000;
/// A line of no known form is a log's when it comes this often.
const FEWEST_REPEATS: usize = 4;
/// This many lines of log are condensed however much else there is.
const SURELY_A_LOG: usize = 200;

const MOST_TEMPLATES: usize = 20;
/// With this many warnings or errors, routine lines that mention trouble add only noise.
const ENOUGH_WARNINGS: usize = 5;
const MOST_FRAMES: usize = 4;
const MOST_OTHER_NAMES: usize = 4;
const LONGEST_TEMPLATE: usize = 300;
/// How much is kept of the start and of the end of the prose, in bytes.
const PROSE_BYTES: (usize, usize) = (6000, 2000);
/// Bounds memory for a log in which no two lines are alike. Errors may use as much again.
const MOST_GROUPS: usize = 20_000;

/// A log or stack trace as its distinct error templates, the most telling first, after the prose
/// that came with it. Any other text is returned as it is.
pub fn condense(text: &str) -> Cow<'_, str> {
    if text.len() < FEWEST_BYTES || text.lines().nth(FEWEST_LINES - 1).is_none() {
        return Cow::Borrowed(text);
    }
    let log = Log::read(text);
    if !log.is_mostly_machine() {
        return Cow::Borrowed(text);
    }
    let parts = [log.prose(), log.templates()];
    Cow::Owned(parts.join("\n\n").trim().to_owned())
}

/// The lines that share a template.
struct Group<'a> {
    first: &'a str,
    template: String,
    kind: Kind,
    tells_of_trouble: bool,
    count: usize,
    /// Hosts and the like in which later lines differ from the first.
    other_names: Vec<String>,
}

impl Group<'_> {
    /// A chat or a timeline has times too, so a time alone proves nothing.
    fn proves_a_log(&self) -> bool {
        let is_repeated = self.count >= FEWEST_REPEATS && self.template.contains(' ');
        self.kind > Kind::Stamped || is_repeated
    }

    fn is_prose(&self) -> bool {
        self.kind == Kind::Unmarked && !self.proves_a_log()
    }

    fn is_telling(&self) -> bool {
        self.kind >= Kind::Warning || self.tells_of_trouble
    }

    fn note_names(&mut self, template: &Template) {
        for name in template.names() {
            if self.other_names.len() < MOST_OTHER_NAMES
                && !self.template.contains(name)
                && !self.other_names.iter().any(|known| known == name)
            {
                self.other_names.push(name.to_owned());
            }
        }
    }

    fn show(&self) -> String {
        let template = &self.template[..self.template.floor_char_boundary(LONGEST_TEMPLATE)];
        match self.other_names.as_slice() {
            [] => template.to_owned(),
            names => format!("{template} (also {})", names.join(", ")),
        }
    }
}

#[derive(Default)]
struct Log<'a> {
    /// In order of first appearance.
    groups: Vec<Group<'a>>,
    by_shape: HashMap<String, usize>,
}

impl<'a> Log<'a> {
    fn read(text: &'a str) -> Self {
        let mut log = Self::default();
        let mut template = Template::default();
        let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
        let mut above = Kind::Unmarked;
        while let Some(raw) = lines.next() {
            let line = Line::read(raw, above, &mut lines);
            template.fill(&line.message);
            log.add(raw, &line, &template);
            above = line.kind;
        }
        log
    }

    fn add(&mut self, raw: &'a str, line: &Line<'_>, template: &Template) {
        let room = if line.kind >= Kind::Error { 2 * MOST_GROUPS } else { MOST_GROUPS };
        if let Some(&known) = self.by_shape.get(&template.shape) {
            let group = &mut self.groups[known];
            group.count += 1;
            group.kind = group.kind.max(line.kind);
            group.note_names(template);
        } else if self.groups.len() < room {
            self.by_shape.insert(template.shape.clone(), self.groups.len());
            self.groups.push(Group {
                first: raw,
                template: template.text.trim().to_owned(),
                kind: line.kind,
                tells_of_trouble: line.tells_of_trouble(),
                count: 1,
                other_names: Vec::new(),
            });
        }
    }

    /// A report that only quotes a log is left whole.
    fn is_mostly_machine(&self) -> bool {
        let (mut machine, mut other) = (0, 0);
        for group in &self.groups {
            *(if group.proves_a_log() { &mut machine } else { &mut other }) += group.count;
        }
        machine >= FEWEST_LINES && (machine >= other || machine >= SURELY_A_LOG)
    }

    fn prose(&self) -> String {
        let lines = self.groups.iter().filter(|group| group.is_prose());
        let prose = lines.map(|group| group.first.trim()).collect::<Vec<_>>().join("\n");
        let (start, end) = PROSE_BYTES;
        if prose.len() <= start + end {
            return prose;
        }
        let end = prose.ceil_char_boundary(prose.len() - end);
        format!("{} … {}", &prose[..prose.floor_char_boundary(start)], &prose[end..])
    }

    /// Routine lines are shown only when the log has nothing else.
    fn templates(&self) -> String {
        let machine = self.groups.iter().filter(|group| !group.is_prose());
        let (frames, mut messages): (Vec<_>, Vec<_>) = machine
            .filter(|group| group.kind != Kind::OuterFrame)
            .partition(|group| group.kind == Kind::Frame);
        if messages.iter().filter(|group| group.kind >= Kind::Warning).count() >= ENOUGH_WARNINGS {
            messages.retain(|group| group.kind >= Kind::Warning);
        } else if messages.iter().any(|group| group.is_telling()) {
            messages.retain(|group| group.is_telling());
        }
        messages.sort_by_key(|group| {
            Reverse((group.kind.max(Kind::Routine), group.tells_of_trouble, group.count))
        });
        let shown = messages.iter().take(MOST_TEMPLATES).chain(frames.iter().take(MOST_FRAMES));
        shown.map(|group| group.show()).collect::<Vec<_>>().join("\n")
    }
}
