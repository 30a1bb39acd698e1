//! What the next person on call needs to know, as plain text to paste into a chat.

use jiff::Timestamp;
use precedent_core::phrase::{lasting, minute};
use precedent_core::{BankName, Brief, Finding, Incident, Status};

use super::markdown::one_line;
use super::{Event, Moment, timeline};
use crate::advise::Subject;
use crate::{Agent, Result};

const SYMPTOM_BYTES: usize = 400;

impl Agent {
    pub fn handover(&self, bank: &BankName, id: &str) -> Result<String> {
        let incident = self.incident(bank, id)?;
        let brief = self.ask(bank, Subject::incident(id))?;
        let title = format!("Hand-over of {id}: {}", incident.headline());
        let sections = [
            (title.as_str(), standing(&incident, self.now())),
            ("DO NOT", brief.avoid.iter().map(with_reason).collect()),
            ("So far", so_far(&incident)),
            ("Still to try", still_to_try(&incident, &brief)),
            ("Cause", causes(&incident, &brief)),
        ];
        let written = sections.iter().filter(|(_, lines)| !lines.is_empty()).map(section);
        Ok(written.collect::<Vec<_>>().join("\n"))
    }
}

fn section((heading, lines): &(&str, Vec<String>)) -> String {
    let items = lines.iter().map(|line| format!("- {}\n", one_line(line)));
    format!("{}\n{}", one_line(heading), items.collect::<String>())
}

fn standing(incident: &Incident, now: Timestamp) -> Vec<String> {
    let status = match (incident.status, incident.started_at) {
        (Status::Open, Some(start)) => {
            format!("open since {} ({})", minute(start), lasting(now.duration_since(start)))
        }
        (status, _) => status.as_str().to_owned(),
    };
    let headline = incident.headline();
    let lines = incident.symptoms.iter().flat_map(|text| text.lines()).map(str::trim);
    let symptoms: Vec<_> = lines.filter(|line| !line.is_empty() && *line != headline).collect();
    let facts = [
        ("Status", Some(status)),
        ("Service", incident.service.clone()),
        ("Severity", incident.severity.clone()),
        ("Environment", Some(incident.environment_line()).filter(|line| !line.is_empty())),
        ("Symptoms", (!symptoms.is_empty()).then(|| shortened(&symptoms.join(" / ")))),
    ];
    facts.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?))).collect()
}

fn shortened(text: &str) -> String {
    let end = text.floor_char_boundary(SYMPTOM_BYTES);
    if end < text.len() { format!("{}…", &text[..end]) } else { text.to_owned() }
}

fn so_far(incident: &Incident) -> Vec<String> {
    let mut moments = timeline(incident);
    moments.retain(|moment| !matches!(moment.event, Event::Began));
    if moments.is_empty() {
        return vec!["Nothing has been recorded yet.".to_owned()];
    }
    moments.iter().map(Moment::in_words).collect()
}

fn still_to_try(incident: &Incident, brief: &Brief) -> Vec<String> {
    if incident.status == Status::Resolved {
        return Vec::new();
    }
    let untried = brief.candidates().filter(|action| {
        !action.is_overridden() && action.evidence().iter().all(|item| item.incident != incident.id)
    });
    untried.map(|action| with_reason(action)).collect()
}

fn causes(incident: &Incident, brief: &Brief) -> Vec<String> {
    if let Some(cause) = &incident.root_cause {
        return vec![cause.clone()];
    }
    let earlier = brief.causes.iter().filter_map(|cause| cause.evidence.first());
    let leads = earlier.map(|then| format!("In {} it was: {}", then.incident, then.quote));
    ["Not known yet.".to_owned()].into_iter().chain(leads).collect()
}

fn with_reason(finding: &Finding) -> String {
    format!("{}. {}", finding.action().trim_end_matches('.'), finding.reason())
}
