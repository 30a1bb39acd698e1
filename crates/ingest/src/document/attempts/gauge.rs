//! Reads news from figures: "errors at 30%" says that a fix failed, if they were at 31% before it.

use std::collections::HashMap;
use std::sync::LazyLock;

use precedent_core::action::{Amount, Dimension};
use serde::Deserialize;

use super::report::News;
use crate::document::cue::{self, Cue};
use crate::document::sentence::Sentence;

/// How much of the trouble is left, by the figure now as a share of the last.
const GONE: f64 = 0.15;
const LESS: f64 = 0.6;
const AS_MUCH: f64 = 0.85;
/// A share of requests, in per cent, that fail on an ordinary day, and one that is plainly trouble.
const ORDINARY: f64 = 1.0;
const TROUBLING: f64 = 10.0;

static CUES: LazyLock<Cues> = LazyLock::new(|| cue::load(include_str!("../data/gauges.toml")));

#[derive(Deserialize)]
struct Cues {
    failures: Cue,
    successes: Cue,
    delay: Cue,
    backlog: Cue,
    strain: Cue,
    throughput: Cue,
    link: Cue,
    movement: Cue,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Gauge {
    Failures,
    Successes,
    Delay,
    Backlog,
    Strain,
    Throughput,
}

/// The first figure and the last that an account gave for each gauge.
#[derive(Default)]
pub struct Gauges(HashMap<Gauge, [Amount; 2]>);

impl Gauges {
    /// What the first telling figure in the sentence says of the trouble.
    pub fn read(&mut self, sentence: &Sentence<'_>) -> Option<News> {
        let mut news = None;
        for (gauge, figures) in readings(sentence) {
            let Some((&now, earlier)) = figures.split_last() else { continue };
            let known = self.0.get(&gauge).copied().filter(|[_, it]| it.dimension == now.dimension);
            let stated = earlier.first().copied().filter(|it| it.dimension == now.dimension);
            let before = stated.or(known.map(|[_, last]| last));
            let first = known.map(|[first, _]| first).or(stated).unwrap_or(now);
            self.0.insert(gauge, [first, now]);
            news = news.or(gauge.news(before, now, first));
        }
        news
    }
}

impl Gauge {
    fn news(self, before: Option<Amount>, now: Amount, first: Amount) -> Option<News> {
        let is_share_of_requests =
            matches!(self, Self::Failures | Self::Successes) && now.dimension == Dimension::Percent;
        let trouble = self.trouble(now);
        match before.map(|before| trouble / self.trouble(before)) {
            _ if is_share_of_requests && trouble <= ORDINARY => Some(News::Recovered),
            _ if trouble <= 0.0 => Some(News::Recovered),
            // Undoing a harm may only lead back to the trouble that there was at first.
            Some(..GONE) if trouble < LESS * self.trouble(first) => Some(News::Recovered),
            Some(..LESS) => Some(News::Eased),
            Some(AS_MUCH..) => Some(News::Persists),
            None if is_share_of_requests && trouble >= TROUBLING => Some(News::Lingering),
            _ => None,
        }
    }

    /// The figure turned so that more is worse.
    fn trouble(self, Amount { value, dimension }: Amount) -> f64 {
        match (self, dimension) {
            (Self::Successes, Dimension::Percent) => 100.0 - value,
            (Self::Successes | Self::Throughput, _) => value.recip(),
            _ => value,
        }
    }
}

/// Each gauge that the sentence names, with the figures after it: two in "fell from 9% to 2%".
fn readings(sentence: &Sentence<'_>) -> impl Iterator<Item = (Gauge, Vec<Amount>)> {
    let named = [
        (Gauge::Failures, &CUES.failures),
        (Gauge::Successes, &CUES.successes),
        (Gauge::Delay, &CUES.delay),
        (Gauge::Backlog, &CUES.backlog),
        (Gauge::Strain, &CUES.strain),
        (Gauge::Throughput, &CUES.throughput),
    ];
    named.into_iter().flat_map(move |(gauge, cue)| {
        let names = cue.find_in(sentence.all());
        names.map(move |name| (gauge, figures(sentence, sentence.words_at(name).end)))
    })
}

fn figures(sentence: &Sentence<'_>, start: usize) -> Vec<Amount> {
    let mut figures: Vec<Amount> = Vec::new();
    for at in start..sentence.len() {
        let word = sentence.word(at).replace(',', "");
        // "Down 90%" is a change, and no level.
        let is_level = word.starts_with(|mark: char| mark.is_ascii_digit())
            && !sentence.word_is(at - 1, &CUES.movement);
        let levels: Option<Vec<_>> = word.split("->").map(|it| Amount::parse(it.trim())).collect();
        if let Some(levels) = levels.filter(|_| is_level) {
            figures.extend(levels);
        } else if let Some(last) = figures.last_mut()
            && let Some(in_unit) = last.in_unit(&word)
        {
            *last = in_unit;
        } else if !sentence.word_is(at, &CUES.link) && !sentence.word_is(at, &CUES.movement) {
            break;
        }
    }
    figures
}
