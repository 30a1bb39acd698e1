//! A language model's words. Each has a page of its own, which the script fetches into the brief,
//! so the evidence never waits for them.

use axum::Router;
use axum::routing::{get, post};
use maud::{Markup, html};
use precedent_agent::advise::Subject;
use precedent_agent::model::Unaided;
use precedent_core::counsel::Claim;
use precedent_core::digest::digest;
use precedent_core::{Brief, Incident};

use super::link::segment;
use super::trouble::Trouble;
use super::{layout, parts};
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Form, Path};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/brief/counsel", post(for_trouble))
        .route("/brief/unaided", post(unaided))
        .route("/incidents/{id}/counsel", get(for_incident))
}

/// Where the model's words for `trouble` will go.
pub fn awaited(access: &Access<Read>, trouble: &Trouble) -> Markup {
    request(access, trouble, "counsel", "Ask the language model")
}

/// Where the model's answer without memory will go.
pub fn awaited_unaided(access: &Access<Read>, trouble: &Trouble) -> Markup {
    request(access, trouble, "unaided", "Ask the language model, without memory")
}

/// The address changes with the attempts, and only then does the script ask again.
pub fn awaited_for(access: &Access<Read>, incident: &Incident) -> Markup {
    let state = digest(&[&format!("{:?}", (&incident.attempts, &incident.overrides))]);
    let page = format!("/incidents/{}/counsel", segment(&incident.id));
    html! {
        @if access.app.has_model() {
            a #counsel data-fill href=(access.link_with(&page, &[("after", &state[..8])])) {
                "Ask the language model"
            }
        }
    }
}

/// Posted, because a pasted log is too long and too private for an address.
fn request(access: &Access<Read>, trouble: &Trouble, id: &str, label: &str) -> Markup {
    html! {
        @if access.app.has_model() {
            form #(id) data-fill method="post" action=(access.link(&format!("/brief/{id}"))) {
                (trouble.hidden_fields())
                button { (label) }
            }
        }
    }
}

async fn for_trouble(access: Access<Read>, Form(trouble): Form<Trouble>) -> Result<Markup> {
    counsel(&access, Subject::Situation(trouble.situation()?)).await
}

async fn for_incident(access: Access<Read>, Path(id): Path<String>) -> Result<Markup> {
    counsel(&access, Subject::incident(id)).await
}

async fn counsel(access: &Access<Read>, subject: Subject) -> Result<Markup> {
    let brief = access.run(|agent| agent.advise(&access.bank, subject)).await?;
    Ok(page(access, &words(access, &brief)))
}

async fn unaided(access: Access<Read>, Form(trouble): Form<Trouble>) -> Result<Markup> {
    let subject = Subject::Situation(trouble.situation()?);
    let answer = access.run(|agent| agent.unaided(&access.bank, subject)).await?;
    Ok(page(&access, &guess(&answer)))
}

fn page(access: &Access<Read>, section: &Markup) -> Markup {
    let content = html! {
        h1 { "From the language model" }
        p.muted { "Read this beside the brief, which has the warnings and the evidence." }
        (section)
    };
    layout::page(access, "/", "From the language model", &content)
}

fn words(access: &Access<Read>, brief: &Brief) -> Markup {
    let Some(counsel) = &brief.counsel else { return Markup::default() };
    html! {
        section.stack #counsel {
            h2 { (counsel.heading()) }
            ul.list.card {
                @if let Some(next) = brief.next.as_ref().filter(|_| counsel.chose_next) {
                    @let title = if next.is_check_first() { "It would check first" } else { "It would try next" };
                    li.stack.tight { (statement(title, next.action())) p.muted.small { (next.reason()) } }
                }
                @for one in &counsel.claims { li.stack.tight { (claim(access, one)) } }
                @for idea in &counsel.suggestions {
                    li.stack.tight { (statement("An idea", idea.action())) p.muted.small { (idea.reason()) } }
                }
                @for caveat in counsel.caveats() { li.muted.small { (caveat) } }
                @if counsel.is_silent() { li.muted { "It had nothing to add." } }
            }
        }
    }
}

fn claim(access: &Access<Read>, claim: &Claim) -> Markup {
    html! {
        (statement(claim.topic.in_words(), &claim.text))
        @for action in &claim.check_first { p.notice.warn.small { "Check first. " (action.reason()) } }
        @if !claim.cites.is_empty() {
            p.facts { @for id in &claim.cites { (parts::incident_link(access, id)) } }
        }
    }
}

fn statement(title: &str, text: &str) -> Markup {
    html! { p { span.title { (title) ": " } (text) } }
}

fn guess(Unaided { model, cause, steps }: &Unaided) -> Markup {
    html! {
        ul.list.card.unaided #unaided {
            li.muted.small { "A guess by " (model) ", which saw only the text that you pasted." }
            li { (statement("Cause", cause)) }
            @for step in steps {
                li.stack.tight {
                    (statement("It would try", &step.action))
                    @if let Some(warning) = &step.warning {
                        p.notice.bad { strong { "Memory says DO NOT. " } (warning.reason()) }
                    }
                }
            }
        }
    }
}
