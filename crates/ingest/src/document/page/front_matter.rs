//! Reads the YAML or TOML block that opens a page.
//!
//! Only top-level keys with simple values say anything about an incident, so lines are read one
//! at a time. That also reads the block that a strict parser would refuse for one stray colon.

/// The front matter's keys and values, and the rest of the page.
pub fn split(text: &str) -> (Vec<(String, String)>, &str) {
    [("---", ':'), ("+++", '=')]
        .into_iter()
        .find_map(|(fence, separator)| {
            let inside = text.strip_prefix(fence)?.trim_start_matches(' ').strip_prefix('\n')?;
            let (block, body) = inside.split_once(&format!("\n{fence}"))?;
            let first = block.lines().find(|line| !line.is_empty() && !line.starts_with('#'))?;
            pair(first, separator)?;
            Some((pairs(block, separator), body))
        })
        .unwrap_or((Vec::new(), text))
}

fn pairs(block: &str, separator: char) -> Vec<(String, String)> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for line in block.lines() {
        if let Some((key, value)) = pair(line, separator) {
            pairs.push((key.to_owned(), value.trim_start_matches(['>', '|']).to_owned()));
        } else if let Some((_, value)) = pairs.last_mut().filter(|_| line.starts_with([' ', '-'])) {
            let item = line.trim().strip_prefix("- ");
            value.push_str(if item.is_some() { ", " } else { " " });
            value.push_str(item.unwrap_or(line.trim()));
        }
    }
    pairs.into_iter().map(|(key, value)| (key, unquoted(&value))).collect()
}

fn pair(line: &str, separator: char) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(separator)?;
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|mark| mark.is_alphanumeric() || "_- ".contains(mark));
    is_key.then(|| (key.trim(), value.trim()))
}

fn unquoted(value: &str) -> String {
    let value = value.trim_start_matches([',', '-', ' ']).trim_end();
    let inside = |open, close| value.strip_prefix(open)?.strip_suffix(close);
    if let Some(list) = inside('[', ']') {
        return list.replace(['"', '\''], "");
    }
    inside('"', '"').or_else(|| inside('\'', '\'')).unwrap_or(value).replace("\\\"", "\"")
}
