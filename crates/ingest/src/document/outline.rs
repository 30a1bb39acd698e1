//! Groups a page's blocks into sections that each have a role, and those into entries.

use super::page::{Block, CELL_BREAK, Kind, Page};
use super::sections::{self, Role};
use super::sentence::Sentence;
use super::stamp::{self, Stamp};

/// This many timed entries make a timeline of a section, whatever its heading says.
const TIMELINE_ENTRIES: usize = 3;
const OUTPUT_LINES: usize = 12;

#[derive(Debug, Default)]
pub struct Outline<'a> {
    pub title: Option<&'a str>,
    /// Labelled values, from front matter, "Label: value" lines and tables.
    pub fields: Vec<Field<'a>>,
    pub sections: Vec<Section<'a>>,
}

#[derive(Debug)]
pub struct Field<'a> {
    pub label: String,
    pub value: &'a str,
}

#[derive(Debug)]
pub struct Section<'a> {
    pub role: Role,
    pub entries: Vec<Entry<'a>>,
}

/// A paragraph, an item or a row.
#[derive(Debug)]
pub struct Entry<'a> {
    pub stamp: Option<Stamp<'a>>,
    pub is_item: bool,
    pub is_heading: bool,
    pub sentences: Vec<Sentence<'a>>,
    /// The first lines of the code block below it.
    pub output: Vec<Sentence<'a>>,
}

impl<'a> Entry<'a> {
    fn new(stamp: Option<Stamp<'a>>, is_item: bool, text: &'a str) -> Self {
        let sentences = Sentence::split(text);
        Self { stamp, is_item, is_heading: false, sentences, output: Vec::new() }
    }
}

impl<'a> Outline<'a> {
    pub fn of(page: &'a Page) -> Self {
        match page.blocks.split_first() {
            Some((first, rest)) if is_title(first) => {
                Self { title: Some(&first.text), ..Self::of_blocks(page, rest) }
            }
            _ => Self::of_untitled(page),
        }
    }

    pub fn of_untitled(page: &'a Page) -> Self {
        Self::of_blocks(page, &page.blocks)
    }

    fn of_blocks(page: &'a Page, blocks: &'a [Block]) -> Self {
        let mut builder = Builder::default();
        page.front_matter.iter().for_each(|(key, value)| builder.add_field(key, value));
        blocks.iter().for_each(|block| builder.add(block));
        builder.outline.sections.iter_mut().for_each(Section::notice_timeline);
        builder.outline
    }

    /// The sentences of the sections with these roles, in the order of the roles.
    pub fn sentences<'s>(&'s self, roles: &'s [Role]) -> impl Iterator<Item = &'s Sentence<'a>> {
        roles.iter().flat_map(|&role| self.sections_for(role)).flat_map(Section::sentences)
    }

    pub fn sections_for(&self, role: Role) -> impl Iterator<Item = &Section<'a>> {
        self.sections.iter().filter(move |section| section.role == role)
    }
}

impl<'a> Section<'a> {
    pub fn sentences(&self) -> impl Iterator<Item = &Sentence<'a>> {
        self.entries.iter().flat_map(|entry| &entry.sentences)
    }

    fn notice_timeline(&mut self) {
        let timed = self.entries.iter().filter(|entry| entry.stamp.is_some()).count();
        let could_be = !matches!(self.role, Role::FollowUp | Role::Appendix | Role::Lessons);
        if could_be && timed >= TIMELINE_ENTRIES && timed * 3 >= self.entries.len() {
            self.role = Role::Timeline;
        }
    }
}

fn is_title(block: &Block) -> bool {
    let is_short_line = block.text.len() < 120
        && !block.text.ends_with(['.', ':'])
        && !block.text.contains(". ")
        && !block.text.contains("://")
        && stamp::split(&block.text).is_none_or(|(stamp, _)| stamp.day.is_some());
    let is_part = Role::of_bare_heading(block.text.split(':').next().unwrap_or_default()).is_some();
    match block.kind {
        Kind::Heading { level: 1 } => Role::of_bare_heading(&block.text).is_none(),
        Kind::Heading { .. } | Kind::Paragraph => is_short_line && !is_part,
        _ => false,
    }
}

