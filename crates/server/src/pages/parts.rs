//! Small pieces that many pages share.

use jiff::Timestamp;
use maud::{Markup, html};
use precedent_core::phrase::{day, lasting};
use precedent_core::{Incident, Outcome, Status};

use crate::access::Access;

/// The outcomes that a person can report, in the order that they are offered.
pub const OUTCOMES: [Outcome; 4] =
    [Outcome::Worked, Outcome::Helped, Outcome::Failed, Outcome::Worsened];

const CATEGORIES: [&str; 12] = [
    "config_change",
    "bad_deploy",
    "resource_exhaustion",
    "overload",
    "dependency_failure",
    "network",
    "hardware",
    "expiry",
    "data",
    "operator_error",
    "latent_bug",
    "unknown",
];

#[derive(Clone, Copy)]
pub enum Icon {
    Tick,
    Wave,
    Cross,
    Down,
    Ban,
    Caution,
    Dash,
    Arrow,
}

impl maud::Render for Icon {
    fn render(&self) -> Markup {
        let path = match self {
            Self::Tick => "M3 8.5 6.5 12 13 4.5",
            Self::Wave => "M2 9.5C4 4.5 6.5 5 8 8s4 3.5 6-1.5",
            Self::Cross => "m4 4 8 8m0-8-8 8",
            Self::Down => "m4 3.5 4 4 4-4m-8 5 4 4 4-4",
            Self::Ban => "M3.8 3.8a6 6 0 1 0 8.4 8.4A6 6 0 1 0 3.8 3.8l8.4 8.4",
            Self::Caution => "M8 2 1.5 13.5h13Zm0 4.5V9m0 2.3v.1",
            Self::Dash => "M4 8h8",
            Self::Arrow => "M2.5 8h11M9 3.5 13.5 8 9 12.5",
        };
        html! { svg.icon viewBox="0 0 16 16" aria-hidden="true" { path d=(path) {} } }
    }
}

/// How something is shown: its colour's class, its shape and its word. Never the colour alone.
#[derive(Clone, Copy)]
pub struct Look {
    pub tone: &'static str,
    pub icon: Icon,
    pub word: &'static str,
}

impl Look {
    pub fn of(outcome: Outcome) -> Self {
        let (tone, icon, word) = match outcome {
            Outcome::Worked => ("good", Icon::Tick, "Worked"),
            Outcome::Helped => ("info", Icon::Wave, "Helped"),
            Outcome::Failed => ("warn", Icon::Cross, "Failed"),
            Outcome::Worsened => ("bad", Icon::Down, "Made it worse"),
            Outcome::Unknown => ("plain", Icon::Dash, "Unknown"),
        };
        Self { tone, icon, word }
    }

    pub fn badge(self) -> Markup {
        html! { span.badge.(self.tone) { (self.icon) (self.word) } }
    }
}

/// A stored source is a link only if it is a web address.
pub fn source(source: &str) -> Markup {
    let scheme = source.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    html! {
        @if matches!(scheme.as_deref(), Some("http" | "https")) {
            a.source href=(source) rel="noreferrer" { (source) }
        } @else {
            span.source { (source) }
        }
    }
}

pub fn minute(at: Timestamp) -> Markup {
    html! { time datetime=(at) { (at.strftime("%F %R")) } }
}

pub fn category(name: &str) -> String {
    name.replace('_', " ")
}

/// A choice of the usual categories, and of `chosen` if it is none of them.
pub fn category_field(chosen: Option<&str>) -> Markup {
    let own = chosen.filter(|chosen| !CATEGORIES.contains(chosen));
    html! {
        label {
            "Kind of cause"
            select name="category" {
                option value="" { "Not set" }
                @for name in CATEGORIES.into_iter().chain(own) {
                    option value=(name) selected[Some(name) == chosen] { (category(name)) }
                }
            }
        }
    }
}

/// An incident's status, id, time and place, on one line.
pub fn facts(incident: &Incident, now: Timestamp) -> Markup {
    let is_open = incident.status == Status::Open;
    html! {
        p.facts {
            @if is_open {
                span.badge.warn {
                    "Open"
                    @if let Some(start) = incident.started_at {
                        " for " (lasting(now.duration_since(start)))
                    }
                }
            }
            @if incident.borrowed { span.badge.plain { "Borrowed" } }
            span.mono { (incident.id) }
            @if !is_open { span { (day(incident.started_at)) } }
            @for fact in incident.service.iter().chain(&incident.severity) { span { (fact) } }
        }
    }
}

pub fn incident_link<N>(access: &Access<N>, id: &str) -> Markup {
    html! { a href=(access.incident_link(id, "")) { (id) } }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_web_address_becomes_a_link() {
        let is_link = |text| super::source(text).into_string().contains("href");
        assert!(is_link("https://status.example/1") && is_link("HTTP://status.example"));
        for text in ["javascript://%0aalert(1)", "data:text/html,https://x", "//x", "notes/a.md"] {
            assert!(!is_link(text), "{text}");
        }
    }
}
