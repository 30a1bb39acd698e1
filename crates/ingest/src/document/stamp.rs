//! Finds days and clock times in prose, and fills in what each leaves unsaid.

use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use regex::{Captures, Regex};

use crate::date::{self, DateError, DateOrder};

const MONTH: &str = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May|MAY)|june?|july?|\
                     aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
const WEEKDAY: &str = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )";
const YEAR: &str = r"(?:19|20)\d\d";
const CLOCK: &str = r"[012]?\d:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?|[01]?\d ?[ap]m\b";
const ZONE: &str =
    r"(?:UTC|GMT)(?:[+-]\d\d?(?::\d\d)?\b)?|(?-i:[ECMP][SD]?T|[CEW]ES?T|[BIJK]ST|AE[SD]T|Z)\b";
const LONGEST_WEEKDAY_AND_MONTH: usize = 24;
/// A clock that jumps back by more than this has passed midnight.
const HALF_A_DAY: SignedDuration = SignedDuration::from_hours(12);

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let (day, open) = (day_pattern(), r"(?:[\[(~ \x22`]|ca\. |approx\.? |around )*");
    let clock = format!(r"{CLOCK}|[012]\d[.h][0-5]\d\b|[012]\d[0-5]\d ?(?:UTC|Z)\b");
    compile(&format!(
        r"^{open}{WEEKDAY}?(?:(?<day>{day})(?:T|[\]`, |@-]+(?:at )?|\b))?{open}(?:(?<clock>{clock})[ap]?(?: ?- ?(?:{clock}))? ?(?:\(?(?<zone>{ZONE}))?(?:\b`)?)?"
    ))
});
static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| {
    let day = day_pattern();
    compile(&format!(
        r"\b(?<day>{day})(?:(?:T|,? (?:at |from |between |around |about |approximately |~)*)(?<clock>{CLOCK}) ?\(?(?<zone>{ZONE})?|\b)|\b(?<lone_clock>{CLOCK}) ?(?<lone_zone>{ZONE})?"
    ))
});
static SPEAKER: LazyLock<Regex> = LazyLock::new(|| compile(r"^(?-i:[A-Z][a-z]+ [A-Z][a-z.]* +)"));
static STATUS: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"^(?:investigating|identified|update|monitoring|resolved) (?u:[|–—-]) ")
});
static IN_NAME: LazyLock<Regex> = LazyLock::new(|| {
    compile(&format!(r"(?:^|[a-z/\\_. -])({YEAR})[-_./]?([01]\d)[-_./]?([0-3]\d)"))
});
static STATED_ZONE: LazyLock<Regex> = LazyLock::new(|| {
    compile(&format!(r"\b(?:times?|timeline|timezone|timestamps)\b[a-z :(]{{0,25}}\b({ZONE})"))
});
static NUMERIC_DAY: LazyLock<Regex> =
    LazyLock::new(|| compile(&format!(r"\b[0-3]?\d[-/.][0-3]?\d[-/.]{YEAR}\b")));
static A_YEAR: LazyLock<Regex> = LazyLock::new(|| compile(&format!(r"\b{YEAR}\b")));

fn day_pattern() -> String {
    let (nth, year) = (r"[0-3]?\d(?:st|nd|rd|th)?", format!(r"(?:,? {YEAR}\b)?"));
    format!(
        r"{YEAR}[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.]{YEAR}|[0-3]?\d-{MONTH}-{YEAR}|{MONTH}\.? {nth}\b{year}|{nth}\.? (?:of )?{MONTH}\b{year}"
    )
}

fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?i-u){pattern}")).expect("the pattern is valid")
}

/// A day, a clock time or both, as written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp<'a> {
    pub day: Option<&'a str>,
    pub clock: Option<&'a str>,
    zone: Option<&'a str>,
}

impl<'a> Stamp<'a> {
    fn from_captures(found: &Captures<'a>) -> Self {
        let part = |name| found.name(name).map(|part| part.as_str());
        Self {
            day: part("day"),
            clock: part("clock").or(part("lone_clock")),
            zone: part("zone").or(part("lone_zone")),
        }
    }
}

/// Splits a timeline's entry into the time that opens it and the rest.
pub fn split(text: &str) -> Option<(Stamp<'_>, &str)> {
    if !text.bytes().take(LONGEST_WEEKDAY_AND_MONTH).any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let found = OPENING.captures(text)?;
    let stamp = Stamp::from_captures(&found);
    let rest = &text[found.get(0)?.end()..];
    let is_number = text[..text.len() - rest.len()].ends_with(char::is_numeric)
        && rest.trim_start_matches('.').starts_with(|mark: char| mark.is_numeric() || mark == '%');
    let rest = rest.trim_start_matches(|mark| " ]):,.|-–—\"".contains(mark));
    (!is_number && stamp.day.or(stamp.clock).is_some()).then_some((stamp, rest))
}

/// The time in the line above a pasted chat message, as in "Ana Ruiz 2:01 PM".
pub fn after_speaker(line: &str) -> Option<Stamp<'_>> {
    let (stamp, rest) = split(&line[SPEAKER.find(line)?.end()..])?;
    (stamp.day.is_none() && rest.is_empty()).then_some(stamp)
}

/// Splits a status page's update, as in "Monitoring - May 4, 14:05 UTC - A fix is in place".
pub fn after_status(line: &str) -> Option<(Stamp<'_>, &str)> {
    split(line.get(STATUS.find(line)?.end()..)?)
        .filter(|(stamp, _)| stamp.day.and(stamp.clock).is_some())
}

