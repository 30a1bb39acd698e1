//! What a part of a postmortem is for, told from its heading or label.

use std::sync::LazyLock;

use serde::Deserialize;

use super::cue::{self, Cue};
use super::sentence::Sentence;

const LABEL_WORDS: usize = 5;
const LONGEST_HEADING: usize = 120;

static CUES: LazyLock<Cues> = LazyLock::new(|| cue::load(include_str!("data/sections.toml")));

#[derive(Deserialize)]
struct Cues {
    summary: Cue,
    symptoms: Cue,
    background: Cue,
    timeline: Cue,
    tries: Cue,
    response: Cue,
    cause: Cue,
    dead_ends: Cue,
    lessons: Cue,
    follow_up: Cue,
    appendix: Cue,
    filler: Cue,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Summary,
    Symptoms,
    Background,
    Timeline,
    /// What was done to end the incident.
    Response,
    /// One try after another, of which only the last may have worked.
    Tries,
    /// What was tried in vain.
    DeadEnds,
    Cause,
    Lessons,
    FollowUp,
    Appendix,
    Other,
}

impl Role {
    pub fn is_response(self) -> bool {
        matches!(self, Self::Response | Self::Tries)
    }

    /// It tells what responders did, step by step.
    pub fn is_in_order(self) -> bool {
        self == Self::Timeline || self.is_response()
    }

    /// An item of a list or a heading here is a deed, even with no subject.
    pub fn lists_deeds(self) -> bool {
        self == Self::DeadEnds || self.is_response()
    }

    /// The role that a heading names, whatever else it says.
    pub fn of_heading(text: &str) -> Option<Self> {
        let heading = Sentence::whole(text);
        Self::cues().into_iter().find(|(_, cue)| cue.is_in(heading.all())).map(|(role, _)| role)
    }

    /// The role of a line that says nothing else, and so is a heading even without markup.
    pub fn of_bare_heading(text: &str) -> Option<Self> {
        if text.len() > LONGEST_HEADING || text.ends_with('.') {
            return None;
        }
        let role = Self::of_heading(text)?;
        let heading = Sentence::whole(text);
        let mut is_known = vec![false; heading.len()];
        for cue in Self::cues().map(|(_, cue)| cue).into_iter().chain([&CUES.filler]) {
            cue.find_in(heading.all())
                .for_each(|found| is_known[heading.words_at(found)].fill(true));
        }
        is_known.into_iter().all(|known| known).then_some(role)
    }

    /// In order of precedence: "Summary of follow-up actions" is a follow-up.
    fn cues() -> [(Self, &'static Cue); 11] {
        [
            (Self::FollowUp, &CUES.follow_up),
            (Self::Timeline, &CUES.timeline),
            (Self::Lessons, &CUES.lessons),
            (Self::DeadEnds, &CUES.dead_ends),
            (Self::Tries, &CUES.tries),
            (Self::Response, &CUES.response),
            (Self::Cause, &CUES.cause),
            (Self::Symptoms, &CUES.symptoms),
            (Self::Summary, &CUES.summary),
            (Self::Background, &CUES.background),
            (Self::Appendix, &CUES.appendix),
        ]
    }
}

/// Splits "Root cause: a full disk" into its label and the rest.
pub fn split_label(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = text.split_once(':')?;
    let is_label = label.starts_with(char::is_alphabetic)
        && label.split(' ').count() <= LABEL_WORDS
        && !label.contains(['.', ',', '`'])
        && (rest.is_empty() || rest.starts_with(' '));
    is_label.then(|| (label.trim(), rest.trim()))
}