#[derive(Default)]
struct Builder<'a> {
    outline: Outline<'a>,
    /// The headings above the current block, outermost first, with their levels.
    headings: Vec<(usize, Role)>,
    /// A label such as "Impact:" rules its own block and the items nested below it.
    label: Option<(usize, Role)>,
    /// A heading that may be the label of the one value below it.
    lone_heading: Option<&'a str>,
    columns: Option<&'a str>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, block: &'a Block) {
        if let Some(label) =
            self.lone_heading.take().filter(|_| !matches!(block.kind, Kind::Heading { .. }))
        {
            self.add_field(label, &block.text);
        }
        match block.kind {
            Kind::Heading { level } => self.add_heading(level, &block.text),
            Kind::Paragraph => self.add_prose(0, &block.text),
            Kind::Item { depth } => self.add_prose(depth, &block.text),
            Kind::Row { is_header } => self.add_row(is_header, &block.text),
            Kind::Code => self.add_code(&block.text),
        }
    }

    fn add_heading(&mut self, level: usize, text: &'a str) {
        self.label = None;
        if let Some((stamp, rest)) = stamp::split(text) {
            return self.add_entry(Some(stamp), true, rest);
        }
        self.headings.retain(|&(above, _)| above < level);
        let above = self.headings.last().map(|&(_, role)| role);
        let role = match (above, Role::of_heading(text)) {
            (Some(Role::FollowUp), _) => Role::FollowUp,
            (Some(Role::Timeline), None | Some(Role::Response | Role::Tries | Role::Symptoms)) => {
                Role::Timeline
            }
            (Some(Role::Tries), Some(Role::Response)) => Role::Tries,
            (_, named) => named.or(above).unwrap_or(Role::Other),
        };
        self.headings.push((level, role));
        self.lone_heading = Some(text);
        // Among the things that were tried, each may have a heading of its own.
        if above.is_some_and(Role::lists_deeds) && role.lists_deeds() {
            self.push(Entry { is_heading: true, ..Entry::new(None, true, text) });
        }
    }

    fn add_prose(&mut self, depth: usize, text: &'a str) {
        self.label.take_if(|&mut (labelled, _)| depth <= labelled);
        if let Some((stamp, rest)) = stamp::split(text).or_else(|| stamp::after_status(text)) {
            return self.add_entry(Some(stamp), true, rest);
        }
        if let Some(stamp) = stamp::after_speaker(text) {
            self.add_entry(Some(stamp), true, "");
        }
        match sections::split_label(text).or_else(|| split_milestone(text)) {
            Some((label, value)) => self.add_labelled(depth, label, value, text),
            None if Role::of_bare_heading(text).is_some() => {
                self.add_labelled(depth, text, "", text)
            }
            None => self.add_entry(None, depth > 0, text),
        }
    }

    fn add_row(&mut self, is_header: bool, text: &'a str) {
        self.label = None;
        let cells: Vec<_> = text.split(CELL_BREAK).collect();
        let columns = std::mem::replace(&mut self.columns, is_header.then_some(text));
        if let Some((stamp, rest)) = stamp::split(text) {
            return self.add_entry(Some(stamp), true, rest);
        }
        if let [label, value] = cells[..] {
            let depth = usize::from(self.role().is_response());
            return self.add_labelled(depth, label.trim_end_matches(':'), value, text);
        }
        for (label, value) in columns.unwrap_or_default().split(CELL_BREAK).zip(cells) {
            self.add_field(label, value);
        }
        if !is_header {
            self.add_entry(stamp::find(text).next(), true, text);
        }
    }

    fn add_code(&mut self, code: &'a str) {
        let Some(section) = self.outline.sections.last_mut() else { return };
        let Some(entry) = section.entries.last_mut() else { return };
        entry.output.extend(code.lines().take(OUTPUT_LINES).map(Sentence::whole));
        // A timeline's entry may be no more than the command that was run.
        if section.role == Role::Timeline {
            entry.sentences.extend(code.lines().next().map(Sentence::of_code));
        }
    }

    fn add_labelled(&mut self, depth: usize, label: &str, value: &'a str, whole: &'a str) {
        self.add_field(label, value);
        if stamp::split(value).is_some_and(|(_, rest)| rest.is_empty()) {
            return;
        }
        let stays_put = matches!(self.role(), Role::FollowUp | Role::Timeline) && !value.is_empty();
        match Role::of_bare_heading(label) {
            Some(role) if !stays_put => {
                self.label = Some((depth, role));
                self.add_entry(None, depth > 0, value);
            }
            _ => self.add_entry(None, depth > 0, whole),
        }
    }

    fn add_field(&mut self, label: &str, value: &'a str) {
        if !value.is_empty() {
            let label = Sentence::whole(&label.replace(['_', '-'], " ")).all().to_owned();
            self.outline.fields.push(Field { label, value });
        }
    }

    fn add_entry(&mut self, stamp: Option<Stamp<'a>>, is_item: bool, text: &'a str) {
        self.push(Entry::new(stamp, is_item, text));
    }

    fn push(&mut self, entry: Entry<'a>) {
        let role = self.role();
        match self.outline.sections.last_mut() {
            Some(section) if section.role == role => section.entries.push(entry),
            _ => self.outline.sections.push(Section { role, entries: vec![entry] }),
        }
    }

    fn role(&self) -> Role {
        self.label.as_ref().or(self.headings.last()).map_or(Role::Summary, |&(_, role)| role)
    }
}

/// Splits "Resolved 2026-09-01 07:10", a label that has no colon.
fn split_milestone(text: &str) -> Option<(&str, &str)> {
    let (label, value) = text.split_at(text.find(|mark: char| mark.is_ascii_digit())?);
    let is_only_time = label.split_whitespace().count() <= 3 && stamp::split(value)?.1.is_empty();
    is_only_time.then_some((label.trim(), value))
}
