//! Stored incidents, lists of them, and what an import did.

use precedent_agent::history::{LogLine, Page};
use precedent_agent::import::ImportReport;
use precedent_core::phrase::minute;
use precedent_core::{Attempt, Incident, Outcome, Override};

use super::{Screen, Tone, counted, day};

pub fn incident(screen: &mut Screen, incident: &Incident) {
    screen.say(0, Tone::Strong, format!("{}  {}", incident.id, incident.headline()).trim());
    for (label, value) in [
        ("Status", Some(incident.status.as_str().to_owned())),
        ("Started", incident.started_at.map(minute)),
        ("Resolved", incident.resolved_at.map(minute)),
        ("Service", incident.service.clone()),
        ("Severity", incident.severity.clone()),
        ("Environment", Some(incident.environment_line()).filter(|line| !line.is_empty())),
        ("Symptoms", incident.symptoms.clone()),
        ("Cause", incident.root_cause.clone()),
        ("Category", incident.category.clone()),
        ("Source", incident.source.clone()),
        ("Borrowed", incident.borrowed.then(|| "another organisation's experience".to_owned())),
    ] {
        if let Some(value) = value {
            screen.field(label, &value);
        }
    }
    if !incident.attempts.is_empty() {
        screen.heading(Tone::Strong, "ATTEMPTS");
    }
    incident.attempts.iter().for_each(|tried| attempt(screen, tried));
    if !incident.overrides.is_empty() {
        screen.heading(Tone::Strong, "OVERRIDES");
    }
    for Override { action, reason, author, expires_at, .. } in &incident.overrides {
        let until = minute(*expires_at);
        screen.say(2, Tone::Plain, &format!("{action}: by {author} until {until}: {reason}"));
    }
}

pub fn attempt(screen: &mut Screen, attempt: &Attempt) {
    let Attempt { id, action, outcome, .. } = attempt;
    let tone = match outcome {
        Outcome::Worked => Tone::Good,
        Outcome::Helped => Tone::Caution,
        Outcome::Failed | Outcome::Worsened => Tone::Danger,
        Outcome::Unknown => Tone::Plain,
    };
    let doubt = if attempt.is_confirmed() { "" } else { " (unconfirmed)" };
    screen.say(2, tone, &format!("{id}  {outcome:8}  {action}{doubt}"));
    if let Some(quote) = &attempt.quote {
        screen.say(10, Tone::Faint, &format!("“{quote}”"));
    }
}

pub fn page(screen: &mut Screen, page: &Page) {
    for incident in &page.incidents {
        let (day, status) = (day(incident.started_at), incident.status.as_str());
        let line = format!("{day:10}  {status:8}  {}  {}", incident.id, incident.headline());
        screen.excerpt(0, Tone::Plain, &line, 1);
    }
    let total = counted(page.total, "incident");
    screen.say(0, Tone::Faint, &format!("{} of {total}", page.incidents.len()));
}

pub fn log(screen: &mut Screen, lines: &[LogLine]) {
    for LogLine { at, author, event, subject, detail } in lines {
        let (at, subject) = (minute(*at), subject.as_deref().unwrap_or("-"));
        screen.say(0, Tone::Plain, &format!("{at}  {author}  {event:8}  {subject}  {detail}"));
    }
}

/// `kept` are the incidents whose cause a draft did not replace.
pub fn import_report(screen: &mut Screen, report: &ImportReport, kept: &[Incident]) {
    screen.say(0, Tone::Plain, &report.in_words());
    for Incident { id, root_cause, .. } in kept {
        let news = format!("The draft names another cause, but {id} keeps what a person entered:");
        screen.say(0, Tone::Caution, &news);
        screen.say(2, Tone::Plain, root_cause.as_deref().unwrap_or("(no cause)"));
        screen.say(0, Tone::Faint, &format!("To change it: precedent edit {id} --cause TEXT"));
    }
}
