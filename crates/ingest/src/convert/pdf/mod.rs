//! The text of a PDF. Headings are told by their size, and paragraphs by the gaps between lines.

mod margins;

use std::collections::BTreeMap;
use std::fmt::Display;

use pdf_extract::{Document, MediaBox, Object, OutputDev, OutputError, Transform};
use precedent_core::phrase::single_spaced;

use self::margins::Page;
use super::{ConvertError, heading};

// Distances are in multiples of the font's size.
const WORD_GAP: f64 = 0.12;
const LINE_GAP: f64 = 0.5;
const PARAGRAPH_GAP: f64 = 1.55;
const HEADING_SIZE: f64 = 1.12;
const COLUMN_GAP: f64 = 2.0;
const LABEL_WORDS: usize = 3;

const BULLETS: [char; 6] = ['•', '●', '○', '◦', '▪', '\u{f0b7}'];
const LIGATURES: [(char, &str); 5] =
    [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl")];

pub fn to_markdown(bytes: &[u8]) -> Result<String, ConvertError> {
    let pages = read_pages(bytes)?;
    let body_size = commonest_size(pages.iter().flat_map(|page| &page.lines));
    let lines = margins::body(pages, body_size);
    if !lines.iter().any(|line| line.text.contains(char::is_alphabetic)) {
        return Err(ConvertError::Scanned);
    }
    Ok(lay_out(&lines, body_size))
}

fn corrupt(cause: impl Display) -> ConvertError {
    ConvertError::corrupt("PDF", cause)
}

fn read_pages(bytes: &[u8]) -> Result<Vec<Page>, ConvertError> {
    let mut document = Document::load_mem(bytes).map_err(corrupt)?;
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| ConvertError::Locked)?;
    }
    empty_images(&mut document);
    let mut pages = Pages::default();
    pdf_extract::output_doc(&document, &mut pages).map_err(corrupt)?;
    Ok(pages.0)
}

/// The library would take an image's pixels for drawing instructions.
fn empty_images(document: &mut Document) {
    for stream in document.objects.values_mut().flat_map(Object::as_stream_mut) {
        if stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image")
        {
            stream.set_plain_content(Vec::new());
        }
    }
}

struct Line {
    text: String,
    size: f64,
    y: f64,
    end_x: f64,
}

impl Line {
    /// What a gap of this many times the font's size stands for. In a table of two columns, the
    /// first labels the second.
    fn filling_for(&self, gap: f64) -> &'static str {
        let is_label = || {
            self.text.ends_with(char::is_alphabetic)
                && self.text.split_whitespace().nth(LABEL_WORDS).is_none()
        };
        match gap {
            COLUMN_GAP.. if is_label() => ": ",
            WORD_GAP.. => " ",
            _ => "",
        }
    }
}

#[derive(Default)]
struct Pages(Vec<Page>);

impl OutputDev for Pages {
    fn output_character(
        &mut self,
        at: &Transform,
        width: f64,
        _spacing: f64,
        font_size: f64,
        character: &str,
    ) -> Result<(), OutputError> {
        let size = font_size * (at.m11 * at.m22 - at.m12 * at.m21).abs().sqrt();
        let (x, y) = (at.m31, at.m32);
        let end_x = x + width * size;
        let Some(Page { lines, .. }) = self.0.last_mut() else { return Ok(()) };
        match lines.last_mut().filter(|line| (line.y - y).abs() < size * LINE_GAP) {
            Some(line) => {
                line.text.extend([line.filling_for((x - line.end_x) / size), character]);
                (line.size, line.end_x) = (line.size.min(size), end_x);
            }
            None => lines.push(Line { text: character.to_owned(), size, y, end_x }),
        }
        Ok(())
    }

    fn begin_page(
        &mut self,
        _: u32,
        sheet: &MediaBox,
        _: Option<(f64, f64, f64, f64)>,
    ) -> Result<(), OutputError> {
        self.0.push(Page { extent: sheet.lly..sheet.ury, lines: Vec::new() });
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}

fn lay_out(lines: &[Line], body_size: f64) -> String {
    let largest = lines.iter().map(|line| line.size).fold(0.0, f64::max);
    let is_same_block = |above: &Line, below: &Line| {
        (0.0..below.size * PARAGRAPH_GAP).contains(&(above.y - below.y))
            && (above.size - below.size).abs() < 1.0
    };
    let blocks = lines.chunk_by(is_same_block).map(|block| {
        let text = block.iter().map(|line| tidy(&line.text)).collect::<Vec<_>>().join("\n");
        match block[0].size {
            size if size < body_size * HEADING_SIZE || text.trim().is_empty() => text,
            size => heading(if size < largest { 2 } else { 1 }, &text),
        }
    });
    blocks.collect::<Vec<_>>().join("\n\n")
}

fn commonest_size<'a>(lines: impl Iterator<Item = &'a Line>) -> f64 {
    let mut letters = BTreeMap::<u16, usize>::new();
    for line in lines {
        *letters.entry(line.size.round() as u16).or_default() += line.text.len();
    }
    letters.into_iter().max_by_key(|(_, count)| *count).map_or(0.0, |(size, _)| size.into())
}

fn tidy(line: &str) -> String {
    let spelled =
        |line: String, (ligature, letters): &(char, &str)| line.replace(*ligature, letters);
    let line = LIGATURES.iter().fold(single_spaced(line), spelled);
    match line.strip_prefix(BULLETS) {
        Some(item) => format!("- {}", item.trim_start()),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use pdf_extract::{Stream, dictionary};

    use super::*;

    fn pdf(content: &str) -> Vec<u8> {
        let mut document = Document::with_version("1.5");
        let pages = document.new_object_id();
        let content = document.add_object(Stream::new(dictionary! {}, content.into()));
        let font = dictionary! {"Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica"};
        let page = document.add_object(dictionary! {
            "Type" => "Page", "Parent" => pages, "Contents" => content,
            "MediaBox" => vec![0.into(), 0.into(), 600.into(), 800.into()],
            "Resources" => dictionary! {"Font" => dictionary! {"F" => font}},
        });
        let kids = dictionary! {"Type" => "Pages", "Kids" => vec![page.into()], "Count" => 1};
        document.set_object(pages, kids);
        let catalog = document.add_object(dictionary! {"Type" => "Catalog", "Pages" => pages});
        document.trailer.set("Root", catalog);
        document.compress();
        let mut bytes = Vec::new();
        document.save_to(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn larger_text_becomes_headings() {
        let page = "BT /F 20 Tf 50 700 Td (Queue outage) Tj /F 14 Tf 0 -40 Td (Summary) Tj \
            /F 10 Tf 0 -20 Td (Jobs stopped for) Tj 0 -12 Td (an hour.) Tj ET";
        let expected = "# Queue outage\n\n## Summary\n\nJobs stopped for\nan hour.";
        assert_eq!(to_markdown(&pdf(page)).unwrap(), expected);
    }

    #[test]
    fn a_table_of_two_columns_gives_labelled_values() {
        let page = "BT /F 10 Tf 50 700 Td (Service) Tj 90 0 Td (ledger) Tj ET";
        assert_eq!(to_markdown(&pdf(page)).unwrap(), "Service: ledger");
    }

    #[test]
    fn a_page_with_no_text_is_taken_for_a_scan() {
        assert_eq!(to_markdown(&pdf("0 0 9 9 re f")), Err(ConvertError::Scanned));
    }
}
