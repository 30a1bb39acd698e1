//! The brief for something that was pasted. Nothing is stored until an incident is opened.

use axum::Router;
use axum::response::Redirect;
use axum::routing::{get, post};
use maud::{Markup, html};
use precedent_agent::advise::Subject;
use precedent_core::token::Scope;
use precedent_core::{Brief, Confidence, Finding, Verdict};

use super::parts::Look;
use super::trouble::Trouble;
use super::{counsel, finding, layout};
use crate::access::{Access, Read, Write};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Form, Query};

const ECHOED_BYTES: usize = 300;

pub fn routes() -> Router<App> {
    Router::new().route("/brief", get(linked).post(pasted)).route("/incidents", post(open))
}

/// `/brief?symptoms=…`, for a link in a runbook or an alert.
async fn linked(access: Access<Read>, Query(trouble): Query<Trouble>) -> Result<Markup> {
    page(&access, &trouble).await
}

async fn pasted(access: Access<Read>, Form(trouble): Form<Trouble>) -> Result<Markup> {
    page(&access, &trouble).await
}

async fn open(access: Access<Write>, Form(trouble): Form<Trouble>) -> Result<Redirect> {
    let situation = trouble.situation()?;
    let incident = access.run(|agent| agent.open(&access.bank, &access.author, situation)).await?;
    Ok(Redirect::to(&access.incident_link(&incident.id, "")))
}

async fn page(access: &Access<Read>, trouble: &Trouble) -> Result<Markup> {
    let subject = Subject::Situation(trouble.situation()?);
    let brief = access.run(|agent| agent.ask(&access.bank, subject)).await?;
    let advice = html! {
        (finding::advice(access, &brief, &|_| Markup::default()))
        @if brief.avoid.is_empty() && brief.candidates().next().is_none() {
            p.card.muted {
                "No attempt is on record for these symptoms. Open an incident and record what you \
                 try, and the next brief will have it."
            }
        }
        (counsel::awaited(access, trouble))
    };
    let content = html! {
        (heading(access, trouble, brief.confidence))
        @if trouble.compare {
            div.halves { div.stack.loose { (advice) } (without_memory(access, trouble, &brief)) }
            div.halves { (finding::background(access, &brief)) }
        } @else {
            div.columns {
                div.stack.loose { (advice) }
                div.stack.loose { (finding::background(access, &brief)) }
            }
        }
    };
    Ok(layout::page(access, "/", "Brief", &content))
}

fn heading(access: &Access<Read>, trouble: &Trouble, confidence: Confidence) -> Markup {
    let asked = trouble.symptoms.trim();
    html! {
        form.stack method="post" action=(access.link("/brief")) data-live {
            h1 { (confidence.in_words().trim_end_matches('.')) }
            details.asked #asked {
                summary { span.mono { (&asked[..asked.floor_char_boundary(ECHOED_BYTES)]) } "Edit" }
                div.card.stack {
                    (trouble.fields(&[], &[]))
                    div { button name="compare" value=(trouble.compare) { "Analyse again" } }
                }
            }
            div.row {
                @if access.may(Scope::Write) {
                    button.primary formaction=(access.link("/incidents")) { "Open incident" }
                }
                button.switch #compare name="compare" value=(!trouble.compare) role="switch"
                    aria-checked=(trouble.compare) { "Without memory" }
                @if trouble.compare { a.jump href="#without-memory" { "See it below" } }
            }
        }
    }
}

/// A model's unaided answer, if there is a model, and what would be known of the same actions.
fn without_memory(access: &Access<Read>, trouble: &Trouble, brief: &Brief) -> Markup {
    let fixes = brief.candidates().map(|fix| -> &Finding { fix });
    let findings: Vec<_> = brief.avoid.iter().chain(fixes).collect();
    html! {
        section.stack #without-memory {
            h2.verdict.plain { "Without memory" }
            (counsel::awaited_unaided(access, trouble))
            div.card.stack.unaided {
                @if findings.is_empty() {
                    p { "The answer is the same: memory has no attempt to add here." }
                } @else {
                    p {
                        "There would be only the text that you pasted: no warning, no known fix \
                         and no cause. Nothing would tell a trap from a fix."
                    }
                    table {
                        thead { tr { th { "Action" } th { "With memory" } th { "Without" } } }
                        tbody {
                            @for one in &findings {
                                tr {
                                    td { (one.action()) }
                                    td { (short_verdict(one.verdict())) }
                                    td { (short_verdict(Verdict::Unknown)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn short_verdict(verdict: Verdict) -> Markup {
    let word = match verdict {
        Verdict::Avoid => "Do not",
        Verdict::Inspect => "Check",
        Verdict::Use => "Use",
        Verdict::Unknown => "Unknown",
    };
    Look { word, ..finding::look(verdict) }.badge()
}
