//! The parts of reStructuredText that postmortems use: titles, fields, literals and tables.

use std::sync::LazyLock;

use regex::Regex;

use super::{heading, table};

const ADORNMENTS: &str = "=-~^\"'`*+#_:.";
const WIDEST_TABLE: usize = 64;

/// Inline markup and what it becomes, in this order.
static INLINE: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
    [
        (r"^:([^:`]+):\s+(.*)", "- $1: $2"),
        (r"`([^`<]+?)\s*<[^`>]+>`_{0,2}", "$1"),
        (r":[a-z:]+:(`[^`]+`)", "$1"),
        (r"``([^`]+)``", "`$1`"),
        (r"^(\s*)#\. ", "${1}1. "),
    ]
    .map(|(pattern, markdown)| (Regex::new(pattern).expect("the pattern is valid"), markdown))
});

pub fn to_markdown(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let mut rest = lines.as_slice();
    let mut adornments = Vec::new();
    let mut markdown = String::new();
    while let [line, ..] = rest {
        let (block, length) = title(rest, &mut adornments)
            .or_else(|| directive(rest))
            .or_else(|| grid_table(rest))
            .or_else(|| simple_table(rest))
            .unwrap_or_else(|| (inline(line), 1));
        markdown += &block;
        markdown.push('\n');
        rest = &rest[length..];
    }
    markdown
}

/// Some Markdown, and the number of lines that it stands for.
type Block = (String, usize);

fn inline(line: &str) -> String {
    let line = line.strip_suffix("::").map_or(line.to_owned(), |start| format!("{start}:"));
    INLINE.iter().fold(line, |line, (pattern, to)| pattern.replace_all(&line, *to).into_owned())
}

fn adornment(line: &str) -> Option<char> {
    let first = line.chars().next().filter(|c| ADORNMENTS.contains(*c))?;
    (line.len() >= 3 && line.chars().all(|c| c == first)).then_some(first)
}

/// A title's level is the order in which its adornment first appears.
fn title(lines: &[&str], seen: &mut Vec<(char, usize)>) -> Option<Block> {
    let (text, under, length) = match *lines {
        [over, text, under, ..] if over == under && adornment(over).is_some() => (text, under, 3),
        [text, under, ..] if !text.is_empty() => (text, under, 2),
        _ => return None,
    };
    let style = (adornment(under)?, length);
    if !seen.contains(&style) {
        seen.push(style);
    }
    let level = seen.iter().position(|known| *known == style)? + 1;
    Some((heading(level, &inline(text)), length))
}

fn directive(lines: &[&str]) -> Option<Block> {
    let marker = lines[0].strip_prefix(".. ")?;
    let indented = lines[1..].iter().take_while(|l| l.is_empty() || l.starts_with([' ', '\t']));
    let length = 1 + indented.count();
    let body = lines[1..length].iter().map(|line| line.trim());
    let body = body.skip_while(|line| line.starts_with(':'));
    let markdown = match marker.split_once("::") {
        Some(("code" | "code-block" | "sourcecode", _)) => {
            format!("```\n{}\n```\n", body.collect::<Vec<_>>().join("\n").trim())
        }
        Some(("list-table", _)) => list_table(body),
        Some(("image" | "figure" | "contents" | "toctree" | "raw", _)) | None => String::new(),
        Some((_, first)) => {
            [first.trim()].into_iter().chain(body).map(|line| inline(line) + "\n").collect()
        }
    };
    Some((markdown, length))
}

fn list_table<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for line in lines {
        if let Some(first) = line.strip_prefix("* -") {
            rows.push(vec![inline(first)]);
        } else if let Some(row) = rows.last_mut() {
            match (line.strip_prefix('-'), row.last_mut()) {
                (None, Some(cell)) => *cell += &format!(" {}", inline(line)),
                (cell, _) => row.push(inline(cell.unwrap_or(line))),
            }
        }
    }
    table(&rows)
}

fn grid_table(lines: &[&str]) -> Option<Block> {
    lines[0].strip_prefix("+-")?;
    let length = lines.iter().take_while(|line| line.starts_with(['+', '|'])).count();
    let rows = lines[..length].split(|line| line.starts_with('+')).filter(|row| !row.is_empty());
    let rows = rows.map(|row| {
        let mut cells = Vec::new();
        row.iter().for_each(|line| extend_row(&mut cells, line.trim_matches('|').split('|')));
        cells
    });
    Some((table(&rows.collect::<Vec<_>>()), length))
}

/// Columns lie under the runs of `=`. A line whose first column is empty continues the row above.
fn simple_table(lines: &[&str]) -> Option<Block> {
    let is_rule = |line: &str| {
        line.starts_with('=') && line.contains(' ') && line.chars().all(|c| "= ".contains(c))
    };
    let rule = Some(lines[0]).filter(|line| is_rule(line))?;
    let starts: Vec<_> =
        rule.match_indices(" =").map(|(at, _)| at + 1).take(WIDEST_TABLE).collect();
    let ends_table =
        |at: &usize| is_rule(lines[*at]) && lines.get(at + 1).is_none_or(|l| l.is_empty());
    let length = (1..lines.len()).find(ends_table).map_or(lines.len(), |last| last + 1);
    let mut rows: Vec<Vec<String>> = Vec::new();
    for line in lines[..length].iter().filter(|line| !line.is_empty() && !is_rule(line)) {
        if !line.starts_with(' ') || rows.is_empty() {
            rows.push(Vec::new());
        }
        extend_row(rows.last_mut()?, split_at_columns(line, &starts).into_iter());
    }
    Some((table(&rows), length))
}

fn split_at_columns<'a>(line: &'a str, starts: &[usize]) -> Vec<&'a str> {
    let columns = line.char_indices().enumerate().filter(|(column, _)| starts.contains(column));
    let cuts: Vec<_> =
        [0].into_iter().chain(columns.map(|(_, (at, _))| at)).chain([line.len()]).collect();
    cuts.windows(2).map(|cut| &line[cut[0]..cut[1]]).collect()
}

fn extend_row<'a>(row: &mut Vec<String>, pieces: impl Iterator<Item = &'a str>) {
    for (column, piece) in pieces.enumerate() {
        if column == row.len() {
            row.push(String::new());
        }
        row[column] += &format!(" {}", inline(piece));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_fields_and_literals_become_markdown() {
        let text = "======\nOutage\n======\n:Date: 2026-09-21\n\nCause\n-----\n\
            See ``pg`` and `the log <https://example.com>`_.\n\n.. code:: sh\n\n   df -h\n";
        let expected =
            "# Outage\n- Date: 2026-09-21\n\n## Cause\nSee `pg` and the log.\n\n```\ndf -h\n```";
        assert_eq!(to_markdown(text).trim(), expected);
    }

    #[test]
    fn every_kind_of_table_gives_the_same_rows() {
        for text in [
            "+---+---+\n| Time | Event |\n+===+===+\n| 10:00 | Café |\n|  | down |\n+---+---+",
            "===== =====\nTime  Event\n===== =====\n10:00 Café\n      down\n===== =====",
            ".. list-table::\n  :header-rows: 1\n\n  * - Time\n    - Event\n  * - 10:00\n    - Café\n      down",
        ] {
            let expected = "| Time | Event |\n| --- | --- |\n| 10:00 | Café down |";
            assert_eq!(to_markdown(text).trim(), expected);
        }
    }
}
