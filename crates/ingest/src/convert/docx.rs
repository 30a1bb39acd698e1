//! Word documents, as Word, Google Docs and LibreOffice save them.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::mem::take;

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{ConvertError, MAX_UNPACKED_BYTES, heading, table};

const DEEPEST_LIST: usize = 8;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn to_markdown(bytes: &[u8]) -> Result<String, ConvertError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(corrupt)?;
    let mut writer = Writer::default();
    if archive.index_for_name("word/styles.xml").is_some() {
        writer.styles = read_styles(&unpack(&mut archive, "word/styles.xml")?)?;
    }
    writer.read(&unpack(&mut archive, "word/document.xml")?)?;
    Ok(writer.markdown.trim().to_owned())
}

fn corrupt(cause: impl Display) -> ConvertError {
    ConvertError::corrupt(".docx", cause)
}

/// The size that an archive states may be false, so the reading itself is bounded.
fn unpack(archive: &mut Archive<'_>, name: &str) -> Result<String, ConvertError> {
    let part = archive.by_name(name).map_err(|error| corrupt(format!("{name}: {error}")))?;
    let mut xml = Vec::new();
    part.take(MAX_UNPACKED_BYTES as u64 + 1).read_to_end(&mut xml).map_err(corrupt)?;
    if xml.len() > MAX_UNPACKED_BYTES {
        return Err(ConvertError::UnpacksTooLarge);
    }
    String::from_utf8(xml).map_err(corrupt)
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.into_owned())
}

#[derive(Debug, Clone, Copy, Default)]
enum Style {
    #[default]
    Body,
    Heading(usize),
    ListItem(usize),
}

impl Style {
    /// Word translates a style's id into the writer's language, but not its name.
    fn named(name: &str) -> Self {
        let name = name.to_lowercase();
        match name.strip_prefix("heading").and_then(|level| level.trim().parse::<u8>().ok()) {
            Some(level) => Self::Heading(level.into()),
            None if name == "title" => Self::Heading(1),
            None if name.starts_with("list") => Self::ListItem(0),
            None => Self::Body,
        }
    }
}

