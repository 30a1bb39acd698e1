//! Quantities, so that "4 gigs" and `4Gi` are one value and 50 is more than 10.

use std::cmp::Ordering;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Count,
    Bytes,
    Seconds,
    Percent,
    /// A place on a provider's ladder of machine sizes.
    Grade,
}

#[derive(Debug, Clone, Copy)]
pub struct Amount {
    pub value: f64,
    pub dimension: Dimension,
}

const KIB: f64 = 1024.0;

/// Decimal and binary sizes are one unit here: nobody means a different action by the 2%.
const UNITS: &[(&[&str], Dimension, f64)] = &[
    (&["k", "thousand"], Dimension::Count, 1e3),
    (&["million"], Dimension::Count, 1e6),
    (&["%", "percent"], Dimension::Percent, 1.0),
    (&["kb", "ki", "kib"], Dimension::Bytes, KIB),
    (&["mb", "mi", "mib", "meg", "megabyte"], Dimension::Bytes, KIB * KIB),
    (&["g", "gb", "gi", "gib", "gig", "gigabyte"], Dimension::Bytes, KIB * KIB * KIB),
    (&["t", "tb", "ti", "tib", "terabyte"], Dimension::Bytes, KIB * KIB * KIB * KIB),
    (&["ms", "millisecond"], Dimension::Seconds, 1e-3),
    (&["s", "sec", "second"], Dimension::Seconds, 1.0),
    (&["m", "min", "minute"], Dimension::Seconds, 60.0),
    (&["h", "hr", "hour"], Dimension::Seconds, 3600.0),
    (&["d", "day"], Dimension::Seconds, 86_400.0),
    (&["week"], Dimension::Seconds, 604_800.0),
];

/// Each is twice the one before. Past the last, a number multiplies it: `4xlarge`.
const GRADES: [&str; 7] = ["nano", "micro", "xsmall", "small", "medium", "large", "xlarge"];

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
                             thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety hundred";

impl Amount {
    /// Reads "50", "2.5Gi", "30s" or "twelve", in lower case.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        match text.split_at(digits) {
            ("", word) => spelled(word).map(Self::count),
            (number, "") => number.parse().ok().map(Self::count),
            (number, unit) => Self::count(number.parse().ok()?).in_unit(unit),
        }
    }

    /// Reads "medium" or "2xlarge", in lower case.
    pub fn grade(text: &str) -> Option<Self> {
        let name = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let times = text[..text.len() - name.len()].parse().unwrap_or(1.0);
        let (_, rung) = GRADES.into_iter().zip(0..).find(|&(grade, _)| grade == name)?;
        Some(Self { value: times * 2f64.powi(rung), dimension: Dimension::Grade })
    }

    fn count(value: f64) -> Self {
        Self { value, dimension: Dimension::Count }
    }

    /// This bare number with a unit after it, if `unit` is one.
    pub fn in_unit(self, unit: &str) -> Option<Self> {
        let named = |name| UNITS.iter().find(|(names, ..)| names.contains(&name));
        let &(_, dimension, factor) = named(unit).or_else(|| named(unit.strip_suffix('s')?))?;
        (self.dimension == Dimension::Count)
            .then_some(Self { value: self.value * factor, dimension })
    }

    /// A process id or a port, rather than a size that somebody would choose.
    pub fn is_identifier(self) -> bool {
        self.dimension == Dimension::Count && self.value > 999.0 && self.value % 50.0 != 0.0
    }
}

impl PartialEq for Amount {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Amount {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        // A setting leaves its unit out. Below a thousand, it is seldom milliseconds.
        let could_be_seconds = |bare: &Self, timed: &Self| {
            bare.dimension == Dimension::Count
                && bare.value < 1e3
                && timed.dimension == Dimension::Seconds
        };
        let is_comparable = self.dimension == other.dimension
            || could_be_seconds(self, other)
            || could_be_seconds(other, self);
        self.value.partial_cmp(&other.value).filter(|_| is_comparable)
    }
}

fn spelled(word: &str) -> Option<f64> {
    let small = SMALL_NUMBERS.split(' ').zip(0..);
    let tens = TENS.split(' ').zip((20..).step_by(10));
    small.chain(tens).find(|&(name, _)| name == word).map(|(_, value): (_, u8)| value.into())
}
