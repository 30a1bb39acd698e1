//! When an incident began and ended.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::super::attempts::tells_of_trouble;
use super::super::cue::Cue;
use super::super::outline::Outline;
use super::super::sections::Role;
use super::super::stamp::{self, Calendar, Stamp};
use super::CUES;

/// How long after an incident its postmortem may be dated.
const WRITING_TIME: SignedDuration = SignedDuration::from_hours(45 * 24);
/// How many of a summary's first sentences may give the day.
const OPENING_SENTENCES: usize = 3;

pub struct Period<'a> {
    pub started_at: Option<Timestamp>,
    pub resolved_at: Option<Timestamp>,
    /// Set to the day on which the incident began.
    pub calendar: Calendar<'a>,
}

impl<'a> Period<'a> {
    pub fn of(outline: &Outline<'a>, source: &str, title: &str, text: &'a str) -> Self {
        let calendar = Calendar::of(text);
        let dated = day_of_document(outline, &calendar, source, title, text);
        let calendar = calendar.on(dated.or_else(|| middle_of_year(source, title)));
        let stated = stamps(outline, &CUES.start).find(|stamp| calendar.day_of(*stamp).is_some());
        let day = stated
            .and_then(|stamp| calendar.day_of(stamp))
            .or_else(|| day_of_trouble(outline, &calendar, dated))
            .or(dated);
        let calendar = calendar.on(day);
        let started_at = stamps(outline, &CUES.start)
            .find_map(|stamp| calendar.clone().read(stamp))
            .or_else(|| first_trouble(outline, &calendar))
            .or_else(|| TimeZone::UTC.to_timestamp(day?.into()).ok());
        let resolved_at = stamps(outline, &CUES.end)
            .find_map(|stamp| calendar.clone().read(stamp))
            .or_else(|| last_recovery(outline, &calendar))
            .filter(|&end| started_at.is_some_and(|start| start <= end));
        Self { started_at, resolved_at, calendar }
    }
}

fn stamps<'a>(outline: &Outline<'a>, label: &Cue) -> impl Iterator<Item = Stamp<'a>> {
    outline.values(label).filter_map(|value| stamp::find(value).next())
}

/// The day that the document is filed under, which may be the day of writing.
fn day_of_document(
    outline: &Outline<'_>,
    calendar: &Calendar<'_>,
    source: &str,
    title: &str,
    text: &str,
) -> Option<Date> {
    let first_in = |text| stamp::find(text).find_map(|stamp| calendar.day_of(stamp));
    first_in(title)
        .or_else(|| stamp::day_in_name(title))
        .or_else(|| stamp::day_in_name(source))
        .or_else(|| {
            outline.values(&CUES.start).chain(outline.values(&CUES.date)).find_map(first_in)
        })
        .or_else(|| first_in(text))
}

/// Stands in for today where only the year is known, so that "March 4" can be read.
fn middle_of_year(source: &str, title: &str) -> Option<Date> {
    Date::new(stamp::year_in(title).or_else(|| stamp::year_in(source))?, 7, 1).ok()
}

/// The day that the summary opens with, or else the timeline.
fn day_of_trouble(
    outline: &Outline<'_>,
    calendar: &Calendar<'_>,
    dated: Option<Date>,
) -> Option<Date> {
    let opening = outline.sentences(&[Role::Summary]).take(OPENING_SENTENCES);
    let told = opening.flat_map(|sentence| stamp::find(sentence.text()));
    let timed =
        timeline(outline).filter(|(_, is_trouble)| *is_trouble).map(|(stamp, _)| stamp).take(1);
    let is_plausible = |day: &Date| {
        dated.is_none_or(|dated| *day <= dated && dated.duration_since(*day) <= WRITING_TIME)
    };
    told.chain(timed).find_map(|stamp| calendar.day_of(stamp)).filter(is_plausible)
}

/// Each timed entry, and whether it tells of trouble.
fn timeline<'a>(outline: &Outline<'a>) -> impl Iterator<Item = (Stamp<'a>, bool)> {
    let entries = outline.sections_for(Role::Timeline).flat_map(|section| &section.entries);
    let mut latest = None;
    entries.filter_map(move |entry| {
        latest = entry.stamp.or(latest);
        Some((latest?, entry.sentences.iter().any(tells_of_trouble)))
    })
}

fn first_trouble<'a>(outline: &Outline<'a>, calendar: &Calendar<'a>) -> Option<Timestamp> {
    let mut reader = calendar.clone();
    timeline(outline).find_map(|(stamp, is_trouble)| {
        reader.read(stamp).filter(|_| is_trouble && reader.today() == calendar.today())
    })
}

fn last_recovery<'a>(outline: &Outline<'a>, calendar: &Calendar<'a>) -> Option<Timestamp> {
    use super::super::attempts::{News, reports_in};
    let mut reader = calendar.clone();
    let (mut now, mut recovered_at) = (None, None);
    for entry in outline.sections_for(Role::Timeline).flat_map(|section| &section.entries) {
        now = entry.stamp.map_or(now, |stamp| reader.read(stamp));
        for report in entry.sentences.iter().flat_map(reports_in) {
            match report.news {
                News::Cured | News::Recovered | News::Unaided => recovered_at = now,
                news if news.is_bad() => recovered_at = None,
                _ => {}
            }
        }
    }
    recovered_at
}
