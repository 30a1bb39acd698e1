//! When an incident began and ended.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::CUES;
use crate::date::DateOrder;
use crate::document::attempts::tells_of_trouble;
use crate::document::cue::Cue;
use crate::document::outline::Outline;
use crate::document::sections::Role;
use crate::document::sentence::Sentence;
use crate::document::stamp::{self, Calendar, Stamp};

/// How long after an incident its postmortem may be dated.
const WRITING_TIME: SignedDuration = SignedDuration::from_hours(45 * 24);
/// How many of a summary's first sentences may give the day.
const OPENING_SENTENCES: usize = 3;

/// The document's calendar, set to the day on which the incident began.
pub fn calendar<'a>(
    outline: &Outline<'a>,
    source: &str,
    title: &str,
    text: &'a str,
    order: Option<DateOrder>,
) -> Calendar<'a> {
    let calendar = Calendar::of(text).or_in(order);
    let first_in = |text| stamp::find(text).find_map(|stamp| calendar.day_of(stamp));
    let filed_under = first_in(title)
        .or_else(|| stamp::day_in_name(title))
        .or_else(|| stamp::day_in_name(source))
        .or_else(|| {
            outline.values(&CUES.start).chain(outline.values(&CUES.date)).find_map(first_in)
        })
        .or_else(|| first_in(text));
    // Where only the year is known, its middle stands in for today, so that "March 4" can be read.
    let mid_year = || Date::new(stamp::year_in(title).or(stamp::year_in(source))?, 7, 1).ok();
    let calendar = calendar.on(filed_under.or_else(mid_year));
    let is_plausible = |day: &Date| {
        filed_under.is_none_or(|filed| *day <= filed && filed.duration_since(*day) <= WRITING_TIME)
    };
    let stated = stamps(outline, &CUES.start).find_map(|stamp| calendar.day_of(stamp));
    calendar.on(stated
        .or_else(|| day_of_trouble(outline, &calendar).filter(is_plausible))
        .or(filed_under))
}

/// The stated start, or the first trouble of that day, or else its midnight.
pub fn start<'a>(outline: &Outline<'a>, calendar: &Calendar<'a>) -> Option<Timestamp> {
    let on_the_day = |stamps: &mut dyn Iterator<Item = (Stamp<'a>, bool)>| {
        let mut reader = calendar.clone();
        stamps
            .filter_map(|(stamp, is_trouble)| {
                reader.read(stamp).filter(|_| is_trouble && reader.today() == calendar.today())
            })
            .min()
    };
    stated(outline, &CUES.start, calendar)
        .or_else(|| on_the_day(&mut timeline(outline)))
        .or_else(|| on_the_day(&mut opening(outline)))
        .or_else(|| TimeZone::UTC.to_timestamp(calendar.today()?.into()).ok())
}

pub fn stated_end<'a>(outline: &Outline<'a>, calendar: &Calendar<'a>) -> Option<Timestamp> {
    stated(outline, &CUES.end, calendar)
}

fn stated<'a>(outline: &Outline<'a>, label: &Cue, calendar: &Calendar<'a>) -> Option<Timestamp> {
    stamps(outline, label).find_map(|stamp| calendar.clone().read(stamp))
}

fn stamps<'a>(outline: &Outline<'a>, label: &Cue) -> impl Iterator<Item = Stamp<'a>> {
    outline.values(label).filter_map(|value| stamp::find(value).next())
}

/// The day that the summary opens with, preferring one of trouble, or else the day of the
/// timeline's first trouble.
fn day_of_trouble(outline: &Outline<'_>, calendar: &Calendar<'_>) -> Option<Date> {
    let days =
        opening(outline).filter_map(|(it, is_trouble)| Some((calendar.day_of(it)?, is_trouble)));
    days.min_by_key(|(_, is_trouble)| !is_trouble).map(|(day, _)| day).or_else(|| {
        let mut day = None;
        timeline(outline).find_map(|(stamp, is_trouble)| {
            day = calendar.day_of(stamp).or(day);
            is_trouble.then_some(day)
        })?
    })
}

/// The times in the summary's first sentences, and whether each sentence tells of trouble.
fn opening<'a>(outline: &Outline<'a>) -> impl Iterator<Item = (Stamp<'a>, bool)> {
    let is_about_incident = |it: &&Sentence<'_>| !CUES.byline.is_in(it.all());
    let sentences = outline.sentences(&[Role::Summary]).filter(is_about_incident);
    sentences.take(OPENING_SENTENCES).flat_map(|sentence| {
        let is_trouble = tells_of_trouble(sentence);
        stamp::find(sentence.text()).map(move |stamp| (stamp, is_trouble))
    })
}

/// The time of each entry, and whether it tells of trouble.
fn timeline<'a>(outline: &Outline<'a>) -> impl Iterator<Item = (Stamp<'a>, bool)> {
    let entries = outline.sections_for(Role::Timeline).flat_map(|section| &section.entries);
    let mut latest = None;
    entries.filter_map(move |entry| {
        latest = entry.stamp.or(latest);
        Some((latest?, entry.sentences.iter().any(tells_of_trouble)))
    })
}
