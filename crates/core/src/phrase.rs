//! Numbers, times and quoted words as they are said in a sentence.

use jiff::{SignedDuration, Timestamp};

/// "1 incident", "2 incidents".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn day(time: Option<Timestamp>) -> String {
    time.map_or_else(|| "undated".to_owned(), |time| time.strftime("%F").to_string())
}

/// "2026-09-01 06:31 UTC".
pub fn minute(time: Timestamp) -> String {
    time.strftime("%F %R UTC").to_string()
}

/// "40 min", "2 h 5 min", "3 days".
pub fn lasting(duration: SignedDuration) -> String {
    match (duration.as_hours(), duration.as_mins() % 60) {
        (..=0, ..=0) => "under a minute".to_owned(),
        (..=0, minutes) => format!("{minutes} min"),
        (hours @ ..48, 0) => format!("{hours} h"),
        (hours @ ..48, minutes) => format!("{hours} h {minutes} min"),
        (hours, _) => format!("{} days", hours / 24),
    }
}

/// The words of `text` on one line, with one space between them.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_takes_the_units_that_suit_it() {
        let said = [-90, 0, 59, 60, 125, 4400].map(|n| lasting(SignedDuration::from_mins(n)));
        assert_eq!(
            said,
            ["under a minute", "under a minute", "59 min", "1 h", "2 h 5 min", "3 days"]
        );
    }
}
