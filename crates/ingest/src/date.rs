//! Reads a date and time however a person, a tracker or a spreadsheet spelled it.

use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{self, Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::{Captures, Regex};

pub(crate) const MONTHS: &str =
    "january february march april may june july august september october november december";
pub(crate) const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: [&str; 8] = ["t", "at", "on", "of", "st", "nd", "rd", "th"];

/// Minutes east of UTC. Where zones share a name, the one that status pages mostly mean.
#[rustfmt::skip]
const ZONES: &[(&str, i32)] = &[
    ("z", 0), ("utc", 0), ("gmt", 0), ("wet", 0), ("west", 60), ("bst", 60), ("cet", 60),
    ("cest", 120), ("eet", 120), ("eest", 180), ("msk", 180), ("ist", 330), ("sgt", 480),
    ("hkt", 480), ("jst", 540), ("kst", 540), ("aest", 600), ("aedt", 660), ("nzst", 720),
    ("nzdt", 780), ("brt", -180), ("edt", -240), ("est", -300), ("cdt", -300), ("cst", -360),
    ("mdt", -360), ("mst", -420), ("pdt", -420), ("pst", -480),
];
const SEASONAL_ZONES: [(&str, &str); 4] = [
    ("et", "America/New_York"),
    ("ct", "America/Chicago"),
    ("mt", "America/Denver"),
    ("pt", "America/Los_Angeles"),
];

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?: (?<hour>[0-9]{1,2}) : (?<minute>[0-9]{2})
            (?: : (?<second>[0-9]{2}) (?: [.,] (?<fraction>[0-9]{1,9}) )? )?
            \s* (?: (?<half>[ap]) \.?m\b )?
          | \b (?<bare_hour>[0-9]{1,2}) \s* (?<bare_half>[ap]) \.?m\b )
        (?: \.? \s* \(? (?:utc|gmt)? (?<sign>[+-]) (?<hours>[0-9]{1,2}?) (?: :? (?<minutes>[0-9]{2}) )? \b )?";
    Regex::new(pattern).expect("the pattern is valid")
});
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[0-9]+|[a-z]+").expect("the pattern is valid"));

