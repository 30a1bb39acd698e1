//! A postmortem in Markdown, with all that the record knows and blanks for the rest.

use precedent_core::phrase::{lasting, minute};
use precedent_core::{BankName, Incident, Outcome};

use super::markdown::{fenced, inline};
use super::returning::{INCIDENT_FIELD, MARK};
use super::{Moment, timeline};
use crate::{Agent, Result};

impl Agent {
    pub fn postmortem(&self, bank: &BankName, id: &str) -> Result<String> {
        self.incident(bank, id).map(|incident| draft(&incident))
    }
}

fn draft(incident: &Incident) -> String {
    let sections = [
        ("Symptoms", incident.symptoms.as_deref().map(fenced).unwrap_or_default()),
        ("Impact", String::new()),
        ("Root cause", incident.root_cause.as_deref().map(inline).unwrap_or_default()),
        ("Timeline", list(timeline(incident).iter().map(Moment::in_words))),
        ("What worked", attempts(incident, Outcome::is_good)),
        ("What did not work", attempts(incident, Outcome::is_bad)),
        ("Follow-up actions", String::new()),
    ];
    let mut blocks = vec![
        format!("# Postmortem: {}", inline(&incident.headline())),
        facts(incident),
        format!(
            "Drafted by Precedent from record {MARK}{}. Keep this line, and an import will know \
             the incident.",
            incident.identity().content
        ),
    ];
    for (heading, body) in sections {
        blocks.extend([format!("## {heading}"), body]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn facts(incident: &Incident) -> String {
    let facts = [
        (INCIDENT_FIELD, Some(incident.id.clone())),
        ("Service", incident.service.clone()),
        ("Severity", incident.severity.clone()),
        ("Environment", Some(incident.environment_line())),
        ("Started", incident.started_at.map(minute)),
        ("Resolved", incident.resolved_at.map(minute)),
        ("Duration", incident.duration().map(lasting)),
    ];
    list(facts.iter().map(|(name, value)| format!("{name}: {}", value.as_deref().unwrap_or(""))))
}

fn attempts(incident: &Incident, is_wanted: fn(Outcome) -> bool) -> String {
    let wanted = incident.attempts.iter().filter(|attempt| is_wanted(attempt.outcome));
    list(wanted.map(|attempt| format!("{} (it {})", attempt.action, attempt.outcome.in_words())))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {}", inline(&item))).collect::<Vec<_>>().join("\n")
}
