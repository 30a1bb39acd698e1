//! The fixes that a report asks about, as in "should we roll back?". A brief answers those first.

use unicode_segmentation::UnicodeSegmentation;

use crate::action::Action;
use crate::{Case, Finding};

/// A longer report is a pasted log or document, whose questions are not addressed to us.
const LONGEST_REPORT_BYTES: usize = 2000;

const OPENINGS: [&str; 9] = [
    "should ",
    "shall ",
    "can ",
    "could ",
    "do we ",
    "do i ",
    "worth ",
    "how about ",
    "what about ",
];

pub(super) struct Questions<'a> {
    case: &'a Case<'a>,
    proposed: Vec<Action>,
}

impl<'a> Questions<'a> {
    pub fn of(case: &'a Case<'a>) -> Self {
        let report = Some(&case.situation.symptoms).filter(|it| it.len() <= LONGEST_REPORT_BYTES);
        let sentences = report.into_iter().flat_map(|report| report.unicode_sentences());
        let asked = sentences.filter_map(suggestion);
        Self { case, proposed: asked.flat_map(|it| case.vocabulary.mentions(it)).collect() }
    }

    pub fn ask_about(&self, finding: &Finding) -> bool {
        !self.proposed.is_empty()
            && self.case.repeats(&self.proposed, &self.case.vocabulary.parse(finding.action()))
    }
}

/// The clause that suggests something. "The rollback hurt, any ideas?" suggests no rollback.
fn suggestion(sentence: &str) -> Option<&str> {
    let sentence = Some(sentence.trim()).filter(|sentence| sentence.ends_with('?'))?;
    let clause = sentence.rsplit([',', ';', ':']).next()?.trim_start();
    let lower = clause.to_lowercase();
    OPENINGS.iter().any(|opening| lower.starts_with(opening)).then_some(clause)
}
