//! History: search, filter, page.

use axum::Router;
use axum::routing::get;
use jiff::Timestamp;
use maud::{Markup, html};
use precedent_agent::Agent;
use precedent_agent::browse::Choices;
use precedent_agent::history::Page;
use precedent_core::phrase::counted;
use precedent_core::token::Scope;
use precedent_core::{Incident, Status};

use super::layout;
use super::parts::{self, Look, OUTCOMES};
use crate::access::{Access, Read};
use crate::api::Filters;
use crate::app::App;
use crate::error::Result;
use crate::extract::Query;

pub fn routes() -> Router<App> {
    Router::new().route("/history", get(history))
}

async fn history(access: Access<Read>, Query(filters): Query<Filters>) -> Result<Markup> {
    let gather = |agent: &Agent| {
        Ok((filters.page(agent, &access.bank)?, agent.choices(&access.bank)?, agent.now()))
    };
    let (page, choices, now) = access.run(gather).await?;
    let content = html! {
        header.row.apart {
            h1 { "History" }
            @if access.may(Scope::Write) {
                a.button href=(access.link("/upload")) { "Upload documents" }
            }
        }
        (search(&access, &filters, &choices))
        section.stack {
            p.muted role="status" {
                @if filters.q.is_some() {
                    "The nearest " (counted(page.total, "incident")) ", best first"
                } @else {
                    (counted(page.total, "incident")) ", newest first"
                }
            }
            @if !page.incidents.is_empty() {
                ul.list.card { @for incident in &page.incidents { (row(&access, incident, now)) } }
            }
            (pager(&access, &filters, &page))
        }
    };
    Ok(layout::page(&access, "/history", "History", &content))
}

fn search(access: &Access<Read>, filters: &Filters, choices: &Choices) -> Markup {
    let statuses = [Status::Open, Status::Resolved].map(|status| status.as_str().to_owned());
    let is_filtered = narrowing(filters).iter().any(|(_, value)| !value.is_empty());
    html! {
        form.stack.tight role="search" action="/history" {
            (access.bank_field())
            div.inline {
                input type="search" name="q" value=[&filters.q] aria-label="Search"
                    placeholder="Symptoms or an id";
                button.primary { "Search" }
            }
            details open[is_filtered] {
                summary { "Filters" }
                div.fields {
                    (choice("Status", "status", &statuses, filters.status.map(Status::as_str)))
                    (choice("Service", "service", &choices.services, filters.service.as_deref()))
                    @let severity = filters.severity.as_deref();
                    (choice("Severity", "severity", &choices.severities, severity))
                    (choice("Cause", "category", &choices.categories, filters.category.as_deref()))
                    label {
                        input type="checkbox" name="unreviewed" value="true"
                            checked[filters.unreviewed];
                        "To review"
                    }
                    button { "Apply" }
                }
            }
        }
    }
}

fn choice(label: &str, name: &str, values: &[String], chosen: Option<&str>) -> Markup {
    let is_chosen = |value: &str| chosen.is_some_and(|chosen| chosen.eq_ignore_ascii_case(value));
    html! {
        label {
            (label)
            select name=(name) {
                option value="" { "Any" }
                @for value in values { option selected[is_chosen(value)] { (value) } }
            }
        }
    }
}

fn row(access: &Access<Read>, incident: &Incident, now: Timestamp) -> Markup {
    let attempts = &incident.attempts;
    let tally = OUTCOMES.map(|outcome| {
        (Look::of(outcome), attempts.iter().filter(|attempt| attempt.outcome == outcome).count())
    });
    html! {
        li.row.apart {
            div {
                a.title href=(access.incident_link(&incident.id, "")) { (incident.headline()) }
                (parts::facts(incident, now))
            }
            p.facts {
                @if !incident.borrowed && attempts.iter().any(|attempt| !attempt.is_confirmed()) {
                    span { "To review" }
                }
                @for (look, count) in tally.iter().filter(|(_, count)| *count > 0) {
                    span.badge.(look.tone) { (look.icon) (count) " " (look.word.to_lowercase()) }
                }
            }
        }
    }
}

/// The filters as parameters, each empty unless it is set.
fn narrowing(filters: &Filters) -> [(&'static str, &str); 5] {
    [
        ("status", filters.status.map_or("", Status::as_str)),
        ("service", filters.service.as_deref().unwrap_or_default()),
        ("severity", filters.severity.as_deref().unwrap_or_default()),
        ("category", filters.category.as_deref().unwrap_or_default()),
        ("unreviewed", if filters.unreviewed { "true" } else { "" }),
    ]
}

fn pager(access: &Access<Read>, filters: &Filters, page: &Page) -> Markup {
    let from = |offset: usize| {
        let offset = offset.to_string();
        let place = [("q", filters.q.as_deref().unwrap_or_default()), ("offset", &offset)];
        access.link_with("/history", &[&narrowing(filters)[..], &place].concat())
    };
    let start = filters.offset.min(page.total);
    let end = start + page.incidents.len();
    html! {
        @if start > 0 || end < page.total {
            nav.row aria-label="Pages" {
                @if start > 0 {
                    a.button rel="prev" href=(from(start.saturating_sub(filters.limit()))) {
                        "Previous"
                    }
                }
                @if end < page.total { a.button rel="next" href=(from(end)) { "Next" } }
                @if end > start { span.muted { (start + 1) " to " (end) " of " (page.total) } }
            }
        }
    }
}
