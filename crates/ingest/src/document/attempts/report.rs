//! Finds where a sentence tells how the system is doing.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::grammar::GRAMMAR;
use crate::document::cue::{self, Cue};
use crate::document::sentence::Sentence;

static CUES: LazyLock<Cues> = LazyLock::new(|| cue::load(include_str!("../data/reports.toml")));

#[derive(Deserialize)]
struct Cues {
    worse: Cue,
    no_effect: Cue,
    curt_failure: Cue,
    curt_success: Cue,
    persists: Cue,
    relapse: Cue,
    eased: Cue,
    cured: Cue,
    recovered: Cue,
    healthy: Cue,
    carried_out: Cue,
    shortfall: Cue,
    lingering: Cue,
    negation: Cue,
    regret: Cue,
    reassurance: Cue,
    trouble: Cue,
    trial: Cue,
    unreal: Cue,
    bygone: Cue,
    denial: Cue,
    contrast: Cue,
    unaided: Cue,
    supplier: Cue,
    doubt: Cue,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum News {
    Worse,
    NoEffect,
    Persists,
    Relapse,
    Eased,
    Cured,
    Recovered,
    /// Some part is up, which may or may not be the end of the trouble.
    Healthy,
    /// It recovered, but no attempt can take the credit.
    Unaided,
    /// Something is wrong, with no word on whether it was before.
    Trouble,
    /// Trouble told against what came just before: "but the pods crashed".
    Setback,
    /// Something hoped for did not happen: "but no nodes appeared".
    Shortfall,
    /// Something is as it was, which right after a fix is the trouble: "still pending".
    Lingering,
    /// "Did not", which is a verdict where a deed is its subject.
    Negation,
    /// It sounds like trouble that goes on, and is none: "still investigating", "remains low".
    Reassurance,
}

impl News {
    pub fn is_good(self) -> bool {
        matches!(self, Self::Eased | Self::Cured | Self::Recovered)
    }

    pub fn is_recovery(self) -> bool {
        matches!(self, Self::Cured | Self::Recovered | Self::Unaided)
    }

    pub fn is_trouble(self) -> bool {
        self.is_bad() || matches!(self, Self::Trouble | Self::Setback)
    }

    /// It speaks of an attempt, not only of the system.
    pub fn is_verdict(self) -> bool {
        matches!(self, Self::Worse | Self::NoEffect | Self::Eased | Self::Cured)
    }

    pub fn is_outcome(self) -> bool {
        self.is_good() || self.is_bad()
    }

    pub fn is_bad(self) -> bool {
        matches!(self, Self::Worse | Self::NoEffect | Self::Persists | Self::Relapse)
    }
}

#[derive(Debug, Clone)]
pub struct Report {
    pub news: News,
    pub words: Range<usize>,
}

pub fn tells_of_trouble(sentence: &Sentence<'_>) -> bool {
    CUES.trouble.is_in(sentence.all())
}

pub fn tells_of_outcome(sentence: &Sentence<'_>) -> bool {
    find(sentence).iter().any(|report| report.news.is_outcome())
}

/// It says that an attempt failed or worked.
pub fn tells_of_verdict(sentence: &Sentence<'_>) -> bool {
    find(sentence).iter().any(|report| matches!(report.news, News::NoEffect | News::Cured))
}

/// The reports in reading order. Where two cues claim a word, the more telling one has it.
pub fn find(sentence: &Sentence<'_>) -> Vec<Report> {
    let cues = [
        (News::Unaided, &CUES.unaided),
        (News::Unaided, &CUES.supplier),
        (News::Unaided, &CUES.doubt),
        (News::Reassurance, &CUES.reassurance),
        (News::Worse, &CUES.worse),
        (News::NoEffect, &CUES.no_effect),
        (News::Eased, &CUES.eased),
        (News::Cured, &CUES.cured),
        (News::Recovered, &CUES.recovered),
        (News::NoEffect, &CUES.curt_failure),
        (News::Cured, &CUES.curt_success),
        (News::Persists, &CUES.persists),
        (News::Relapse, &CUES.relapse),
        (News::Healthy, &CUES.healthy),
        (News::Shortfall, &CUES.shortfall),
        (News::Trouble, &CUES.trouble),
        (News::Lingering, &CUES.lingering),
        (News::Negation, &CUES.negation),
        (News::Setback, &CUES.regret),
    ];
    let mut reports: Vec<Report> = Vec::new();
    for (news, cue) in cues {
        for words in cue.find_in(sentence.all()).map(|found| sentence.words_at(found)) {
            let overlaps =
                |other: &Report| other.words.start < words.end && words.start < other.words.end;
            if !reports.iter().any(overlaps) {
                reports.push(Report { news, words });
            }
        }
    }
    if reports.first().is_some_and(|report| report.news == News::Unaided) {
        reports.retain(|report| !report.news.is_good());
    }
    reports.sort_by_key(|report| report.words.start);
    let reports = reports.into_iter().filter_map(|report| in_context(report, sentence));
    without_hollow_success(reports.collect(), sentence)
}

/// "The restart succeeded, but the errors went on"
fn without_hollow_success(mut reports: Vec<Report>, sentence: &Sentence<'_>) -> Vec<Report> {
    let goes_on = reports.iter().rfind(|it| matches!(it.news, News::Persists | News::NoEffect));
    let goes_on_at = goes_on.map_or(0, |report| report.words.start);
    reports.retain(|Report { news, words }| {
        let is_hollow = || CUES.carried_out.is_in(sentence.plain(words.clone()));
        words.end > goes_on_at || news.is_bad() || *news == News::Eased || !is_hollow()
    });
    reports
}

/// What is left of a report once the words before it are weighed.
fn in_context(report: Report, sentence: &Sentence<'_>) -> Option<Report> {
    let Report { news, words: Range { start, end } } = report;
    let clause = sentence.clause_start(start).saturating_sub(1);
    let before = sentence.plain(clause..start);
    let scope = if news == News::Trouble { before } else { sentence.plain(clause..end - 1) };
    // The "would" of "but it would not start" and the "if" of a doubt make nothing unreal.
    let is_real = news == News::Shortfall && scope.ends_with(" would ")
        || news == News::Unaided && CUES.doubt.is_in(sentence.plain(start..end));
    if sentence.is_question() || CUES.unreal.is_in(scope) && !is_real {
        return None;
    }
    if news.is_good() && CUES.bygone.is_in(sentence.plain(start..sentence.clause_end(end) + 2)) {
        return None;
    }
    let is_denied = CUES.denial.is_in(before)
        || news.is_good() && sentence.plain(start + 1..end).contains(" not ");
    // "Sam fixed the problem" passes no verdict on the deed before it.
    let has_actor = || GRAMMAR.actor.is_in(sentence.before(sentence.before_adverbs(start)));
    let news = match news {
        News::Trouble if before.ends_with(" no ") || before.ends_with(" without ") => return None,
        News::Trouble if before.ends_with(" still ") => News::Persists,
        News::Trouble if CUES.trial.is_in(sentence.before(end)) => News::NoEffect,
        News::Trouble if CUES.contrast.is_in(sentence.before(start)) => News::Setback,
        News::Trouble | News::Shortfall | News::Unaided => news,
        _ if is_denied => news.is_good().then_some(News::Persists)?,
        News::Cured if has_actor() => News::Recovered,
        _ => news,
    };
    Some(Report { news, words: start..end })
}
