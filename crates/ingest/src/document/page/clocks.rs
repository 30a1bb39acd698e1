//! Puts the colon into times that are written without one, as in `0315 paged`.
//!
//! One such line could as well open with a count or a year, so the page is judged as a whole.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

const FEWEST_TIMES: usize = 3;
const YEARS: RangeInclusive<&str> = "1900"..="2059";

static BARE_TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^([-*|\[#` ]*)([01][0-9]|2[0-3])([0-5][0-9])([ \t\]*`]|: )")
        .expect("the pattern is valid")
});

pub fn punctuate(text: &str) -> Cow<'_, str> {
    let digits = |found: regex::Captures<'_>| format!("{}{}", &found[2], &found[3]);
    let times: Vec<_> = BARE_TIME.captures_iter(text).map(digits).collect();
    let midnights = times.windows(2).filter(|pair| pair[0] > pair[1]).count();
    let are_years = times.iter().all(|time| YEARS.contains(&time.as_str()));
    if times.len() < FEWEST_TIMES || midnights * FEWEST_TIMES >= times.len() || are_years {
        return Cow::Borrowed(text);
    }
    BARE_TIME.replace_all(text, "$1$2:$3$4")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_times_gets_colons_even_past_midnight() {
        assert_eq!(
            punctuate("- 2350 paged\n- 2358: looked\n[0004] fixed\n0015 slept"),
            "- 23:50 paged\n- 23:58: looked\n[00:04] fixed\n00:15 slept"
        );
    }

    #[test]
    fn counts_and_years_are_left_alone() {
        for text in [
            "1500 users were affected",
            "2019 built\n2021 moved\n2024 broke",
            "1200 reads\n1000 writes\n1100 scans",
        ] {
            assert_eq!(punctuate(text), text);
        }
    }
}