/// Which number comes first in a date such as 03/04/2026.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::DayFirst => "dmy",
            Self::MonthFirst => "mdy",
        }
    }

    /// The order that these dates prove, unless none does or they disagree.
    pub fn settle<'a>(dates: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let mut proofs = dates.into_iter().filter_map(Self::proven_by);
        let first = proofs.next()?;
        proofs.all(|proof| proof == first).then_some(first)
    }

    fn proven_by(text: &str) -> Option<Self> {
        if text.parse::<Timestamp>().is_ok() {
            return None;
        }
        match (read(text, Self::DayFirst), read(text, Self::MonthFirst)) {
            (Some(_), None) => Some(Self::DayFirst),
            (None, Some(_)) => Some(Self::MonthFirst),
            _ => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a date order; use dmy or mdy")]
pub struct UnknownDateOrder(String);

impl FromStr for DateOrder {
    type Err = UnknownDateOrder;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |order: &Self| order.as_str().eq_ignore_ascii_case(text);
        let named = [Self::DayFirst, Self::MonthFirst].into_iter().find(is_named);
        named.ok_or_else(|| UnknownDateOrder(text.to_owned()))
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DateError {
    #[error("{0:?} is not a date; write it like 2026-09-01T06:31:00Z")]
    Unreadable(String),
    #[error("{0:?} could be day first or month first; pass --date-order dmy or --date-order mdy")]
    Ambiguous(String),
}

/// Reads a value that is a date and nothing else. With no zone it is taken as UTC.
///
/// `order` decides only a date that can be read both ways.
pub fn parse(text: &str, order: Option<DateOrder>) -> Result<Timestamp, DateError> {
    let text = text.trim();
    if let Ok(exact) = text.parse() {
        return Ok(exact);
    }
    match (read(text, DateOrder::DayFirst), read(text, DateOrder::MonthFirst)) {
        (Some(day_first), Some(month_first)) if day_first != month_first => match order {
            Some(DateOrder::DayFirst) => Ok(day_first),
            Some(DateOrder::MonthFirst) => Ok(month_first),
            None => Err(DateError::Ambiguous(text.to_owned())),
        },
        (Some(only), _) | (_, Some(only)) => Ok(only),
        (None, None) => Err(DateError::Unreadable(text.chars().take(60).collect())),
    }
}

fn read(text: &str, order: DateOrder) -> Option<Timestamp> {
    read_number(text.trim()).or_else(|| read_spelled(&text.to_lowercase(), order))
}

/// A spreadsheet's day count, `20260901`, or Unix time. The number of digits tells which.
fn read_number(text: &str) -> Option<Timestamp> {
    let number: f64 = text.replace(',', ".").parse().ok()?;
    let digits = text.split(['.', ',']).next()?;
    let whole = i64::try_from(digits.parse::<u64>().ok()?).ok()?;
    match digits.len() {
        5 => {
            let day_zero = Offset::UTC.to_timestamp(civil::date(1899, 12, 30).into()).ok()?;
            let elapsed = SignedDuration::try_from_secs_f64((number * 86_400.0).round()).ok()?;
            day_zero.checked_add(elapsed).ok()
        }
        8 => Offset::UTC.to_timestamp(digits.parse::<Date>().ok()?.into()).ok(),
        9 | 10 => Timestamp::from_second(whole).ok(),
        12 | 13 => Timestamp::from_millisecond(whole).ok(),
        16 => Timestamp::from_microsecond(whole).ok(),
        19 => Timestamp::from_nanosecond(whole.into()).ok(),
        _ => None,
    }
}

fn read_spelled(text: &str, order: DateOrder) -> Option<Timestamp> {
    let clock = CLOCK.captures(text);
    let time = clock.as_ref().map_or(Some(Time::midnight()), time_of)?;
    let mut zone = clock.as_ref().and_then(offset_of).map(TimeZone::fixed);
    let (mut numbers, mut month) = (Vec::new(), None);
    let calendar = CLOCK.replace(text, " ");
    for word in WORD.find_iter(&calendar).map(|word| word.as_str()) {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            numbers.push(word);
        } else if let Some(named) = position_in(MONTHS, word) {
            month = Some(named);
        } else if let Some(named) = zone_called(word) {
            zone.get_or_insert(named);
        } else if position_in(WEEKDAYS, word).is_none() && !FILLERS.contains(&word) {
            return None;
        }
    }
    let date = date_of(&numbers, month, order)?;
    zone.unwrap_or(TimeZone::UTC).to_timestamp(date.to_datetime(time)).ok()
}

/// The place, from 1, of the name that `word` spells or abbreviates.
fn position_in(names: &str, word: &str) -> Option<i8> {
    let is_named = |name: &str| word.len() >= 3 && name.starts_with(word);
    names.split(' ').zip(1..).find_map(|(name, place)| is_named(name).then_some(place))
}

fn zone_called(word: &str) -> Option<TimeZone> {
    if let Some((_, minutes)) = ZONES.iter().find(|(name, _)| *name == word) {
        return Offset::from_seconds(minutes * 60).ok().map(TimeZone::fixed);
    }
    let (_, place) = SEASONAL_ZONES.iter().find(|(name, _)| *name == word)?;
    TimeZone::get(place).ok()
}

fn date_of(numbers: &[&str], month: Option<i8>, order: DateOrder) -> Option<Date> {
    let (year, month, day) = match (numbers, month, order) {
        (&[year, day], Some(month), _) if year.len() == 4 => (year, month, day),
        (&[day, year], Some(month), _) => (year, month, day),
        (&[year, month, day], None, _) if year.len() == 4 => (year, month.parse().ok()?, day),
        (&[day, month, year], None, DateOrder::DayFirst)
        | (&[month, day, year], None, DateOrder::MonthFirst) => (year, month.parse().ok()?, day),
        _ => return None,
    };
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year) => year,
        (2, year @ ..70) => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    Date::new(year, month, day.parse().ok()?).ok()
}

fn time_of(clock: &Captures<'_>) -> Option<Time> {
    let part = |name| clock.name(name).map(|part| part.as_str());
    let hour: i8 = part("hour").or(part("bare_hour"))?.parse().ok()?;
    let hour = match part("half").or(part("bare_half")) {
        Some("a") if hour == 12 => 0,
        Some("p") if hour < 12 => hour + 12,
        _ => hour,
    };
    let minute = part("minute").unwrap_or("0").parse().ok()?;
    let second = part("second").unwrap_or("0").parse().ok()?;
    let nanosecond = format!("{:0<9}", part("fraction").unwrap_or_default()).parse().ok()?;
    Time::new(hour, minute, second, nanosecond).ok()
}

fn offset_of(clock: &Captures<'_>) -> Option<Offset> {
    let number = |name| clock.name(name).and_then(|part| part.as_str().parse::<i32>().ok());
    let seconds = number("hours")? * 3600 + number("minutes").unwrap_or(0) * 60;
    Offset::from_seconds(if &clock["sign"] == "-" { -seconds } else { seconds }).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utc(text: &str, order: Option<DateOrder>) -> String {
        parse(text, order).map_or_else(|error| error.to_string(), |time| time.to_string())
    }

    #[test]
    fn spellings_of_one_moment_agree() {
        for text in [
            "2026-09-21T18:30:00Z",
            "2026-09-21T18:30",
            "2026-09-22T02:30:00.000+0800",
            "2026-09-21 20:30:00 +0200 CEST",
            "2026/9/21 18:30",
            "21.09.2026 18:30",
            "9/21/26 6:30 PM",
            "21/Sep/26 6:30 pm",
            "Sept. 21st, 2026 at 11:30 a.m. PDT",
            "Mon, 21 Sep 2026 13:30:00 -0500",
            "Mon Sep 21 18:30:00 UTC 2026",
            "22 September 2026, 12am (GMT+5:30)",
            "1790015400",
            "1790015400000",
            "46286.7708333",
        ] {
            assert_eq!(utc(text, None), "2026-09-21T18:30:00Z", "{text}");
        }
    }

    #[test]
    fn a_day_alone_starts_at_midnight() {
        for text in ["2026-09-09", "20260909", "09/09/2026", "9-Sep-26", "September 9, 2026"] {
            assert_eq!(utc(text, None), "2026-09-09T00:00:00Z", "{text}");
        }
    }

    #[test]
    fn an_ambiguous_date_needs_an_order() {
        assert_eq!(parse("03/04/2026", None), Err(DateError::Ambiguous("03/04/2026".into())));
        assert_eq!(utc("03/04/2026", Some(DateOrder::DayFirst)), "2026-04-03T00:00:00Z");
        assert_eq!(utc("03/04/2026", Some(DateOrder::MonthFirst)), "2026-03-04T00:00:00Z");
    }

    #[test]
    fn one_telling_date_settles_the_rest() {
        assert_eq!(DateOrder::settle(["03/04/2026", "25/04/2026"]), Some(DateOrder::DayFirst));
        assert_eq!(DateOrder::settle(["03/04/2026", "2026-04-25"]), None);
        assert_eq!(DateOrder::settle(["25/04/2026", "04/25/2026"]), None);
    }

    #[test]
    fn what_is_no_date_is_refused() {
        for text in ["", "yesterday", "2026", "May 2026", "2026-02-30", "2026-09-21 25:00", "1e9"] {
            assert_eq!(parse(text, None), Err(DateError::Unreadable(text.into())));
        }
    }
}