fn read_styles(xml: &str) -> Result<HashMap<String, Style>, ConvertError> {
    let (mut reader, mut styles, mut id) = (Reader::from_str(xml), HashMap::new(), None);
    loop {
        match reader.read_event().map_err(corrupt)? {
            Event::Start(tag) | Event::Empty(tag) => match tag.local_name().as_ref() {
                "style" => id = attribute(&tag, "w:styleId"),
                "name" => {
                    styles
                        .extend(id.take().zip(attribute(&tag, "w:val").map(|n| Style::named(&n))));
                }
                _ => {}
            },
            Event::Eof => return Ok(styles),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Paragraph {
    style: Style,
    text: String,
    /// Without any, it is all bold, which is how many people make a heading.
    has_light_text: bool,
}

#[derive(Default)]
struct Writer {
    styles: HashMap<String, Style>,
    markdown: String,
    paragraph: Paragraph,
    is_bold: bool,
    is_in_text: bool,
    /// A table within a table becomes the text of its cell.
    table_depth: usize,
    rows: Vec<Vec<String>>,
}

impl Writer {
    fn read(&mut self, xml: &str) -> Result<(), ConvertError> {
        let mut reader = Reader::from_str(xml);
        loop {
            match reader.read_event().map_err(corrupt)? {
                // Text that stands elsewhere too, and formatting from before a tracked change.
                Event::Start(tag)
                    if ["Fallback", "moveFrom", "pPrChange"]
                        .contains(&tag.local_name().as_ref()) =>
                {
                    reader.read_to_end(tag.name()).map_err(corrupt)?;
                }
                Event::Start(tag) => self.open(&tag),
                Event::Empty(tag) => {
                    self.open(&tag);
                    self.close(tag.local_name().as_ref());
                }
                Event::End(tag) => self.close(tag.local_name().as_ref()),
                Event::Text(text) => self.write(&text),
                Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(corrupt)? {
                    Some(character) => self.write(&character.to_string()),
                    None => self.write(resolve_xml_entity(&entity).unwrap_or_default()),
                },
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn open(&mut self, tag: &BytesStart<'_>) {
        let value = || attribute(tag, "w:val").unwrap_or_default();
        let paragraph = &mut self.paragraph;
        match (tag.local_name().as_ref(), paragraph.style) {
            ("t", _) => self.is_in_text = true,
            ("r", _) => self.is_bold = false,
            ("b", _) => self.is_bold = !["0", "false"].contains(&value().as_str()),
            ("tab", _) => paragraph.text.push(' '),
            ("br" | "cr", _) => paragraph.text.push('\n'),
            ("noBreakHyphen", _) => paragraph.text.push('-'),
            ("pStyle", _) => {
                let id = value();
                paragraph.style = self.styles.get(&id).copied().unwrap_or(Style::named(&id));
            }
            ("ilvl", Style::Body | Style::ListItem(_)) => {
                paragraph.style = Style::ListItem(value().parse().unwrap_or(0).min(DEEPEST_LIST));
            }
            ("tbl", _) => self.table_depth += 1,
            ("tr", _) if self.table_depth == 1 => self.rows.push(Vec::new()),
            ("tc", _) if self.table_depth == 1 => {
                self.rows.last_mut().into_iter().for_each(|row| row.push(String::new()));
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if self.is_in_text {
            self.paragraph.text.push_str(text);
            self.paragraph.has_light_text |= !self.is_bold && !text.trim().is_empty();
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "t" => self.is_in_text = false,
            "p" => self.end_paragraph(),
            "tbl" => {
                self.table_depth = self.table_depth.saturating_sub(1);
                if self.table_depth == 0 {
                    self.markdown += &format!("\n{}", table(&take(&mut self.rows)));
                }
            }
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        let Paragraph { style, text, has_light_text } = take(&mut self.paragraph);
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        if let Some(cell) = self.rows.last_mut().and_then(|row| row.last_mut()) {
            *cell += &format!("{text} ");
            return;
        }
        self.markdown += &match style {
            Style::Heading(level) => format!("\n{}\n", heading(level, text)),
            Style::ListItem(depth) => format!("{}- {text}\n", "  ".repeat(depth)),
            Style::Body if has_light_text => format!("\n{text}\n"),
            Style::Body => format!("\n**{text}**\n"),
        };
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn docx(body: &str) -> Vec<u8> {
        let styles = r#"<w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>"#;
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in [("word/styles.xml", styles), ("word/document.xml", body)] {
            archive.start_file(name, SimpleFileOptions::default()).unwrap();
            archive.write_all(xml.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    #[test]
    fn headings_lists_and_tables_are_kept() {
        let body = r#"<w:body>
            <w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Queue outage</w:t></w:r></w:p>
            <w:p><w:pPr><w:pStyle w:val="Titre2"/></w:pPr><w:r><w:t>Timeline</w:t></w:r></w:p>
            <w:p><w:pPr><w:numPr><w:ilvl w:val="0"/></w:numPr></w:pPr><w:r><w:t>Jobs &amp; mail</w:t>
              </w:r><w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>
            <w:tbl><w:tr><w:tc><w:p><w:r><w:t>10:00</w:t></w:r></w:p></w:tc>
              <w:tc><w:p><w:r><w:t>Re</w:t></w:r><w:r><w:t>started</w:t></w:r></w:p></w:tc></w:tr>
            </w:tbl></w:body>"#;
        let expected = "**Queue outage**\n\n## Timeline\n- Jobs & mail\n\n\
            | 10:00 | Restarted |\n| --- | --- |";
        assert_eq!(to_markdown(&docx(body)).unwrap(), expected);
    }

    #[test]
    fn a_small_file_that_unpacks_past_the_limit_is_refused() {
        let bomb = docx(&" ".repeat(MAX_UNPACKED_BYTES + 1));
        assert_eq!(to_markdown(&bomb), Err(ConvertError::UnpacksTooLarge));
    }
}
