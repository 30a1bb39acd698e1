//! Finds times in running text: "last week", "two days ago", "in May 2023". Days are in UTC.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ToSpan};
use precedent_core::memories::Period;

use super::words::Word;
use crate::date::{MONTHS, WEEKDAYS};

const COUNTS: &str = "one two three four five six seven eight nine ten eleven twelve";
/// Each with its first month, in the northern hemisphere.
#[rustfmt::skip]
const QUARTERS: [(&str, i8); 9] = [
    ("spring", 3), ("summer", 6), ("autumn", 9), ("fall", 9), ("winter", 12),
    ("q1", 1), ("q2", 4), ("q3", 7), ("q4", 10),
];

pub(super) struct Mention {
    /// The position of its first word, and how many it has.
    pub at: usize,
    pub words: usize,
    pub period: Period,
    days: Days,
}

impl Mention {
    /// Its period, and the same days of earlier years if the text gave no year.
    pub fn each_year(&self, years: i16) -> impl Iterator<Item = Period> {
        let years = if self.days.lacks_year { years } else { 1 };
        (0..years).filter_map(|back| self.days.shifted(-back.years())?.period())
    }
}

#[derive(Clone, Copy)]
struct Days {
    first: Date,
    length: Span,
    lacks_year: bool,
}

impl Days {
    fn new(first: Date, length: Span) -> Self {
        Self { first, length, lacks_year: false }
    }

    fn shifted(self, by: Span) -> Option<Self> {
        Some(Self { first: self.first.checked_add(by).ok()?, ..self })
    }

    fn period(self) -> Option<Period> {
        let midnight = |day: Date| TimeZone::UTC.to_timestamp(day.into()).ok();
        let after = self.first.checked_add(self.length).ok()?;
        Some(Period { start: midnight(self.first)?, end: midnight(after)? })
    }
}

/// With no `now`, only the times that give their year are found.
pub(super) fn mentions(words: &[Word<'_>], now: Option<Timestamp>) -> Vec<Mention> {
    let today = now.map(|now| TimeZone::UTC.to_datetime(now).date());
    // "May" is a month only with its capital or a year; the verb is far more common.
    let is_dated = |at: usize| words[at..].iter().take(3).any(|next| year(&next.lower).is_some());
    let is_verb = |at: usize| words[at].text == "may" && !is_dated(at);
    let lower: Vec<&str> =
        (0..words.len()).map(|at| if is_verb(at) { "" } else { &*words[at].lower }).collect();

    let (mut found, mut at) = (Vec::new(), 0);
    while at < lower.len() {
        let (before, rest) = (lower[..at].last().copied().unwrap_or_default(), &lower[at..]);
        let read = with_year(before, rest)
            .or_else(|| without_year(before, rest, today?))
            .or_else(|| relative(rest, today?));
        found.extend(
            read.and_then(|(days, words)| {
                Some(Mention { at, words, period: days.period()?, days })
            }),
        );
        at += read.map_or(1, |(_, words)| words);
    }
    found
}

/// The days that the first words mean, and how many words that took.
type Reading = Option<(Days, usize)>;

fn with_year(before: &str, words: &[&str]) -> Reading {
    let word = |at: usize| words.get(at).copied().unwrap_or_default();
    let from =
        |year, month, day, length| Some(Days::new(Date::new(year, month, day).ok()?, length));
    let iso = word(0).get(..10).filter(|start| start.as_bytes()[4] == b'-');
    if let Some(date) = iso.and_then(|start| start.parse().ok()) {
        return Some((Days::new(date, 1.day()), 1));
    }
    if let Some((month, day, taken)) = month_and_day(words) {
        return Some((from(year(word(taken))?, month, day, 1.day())?, taken + 1));
    }
    let year_at = if word(1) == "of" { 2 } else { 1 };
    if let (Some((month, length)), Some(year)) = (part_of_year(word(0)), year(word(year_at))) {
        return Some((from(year, month, 1, length)?, year_at + 1));
    }
    let is_introduced = ["in", "during", "since", "between", "early", "late"].contains(&before);
    Some((from(year(word(0)).filter(|_| is_introduced)?, 1, 1, 1.year())?, 1))
}

fn without_year(before: &str, words: &[&str], today: Date) -> Reading {
    let is_introduced = ["in", "during", "since", "of", "early", "late", "mid"].contains(&before);
    let (month, day, length, taken) = match month_and_day(words) {
        Some((month, day, taken)) => (month, day, 1.day(), taken),
        None => (month(words.first()?).filter(|_| is_introduced)?, 1, 1.month(), 1),
    };
    let days = Days { first: Date::new(today.year(), month, day).ok()?, length, lacks_year: true };
    // People speak of the coming few months, but of a longer past.
    let is_far_ahead = days.first > today.checked_add(3.months()).ok()?;
    Some((if is_far_ahead { days.shifted(-1.year())? } else { days }, taken))
}

fn relative(words: &[&str], today: Date) -> Reading {
    let day = |offset: i64| Days::new(today, 1.day()).shifted(offset.days());
    let back = |count: i64, unit: &str| {
        let current = current(unit.trim_end_matches('s'), today)?;
        current.shifted(current.length.checked_mul(-count).ok()?)
    };
    let up_to_today = |count: i64, unit: &str| {
        let length = current(unit.trim_end_matches('s'), today)?.length.checked_mul(count).ok()?;
        let first = today.checked_sub(length).ok()?;
        Some(Days::new(first, today.tomorrow().ok()? - first))
    };
    match words {
        ["today" | "tonight", ..] => Some((day(0)?, 1)),
        ["yesterday", ..] => Some((day(-1)?, 1)),
        ["tomorrow", ..] => Some((day(1)?, 1)),
        ["last", "night", ..] => Some((day(-1)?, 2)),
        ["this", "morning" | "afternoon" | "evening", ..] => Some((day(0)?, 2)),
        [number, unit, "ago", ..] => Some((back(count(number)?, unit)?, 3)),
        [number, "of", unit, "ago", ..] => Some((back(count(number)?, unit)?, 4)),
        ["last" | "past", number, unit, ..] if count(number).is_some() => {
            Some((up_to_today(count(number)?, unit)?, 3))
        }
        ["past", unit @ ("day" | "week" | "month" | "year"), ..] => {
            Some((up_to_today(1, unit)?, 2))
        }
        ["last" | "past", name, ..] => Some((nearest(name, -1, today)?, 2)),
        ["this", name, ..] => Some((nearest(name, 0, today)?, 2)),
        ["next", name, ..] => Some((nearest(name, 1, today)?, 2)),
        _ => None,
    }
}

/// The day, week, month, quarter or year that `today` is in.
fn current(unit: &str, today: Date) -> Option<Days> {
    let into_week = i64::from(today.weekday().to_monday_zero_offset());
    match unit {
        "day" => Some(Days::new(today, 1.day())),
        "week" => Days::new(today, 1.week()).shifted(-into_week.days()),
        "month" => Some(Days::new(today.first_of_month(), 1.month())),
        "quarter" => Days::new(today.first_of_month(), 3.months())
            .shifted(-((today.month() - 1) % 3).months()),
        "year" => Some(Days::new(today.first_of_year(), 1.year())),
        _ => None,
    }
}

/// The last (-1), this (0) or the next (1) week, Friday, weekend, June, summer and so on.
fn nearest(name: &str, direction: i64, today: Date) -> Option<Days> {
    let monday = current("week", today)?.first;
    let (this, cycle) = if let Some(unit) = current(name, today).filter(|_| name != "day") {
        (unit, unit.length)
    } else if let Some(weekday) = WEEKDAYS.split(' ').position(|day| abbreviates(name, day)) {
        (Days::new(monday, 1.day()).shifted((weekday as i64).days())?, 1.week())
    } else if name == "weekend" {
        (Days::new(monday, 2.days()).shifted(5.days())?, 1.week())
    } else {
        let (month, length) = part_of_year(name)?;
        (Days::new(Date::new(today.year(), month, 1).ok()?, length), 1.year())
    };
    let is_over = this.first.checked_add(this.length).ok()? <= today;
    match direction {
        -1 if !is_over => this.shifted(-cycle),
        1 if this.first <= today => this.shifted(cycle),
        _ => Some(this),
    }
}

/// "3 May", "3rd of May" or "May 3".
fn month_and_day(words: &[&str]) -> Option<(i8, i8, usize)> {
    let day = |word: &str| {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
        digits.unwrap_or(word).parse().ok().filter(|day| (1..=31).contains(day))
    };
    match words {
        [first, "of", name, ..] => Some((month(name)?, day(first)?, 3)),
        [first, second, ..] => match day(first) {
            Some(day) => Some((month(second)?, day, 2)),
            None => day(second).and_then(|day| Some((month(first)?, day, 2))),
        },
        _ => None,
    }
}

fn part_of_year(word: &str) -> Option<(i8, Span)> {
    let quarter = QUARTERS.iter().find(|(name, _)| *name == word);
    quarter.map(|(_, month)| (*month, 3.months())).or_else(|| Some((month(word)?, 1.month())))
}

fn month(word: &str) -> Option<i8> {
    (1..).zip(MONTHS.split(' ')).find(|(_, name)| abbreviates(word, name)).map(|(month, _)| month)
}

fn abbreviates(word: &str, name: &str) -> bool {
    word.len() >= 3 && name.starts_with(word)
}

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| (1900..2200).contains(year))
}

