//! Home: the form to analyse with, what is open, and whether everything is ready.

use axum::Router;
use axum::routing::get;
use jiff::Timestamp;
use maud::{Markup, html};
use precedent_agent::Agent;
use precedent_agent::built_in::{DEMO_BANK, DEMO_SYMPTOMS};
use precedent_agent::history::{Page, Selection};
use precedent_agent::model::ModelStatus;
use precedent_agent::status::Readiness;
use precedent_core::Status;
use precedent_core::phrase::counted;

use super::parts::{self, Icon, Look};
use super::trouble::Trouble;
use super::{layout, upload};
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::Result;

const OPEN_SHOWN: usize = 8;

pub fn routes() -> Router<App> {
    Router::new().route("/", get(home)).route("/language-model", get(language_model))
}

async fn home(access: Access<Read>) -> Result<Markup> {
    let content = access.run(|agent| content(agent, &access)).await?;
    Ok(layout::page(&access, "/", "Analyse", &content))
}

fn content(agent: &Agent, access: &Access<Read>) -> precedent_agent::Result<Markup> {
    let memory = agent.readiness(&access.bank)?;
    let choices = agent.choices(&access.bank)?;
    let open = Selection { status: Some(Status::Open), ..Selection::default() };
    let open = agent.list(&access.bank, &open, 0, OPEN_SHOWN)?;
    Ok(html! {
        h1 { "What is going wrong?" }
        div.columns {
            div.stack.loose {
                form.card.stack method="post" action=(access.link("/brief")) {
                    (Trouble::default().fields(&choices.services, &choices.severities))
                    div.row {
                        button.primary { "Analyse" }
                        span.muted.small { "Nothing is stored until you open an incident." }
                    }
                }
                @if memory.holdings.incidents == 0 {
                    section.stack {
                        h2 { "This bank has nothing to remember yet" }
                        (upload::offers(access))
                    }
                } @else if access.bank.as_str() == DEMO_BANK {
                    @let example = access.link_with("/brief", &[("symptoms", DEMO_SYMPTOMS)]);
                    p.muted { "Try an example: " a href=(example) { (DEMO_SYMPTOMS) } }
                }
            }
            div.stack.loose {
                (open_incidents(access, &open, agent.now()))
                section.stack {
                    h2 { "Readiness" }
                    ul.list.card {
                        li { (memory_readiness(access, &memory)) }
                        li {
                            @if agent.model().is_some() {
                                // Asking the model can take seconds, which this page must not.
                                a #language-model data-fill href=(access.link("/language-model")) {
                                    "Check the language model"
                                }
                            } @else {
                                (model_readiness(&ModelStatus::NotConfigured))
                            }
                        }
                    }
                }
            }
        }
    })
}

async fn language_model(access: Access<Read>) -> Result<Markup> {
    let status = model_readiness(&access.app.model_status().await?);
    let content = html! { h1 { "Readiness" } div.card { (status) } };
    Ok(layout::page(&access, "/", "Readiness", &content))
}

fn open_incidents(access: &Access<Read>, open: &Page, now: Timestamp) -> Markup {
    html! {
        section.stack {
            h2 { "Open incidents" }
            ul.list.card {
                @for incident in &open.incidents {
                    li.stack.tight {
                        a.title href=(access.incident_link(&incident.id, "")) {
                            (incident.headline())
                        }
                        (parts::facts(incident, now))
                    }
                }
                @if open.total == 0 { li.muted { "Nothing is open." } }
                @if open.total > open.incidents.len() {
                    li {
                        a href=(access.link_with("/history", &[("status", "open")])) {
                            "All " (open.total)
                        }
                    }
                }
            }
        }
    }
}

fn memory_readiness(access: &Access<Read>, memory: &Readiness) -> Markup {
    let held = &memory.holdings;
    let look = if memory.embedder_ready { READY } else { NOT_READY };
    let detail = html! {
        @if !memory.embedder_ready { "The embedding model has not been downloaded yet. " }
        (counted(held.incidents, "incident"))
        @if held.unreviewed > 0 {
            ", "
            a href=(access.link_with("/history", &[("unreviewed", "true")])) {
                (held.unreviewed) " to review"
            }
        }
    };
    readiness("Memory", look, &detail)
}

fn model_readiness(status: &ModelStatus) -> Markup {
    let (look, detail) = match status {
        ModelStatus::NotConfigured => (ABSENT, html! { "Everything works without one." }),
        ModelStatus::Ready { name, .. } => (READY, html! { (name) }),
        ModelStatus::Failing { name, problem, .. } => {
            (NOT_READY, html! { (name) ": " (problem) ". Briefs work without it." })
        }
    };
    html! { div #language-model { (readiness("Language model", look, &detail)) } }
}

const READY: Look = Look { tone: "good", icon: Icon::Tick, word: "Ready" };
const NOT_READY: Look = Look { tone: "warn", icon: Icon::Caution, word: "Not ready" };
const ABSENT: Look = Look { tone: "plain", icon: Icon::Dash, word: "None" };

fn readiness(name: &str, look: Look, detail: &Markup) -> Markup {
    html! { p.row.apart { span.title { (name) } (look.badge()) } p.muted.small { (detail) } }
}
