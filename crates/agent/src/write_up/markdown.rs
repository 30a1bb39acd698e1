//! Puts people's words into a text so that they stay words.

/// `text` on one line, with nothing that a terminal would obey.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `text` on one line, with no character that Markdown would act on.
pub fn inline(text: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for character in one_line(text).chars() {
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' | '&' => true,
            '_' => !previous.is_alphanumeric(),
            '#' | '>' | '-' | '+' => escaped.is_empty(),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(character);
        previous = character;
    }
    escaped
}

/// `text` as a block of code, in a fence that it cannot close.
pub fn fenced(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    let text = text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ");
    format!("{fence}\n{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_codes_lose_their_power() {
        assert_eq!(inline("# <b>\n[x](y)\u{1b} max_conns"), r"\# \<b> \[x\](y) max_conns");
        assert_eq!(fenced("a\n```\n# b"), "````\na\n```\n# b\n````");
    }
}