fn count(word: &str) -> Option<i64> {
    match word {
        "a" | "an" => Some(1),
        "couple" => Some(2),
        "few" => Some(3),
        _ => (1..)
            .zip(COUNTS.split(' '))
            .find_map(|(count, name)| (name == word).then_some(count))
            .or_else(|| word.parse().ok().filter(|count| (1..1000).contains(count))),
    }
}

#[cfg(test)]
mod tests {
    use super::super::words::words;
    use super::mentions;

    /// As read on Wednesday 12 March 2025.
    fn days(text: &str) -> String {
        let found = mentions(&words(text), "2025-03-12T10:00Z".parse().ok());
        let show = |time: jiff::Timestamp| time.strftime("%F").to_string();
        found.iter().map(|one| show(one.period.start) + " " + &show(one.period.last())).collect()
    }

    #[test]
    fn times_are_read_as_people_say_them() {
        for (text, expected) in [
            ("what broke last week?", "2025-03-03 2025-03-09"),
            ("in May 2023", "2023-05-01 2023-05-31"),
            ("on the 3rd of June, 2024", "2024-06-03 2024-06-03"),
            ("Sept 9, 2021", "2021-09-09 2021-09-09"),
            ("at 2024-02-29T08:00Z", "2024-02-29 2024-02-29"),
            ("two months ago", "2025-01-01 2025-01-31"),
            ("last Friday", "2025-03-07 2025-03-07"),
            ("next Friday", "2025-03-14 2025-03-14"),
            ("last summer", "2024-06-01 2024-08-31"),
            ("in the past 3 days", "2025-03-09 2025-03-12"),
            ("back in November", "2024-11-01 2024-11-30"),
            ("in 2019", "2019-01-01 2019-12-31"),
            ("step 5 may fail on port 2019, this may last", ""),
        ] {
            assert_eq!(days(text), expected, "{text}");
        }
    }
}
