//! An incident's record beside the document that it was read from, ready to be corrected.

use jiff::Timestamp;
use maud::{Markup, html};
use precedent_agent::Agent;
use precedent_agent::history::LogLine;
use precedent_core::phrase::lasting;
use precedent_core::token::Scope;
use precedent_core::{Attempt, Incident, Outcome, Status};

use super::link::segment;
use super::parts::{self, Look};
use super::{correct, layout, quoted};
use crate::access::{Access, Read};

const LOG_LINES: usize = 50;

pub fn page(
    agent: &Agent,
    access: &Access<Read>,
    incident: &Incident,
) -> precedent_agent::Result<Markup> {
    let log = agent.log(&access.bank, Some(&incident.id), LOG_LINES)?;
    let content = html! {
        (heading(access, incident, ("", "Advice"), agent.now()))
        div.halves {
            div.stack.loose {
                section.stack {
                    h2 { "What was tried" }
                    @for one in &incident.attempts { (attempt(access, incident, one)) }
                    @if incident.attempts.is_empty() { p.card.muted { "No attempt is on record." } }
                    @if access.may(Scope::Write) { (correct::missing_attempt(access, incident)) }
                }
                (details(access, incident))
            }
            div.stack.loose {
                @if incident.text.is_some() { (document(incident)) }
                (symptoms(incident))
                (changes(&log))
            }
        }
    };
    Ok(layout::page(access, "/history", &incident.headline(), &content))
}

/// An open incident has two pages. `other_view` is the path and name of the one that this is not.
pub fn heading<N>(
    access: &Access<N>,
    incident: &Incident,
    other_view: (&'static str, &str),
    now: Timestamp,
) -> Markup {
    let to = |below| access.incident_link(&incident.id, below);
    html! {
        header.stack.tight {
            h1 { (incident.headline()) }
            div.row.apart {
                div.row {
                    @if incident.status == Status::Resolved { span.badge.good { "Resolved" } }
                    (parts::facts(incident, now))
                }
                nav.row.links aria-label="This incident" {
                    @if incident.status == Status::Open {
                        a href=(to(other_view.0)) { (other_view.1) }
                    }
                    a href=(to("/handover")) { "Hand-over" }
                    a href=(to("/postmortem")) { "Postmortem" }
                }
            }
        }
    }
}

pub fn symptoms(incident: &Incident) -> Markup {
    html! {
        @if let Some(symptoms) = &incident.symptoms {
            section.stack {
                h2 { "Symptoms" }
                pre.scrolls tabindex="0" { (quoted::marked(symptoms, &[])) }
                @if !incident.environment.is_empty() {
                    p.muted.mono { (incident.environment_line()) }
                }
            }
        }
    }
}

fn attempt(access: &Access<Read>, incident: &Incident, attempt: &Attempt) -> Markup {
    let look = Look::of(attempt.outcome);
    let form = access.incident_link(&incident.id, &format!("/attempts/{}", segment(&attempt.id)));
    html! {
        article.card.finding.(look.tone) {
            div.row.apart { h3 { (attempt.action) } (look.badge()) }
            @if let Some(quote) = &attempt.quote { blockquote { (quote) } }
            p.facts {
                @if let Some(at) = attempt.at { (parts::minute(at)) }
                @if let Some(author) = &attempt.author { span { (author) } }
                span { @if attempt.is_confirmed() { "Confirmed" } @else { "Not confirmed yet" } }
                @if attempt.quote.is_some() && incident.text.is_some() {
                    a href={ "#" (quoted::anchor(attempt)) } { "See in the source" }
                }
            }
            @if access.may(Scope::Write) { (review(attempt, &form)) }
        }
    }
}

fn review(attempt: &Attempt, address: &str) -> Markup {
    html! {
        @if !attempt.is_confirmed() {
            form.confirm method="post" action=(address) data-live { button { "Confirm" } }
        }
        details {
            summary { "Correct" }
            form.stack method="post" action=(address) data-live {
                (attempt_fields(&attempt.action, attempt.outcome))
                div.row {
                    button { "Save" }
                    button name="dismiss" value="true" { "It was never tried" }
                }
            }
        }
    }
}

pub fn attempt_fields(action: &str, outcome: Outcome) -> Markup {
    html! {
        div.fields {
            label.wide { "Action" input name="action" value=(action) required; }
            label {
                "Outcome"
                select name="outcome" {
                    @for choice in Outcome::ALL {
                        option value=(choice) selected[choice == outcome] {
                            (Look::of(choice).word)
                        }
                    }
                }
            }
        }
    }
}

fn details(access: &Access<Read>, incident: &Incident) -> Markup {
    let text = |value: &String| html! { (value) };
    let environment = Some(incident.environment_line()).filter(|line| !line.is_empty());
    let rows = [
        ("Root cause", incident.root_cause.as_ref().map(text)),
        ("Kind", incident.category.as_deref().map(|name| text(&parts::category(name)))),
        ("Began", incident.started_at.map(parts::minute)),
        ("Lasted", incident.duration().map(|duration| text(&lasting(duration)))),
        ("Environment", environment.as_ref().map(text)),
        ("Source", incident.source.as_deref().map(parts::source)),
    ];
    html! {
        section.stack {
            h2 { "Details" }
            div.card.stack {
                dl {
                    @for (name, value) in rows {
                        dt { (name) }
                        dd { (value.unwrap_or_else(|| html! { span.muted { "Not on record" } })) }
                    }
                }
                @if access.may(Scope::Write) { (correct::forms(access, incident)) }
            }
        }
    }
}

fn document(incident: &Incident) -> Markup {
    let text = incident.text.as_deref().unwrap_or_default();
    html! {
        section.stack {
            h2 { "The source" }
            div.card.document.scrolls tabindex="0" { (quoted::marked(text, &incident.attempts)) }
        }
    }
}

fn changes(log: &[LogLine]) -> Markup {
    html! {
        section.stack {
            h2 { "Changes" }
            ol.card.timeline {
                @for line in log {
                    li {
                        p.facts { (parts::minute(line.at)) span { (line.author) } }
                        p.sentence {
                            (line.event) @if !line.detail.is_empty() { ": " (line.detail) }
                        }
                    }
                }
            }
        }
    }
}
