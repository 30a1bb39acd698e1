//! Finds where a sentence tells how the system is doing.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::super::cue::{self, Cue};
use super::super::sentence::Sentence;

static CUES: LazyLock<Cues> = LazyLock::new(|| cue::load(include_str!("../data/reports.toml")));

#[derive(Deserialize)]
struct Cues {
    worse: Cue,
    no_effect: Cue,
    persists: Cue,
    relapse: Cue,
    eased: Cue,
    cured: Cue,
    recovered: Cue,
    trouble: Cue,
    searching: Cue,
    unreal: Cue,
    denial: Cue,
    unaided: Cue,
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
    /// It recovered with nobody's help.
    Unaided,
    /// Something is wrong, with no word on whether it was before.
    Trouble,
    /// Responders are looking for the cause.
    Searching,
}

impl News {
    pub fn is_good(self) -> bool {
        matches!(self, Self::Eased | Self::Cured | Self::Recovered)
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

/// The reports in reading order. Where two cues claim a word, the more telling one has it.
pub fn find(sentence: &Sentence<'_>) -> Vec<Report> {
    let cues = [
        (News::Unaided, &CUES.unaided),
        (News::Worse, &CUES.worse),
        (News::NoEffect, &CUES.no_effect),
        (News::Eased, &CUES.eased),
        (News::Cured, &CUES.cured),
        (News::Recovered, &CUES.recovered),
        (News::Persists, &CUES.persists),
        (News::Relapse, &CUES.relapse),
        (News::Trouble, &CUES.trouble),
        (News::Searching, &CUES.searching),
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
    reports.sort_by_key(|report| report.words.start);
    reports.into_iter().filter_map(|report| in_context(report, sentence)).collect()
}

fn in_context(report: Report, sentence: &Sentence<'_>) -> Option<Report> {
    let Range { start, end } = report.words;
    let clause = sentence.plain(sentence.clause_start(start).saturating_sub(1)..start);
    if sentence.is_question() || CUES.unreal.is_in(clause) {
        return None;
    }
    let is_denied = CUES.denial.is_in(clause)
        || (start + 1..end).any(|at| sentence.word(at).ends_with("not") && report.news.is_good());
    match report.news {
        news if is_denied && news.is_good() => Some(Report { news: News::Persists, ..report }),
        news if is_denied && news.is_bad() => None,
        _ => Some(report),
    }
}
