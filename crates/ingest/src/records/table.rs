//! Splits CSV and its kin into rows, wherever the header is and whatever the separator.

use csv::{ReaderBuilder, StringRecord, Trim};
use serde_json::Value;

use super::columns::{Columns, Name, VOCABULARY};
use super::{Place, Record, RecordError, Rows};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for this far down, below any title and notes.
const HEADER_ROWS: usize = 30;
const HEADER_BYTES: usize = 1 << 18;
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

struct Header {
    separator: u8,
    /// How many rows stand above it.
    row: usize,
    cells: StringRecord,
}

/// `None` when no row names a title or symptoms column.
pub fn rows<'a>(text: &'a str, columns: &Columns) -> Option<Rows<'a>> {
    let header = find_header(text, columns)?;
    let mut below = split(text, header.separator).skip(header.row + 1).peekable();
    let rows = std::iter::from_fn(move || {
        loop {
            let cells = below.next()?;
            let (line, rest) = locate(text, &cells);
            if below.peek().is_none() && has_open_quote(rest, header.separator) {
                let cause = "a quote is never closed, so the rest of the file is one cell";
                return Some((Place::line(line), Err(RecordError::Malformed(cause.to_owned()))));
            }
            if !header.is_furniture(&cells) {
                return Some((Place::line(line), header.name(&cells)));
            }
        }
    });
    Some(Box::new(rows))
}

/// Rows of any length from text in memory, which leaves the parser no way to fail.
fn split(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
}

/// The first row with the most known names.
fn find_header(text: &str, columns: &Columns) -> Option<Header> {
    let top = &text[..text.floor_char_boundary(HEADER_BYTES)];
    let candidates = SEPARATORS.into_iter().flat_map(|separator| {
        let rows = split(top, separator).take(HEADER_ROWS).enumerate();
        rows.map(move |(row, cells)| Header { separator, row, cells })
    });
    let scored = candidates.filter_map(|header| {
        let names: Vec<_> = header.cells.iter().map(Name::new).collect();
        let is_wrapper = |name| VOCABULARY.wrappers.contains(name);
        let is_usable = names.iter().any(|name| columns.is_complaint(name))
            || (names.iter().any(is_wrapper) && top.contains("\"{\"\""));
        let known = names.iter().filter(|name| columns.knows(name)).count();
        is_usable.then_some((known, header))
    });
    scored.min_by_key(|(known, header)| (usize::MAX - known, header.row)).map(|(_, header)| header)
}

/// The row's line and the text from there on. The parser's position is before any empty lines.
fn locate<'a>(text: &'a str, cells: &StringRecord) -> (usize, &'a str) {
    let (line, byte) = cells.position().map_or((1, 0), |at| (at.line(), at.byte()));
    let rest = text.get(byte as usize..).unwrap_or_default();
    let row = rest.trim_start_matches('\n');
    (line as usize + rest.len() - row.len(), row)
}

/// The parser forgives an open quote. It shows when text added after the row joins its last cell.
fn has_open_quote(last_row: &str, separator: u8) -> bool {
    split(&format!("{last_row}\nnext"), separator).count() == 1
}

impl Header {
    /// Empty rows, rules, comments, totals and the header again, as between pages.
    fn is_furniture(&self, cells: &StringRecord) -> bool {
        let mut filled = cells.iter().filter(|cell| cell.contains(char::is_alphanumeric));
        let Some(first) = filled.next() else { return true };
        *cells == self.cells
            || (first.starts_with("# ") && filled.next().is_none())
            || TOTALS.iter().any(|total| total.eq_ignore_ascii_case(first.trim_end_matches(':')))
    }

    fn name(&self, cells: &StringRecord) -> Result<Record, RecordError> {
        let width = self.cells.len();
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) || cells.len() * 2 < width {
            return Err(RecordError::Misaligned { cells: cells.len(), columns: width });
        }
        let mut record = Record::new();
        for (name, cell) in self.cells.iter().zip(cells) {
            match parse_cell(name, cell) {
                // A warehouse's table keeps the API's answer in one cell, beside its own ids.
                Value::Object(answer) if VOCABULARY.wrappers.contains(&Name::new(name)) => {
                    return Ok(answer);
                }
                value => add_cell(&mut record, name, value),
            }
        }
        Ok(record)
    }
}

/// A cell may hold JSON, but a pasted error that happens to be JSON stays text.
fn parse_cell(name: &str, cell: &str) -> Value {
    let is_prose = || VOCABULARY.fields["symptoms"].contains(&Name::new(name));
    let is_json = cell.starts_with(['{', '[']) && !is_prose();
    let parsed = is_json.then(|| serde_json::from_str(cell).ok());
    parsed.flatten().unwrap_or_else(|| cell.into())
}

/// Jira repeats a column for each comment or component.
fn add_cell(record: &mut Record, name: &str, value: Value) {
    match record.get_mut(name) {
        Some(Value::Array(earlier)) => earlier.push(value),
        Some(earlier) => *earlier = Value::Array(vec![earlier.take(), value]),
        None => drop(record.insert(name.to_owned(), value)),
    }
}
