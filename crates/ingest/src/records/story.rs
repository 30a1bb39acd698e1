//! The prose of a ticket, from which its cause and attempts are read.

use precedent_core::phrase::minute;
use precedent_core::{Attempt, Incident, Outcome, Status};
use serde_json::Value;

use super::cells::{Cells, text_of};
use super::columns::{Columns, Name, VOCABULARY};
use crate::date::{self, DateError, DateOrder};
use crate::document::{self, Update};

#[derive(Default)]
pub struct Story {
    description: Option<String>,
    notes: Vec<Note>,
    /// A status page's first update describes the incident. A ticket's first comment does not.
    are_comments: bool,
    resolution: Option<String>,
}

/// A comment or status update, with its time as it was spelled.
struct Note {
    at: Option<String>,
    text: String,
}

impl Story {
    pub fn from_cells(cells: &Cells<'_>, columns: &Columns, description: Option<&str>) -> Self {
        let lists = columns.of("updates").iter().filter_map(|name| cells.get(name));
        let notes = lists.flat_map(|list| match list {
            Value::Array(notes) => notes.as_slice(),
            note => std::slice::from_ref(note),
        });
        // A column that is called "symptoms" tells no more than that.
        let is_narrative = cells.get(&Name::new("symptoms")).is_none();
        let mut resolutions = cells.texts(columns.of("resolution"));
        Self {
            description: description.filter(|_| is_narrative).map(str::to_owned),
            notes: notes.filter_map(Note::read).collect(),
            are_comments: ["comment", "comments"]
                .iter()
                .any(|n| cells.get(&Name::new(n)).is_some()),
            resolution: resolutions.find(|text| !VOCABULARY.closures.contains(&Name::new(text))),
        }
    }

    pub fn dates(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().filter_map(|note| note.at.as_deref())
    }

    /// Fills in what the incident's own columns left empty.
    pub fn tell(self, incident: &mut Incident, order: Option<DateOrder>) {
        let notes = self.notes_in_time_order(order);
        let resolution = self.resolution.as_ref().map(|fix| format!("Resolution: {fix}"));
        let opening = self.description.as_deref().map(|text| Update { at: None, text });
        let closing = resolution.as_deref().map(|text| Update { at: incident.resolved_at, text });
        let updates: Vec<_> = opening.into_iter().chain(notes.clone()).chain(closing).collect();
        if updates.is_empty() {
            return;
        }
        if let Some(first) = notes.first().filter(|_| !self.are_comments) {
            incident.symptoms.get_or_insert_with(|| first.text.to_owned());
            incident.started_at = incident.started_at.or(first.at);
        }
        if !notes.is_empty() || closing.is_some() {
            incident.text.get_or_insert_with(|| transcript(&updates));
        }
        let findings = document::read_updates(&updates);
        let stated = incident.root_cause.as_deref().and_then(document::category_of);
        incident.category =
            incident.category.take().or(stated.map(str::to_owned)).or(findings.category);
        incident.root_cause = incident.root_cause.take().or(findings.root_cause);
        if incident.attempts.is_empty() {
            incident.attempts = findings.attempts;
            if let (Some(resolution), Status::Resolved) = (&resolution, incident.status) {
                credit_the_fix(&mut incident.attempts, resolution);
            }
        }
    }

    /// Status pages list the newest update first. Undated notes keep their order, at the end.
    fn notes_in_time_order(&self, order: Option<DateOrder>) -> Vec<Update<'_>> {
        let time = |note: &Note| date::parse(note.at.as_deref()?, order).ok();
        let mut updates: Vec<_> =
            self.notes.iter().map(|note| Update { at: time(note), text: &note.text }).collect();
        updates.sort_by_key(|update| (update.at.is_none(), update.at));
        updates
    }
}

impl Note {
    fn read(value: &Value) -> Option<Self> {
        let Value::Object(fields) = value else {
            return text_of(value).map(Self::from_cell);
        };
        let (cells, names) = (Cells::of(fields), &VOCABULARY.update);
        let text = text_of(value).filter(|_| value["type"] == "doc");
        let text = text.or_else(|| cells.texts(&names.text).next())?;
        Some(Self { at: cells.texts(&names.time).next(), text })
    }

    /// Jira's CSV writes a comment as `time;author;text`.
    fn from_cell(cell: String) -> Self {
        if let [at, _author, text] = cell.splitn(3, ';').collect::<Vec<_>>()[..]
            && !matches!(date::parse(at, None), Err(DateError::Unreadable(_)))
        {
            return Self { at: Some(at.to_owned()), text: text.trim().to_owned() };
        }
        Self { at: None, text: cell }
    }
}

/// A resolution seldom says that its last step worked. The column's name says so, unless its
/// text gives room for doubt.
fn credit_the_fix(attempts: &mut [Attempt], resolution: &str) {
    let last = document::read_notes(resolution).attempts.pop();
    let Some(fix) = last.filter(|fix| fix.outcome.is_good()) else { return };
    let told = attempts.iter_mut().rfind(|attempt| attempt.action == fix.action);
    if let Some(attempt) = told.filter(|attempt| attempt.outcome == Outcome::Unknown) {
        attempt.outcome = Outcome::Worked;
    }
}

fn transcript(updates: &[Update<'_>]) -> String {
    let paragraphs = updates.iter().map(|update| match update.at {
        Some(at) => format!("{} {}", minute(at), update.text),
        None => update.text.to_owned(),
    });
    paragraphs.collect::<Vec<_>>().join("\n\n")
}