pub fn find(text: &str) -> impl Iterator<Item = Stamp<'_>> {
    ANYWHERE.captures_iter(text).map(|found| Stamp::from_captures(&found))
}

/// The text before and after its first date.
pub fn around(text: &str) -> Option<(&str, &str)> {
    let written = ANYWHERE.captures_iter(text).find(|found| found.name("day").is_some());
    let date = written.and_then(|found| Some(found.get(0)?.range())).or_else(|| {
        let digits = IN_NAME.captures(text)?;
        Some(digits.get(1)?.start()..digits.get(3)?.end())
    })?;
    Some((&text[..date.start], &text[date.end..]))
}

/// The last day in a file's path, as in `2026/09/01-checkout.md` or `20260901_checkout.txt`.
pub fn day_in_name(name: &str) -> Option<Date> {
    let day = |found: Captures<'_>| found.extract::<3>().1.concat().parse().ok();
    IN_NAME.captures_iter(name).filter_map(day).last()
}

pub fn ambiguity_in(text: &str) -> Option<DateError> {
    let mut errors =
        NUMERIC_DAY.find_iter(text).filter_map(|day| date::parse(day.as_str(), None).err());
    errors.find(|error| matches!(error, DateError::Ambiguous(_)))
}

pub fn year_in(text: &str) -> Option<i16> {
    A_YEAR.find(text)?.as_str().parse().ok()
}

/// What a reader knows at some point in a document: the day, the zone and how dates are written.
#[derive(Debug, Clone, Default)]
pub struct Calendar<'a> {
    today: Option<Date>,
    zone: Option<&'a str>,
    order: Option<DateOrder>,
    latest: Option<Timestamp>,
}

impl<'a> Calendar<'a> {
    pub fn of(text: &'a str) -> Self {
        let days = NUMERIC_DAY.find_iter(text).map(|day| day.as_str());
        Self {
            zone: STATED_ZONE.captures(text).and_then(|found| Some(found.get(1)?.as_str())),
            order: DateOrder::settle(days),
            ..Self::default()
        }
    }

    pub fn or_in(self, order: Option<DateOrder>) -> Self {
        Self { order: self.order.or(order), ..self }
    }

    pub fn on(&self, today: Option<Date>) -> Self {
        Self { today, latest: None, ..self.clone() }
    }

    /// The day that a stamp names. With no year, it is the one nearest to today.
    pub fn day_of(&self, stamp: Stamp<'_>) -> Option<Date> {
        let day = stamp.day?;
        let read = |text: &str| {
            Some(TimeZone::UTC.to_datetime(date::parse(text, self.order).ok()?).date())
        };
        if year_in(day).is_some() {
            return read(day);
        }
        let today = self.today?;
        let years = today.year() - 1..=today.year() + 1;
        years
            .filter_map(|year| read(&format!("{day} {year}")))
            .min_by_key(|day| day.duration_since(today).abs())
    }

    /// The moment that a stamp names, given the stamps read before it.
    pub fn read(&mut self, stamp: Stamp<'a>) -> Option<Timestamp> {
        self.today = self.day_of(stamp).or(self.today);
        self.zone = stamp.zone.or(self.zone);
        let Some(clock) = stamp.clock else {
            self.latest = None;
            return None;
        };
        let mut moment = self.today_at(clock)?;
        let has_jumped_back =
            self.latest.is_some_and(|last| last.duration_since(moment) > HALF_A_DAY);
        if stamp.day.is_none() && has_jumped_back {
            self.today = self.today?.tomorrow().ok();
            moment = self.today_at(clock)?;
        }
        self.latest = Some(moment);
        Some(moment)
    }

    pub fn today(&self) -> Option<Date> {
        self.today
    }

    fn today_at(&self, clock: &str) -> Option<Timestamp> {
        let clock = match clock.split_at_checked(2) {
            Some((hour, rest)) if !clock.contains([':', 'm', 'M']) => {
                format!("{hour}:{}", rest.trim_start_matches(['.', 'h']))
            }
            _ => clock.to_owned(),
        };
        date::parse(&format!("{} {clock} {}", self.today?, self.zone.unwrap_or_default()), None)
            .ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_split_from_its_time_however_that_is_written() {
        for entry in [
            "14:05 paged",
            "[14:05:09] paged",
            "`14:05` - paged",
            "~2:05 PM PST - paged",
            "14.05 paged",
            "14:05-14:20 (UTC): paged",
            "2026-03-04T14:05:00Z | paged",
            "Wed, March 4th, 2026 at 2pm — paged",
            "4 March: paged",
        ] {
            assert_eq!(split(entry).map(|(_, rest)| rest), Some("paged"), "{entry}");
        }
        for prose in ["12.50% of requests", "3 may fail", "Marching orders", "10.20.30.40 is down"]
        {
            assert_eq!(split(prose), None, "{prose}");
        }
    }

    #[test]
    fn a_timeline_keeps_its_zone_and_passes_midnight() {
        let mut calendar = Calendar::of("All times are in CET").on("2025-12-30".parse().ok());
        let read = ["Dec 31 23:50", "00:10", "Jan 2 09:00 UTC"]
            .map(|text| calendar.read(split(text).unwrap().0).unwrap().to_string());
        assert_eq!(read, ["2025-12-31T22:50:00Z", "2025-12-31T23:10:00Z", "2026-01-02T09:00:00Z"]);
    }
}
