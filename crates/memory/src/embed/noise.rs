//! What costs an embedder many tokens and tells it nothing.

/// What Markdown, wikis and quoted code put around words.
const MARKUP: [char; 16] =
    ['*', '`', '#', '|', '[', ']', '(', ')', '<', '>', '{', '}', '"', '=', '~', '_'];

/// The text without markup, times, dates and the paths of links, unless that is all there is.
pub(crate) fn without_noise(text: &str) -> String {
    let words = text.split_whitespace().map(host_if_link).flat_map(|word| word.split(MARKUP));
    let telling: Vec<_> = words.filter(|word| !is_time(word) && !is_rule(word)).collect();
    if telling.is_empty() { text.to_owned() } else { telling.join(" ") }
}

fn host_if_link(word: &str) -> &str {
    word.split_once("://").and_then(|(_, rest)| rest.split('/').next()).unwrap_or(word)
}

fn is_time(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
        && word.trim_end_matches(':').contains([':', '-'])
        && !word.contains(char::is_alphabetic)
}

/// A bullet, a line across the page, or nothing at all.
fn is_rule(word: &str) -> bool {
    word.chars().all(|c| c == '-')
}

#[cfg(test)]
mod tests {
    use super::without_noise;

    #[test]
    fn markup_times_and_paths_are_left_out() {
        let line = "- **2031-04-02 09:15:** https://status.example.com/a?c=1 gave `503`: down";
        assert_eq!(without_noise(line), "status.example.com gave 503 : down");
        assert_eq!(without_noise("09:15"), "09:15");
    }
}
