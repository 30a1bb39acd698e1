//! Uploading documents, and following the import.

use axum::Router;
use axum::response::Redirect;
use axum::routing::{get, post};
use maud::{Markup, html};
use precedent_agent::files::{Haul, Notice};
use precedent_agent::import::ImportReport;
use precedent_agent::upload::Progress;
use precedent_core::Incident;
use precedent_core::token::Scope;

use super::layout;
use crate::access::{Access, Read, Write};
use crate::app::App;
use crate::error::Result;
use crate::extract::{MAX_BODY_BYTES, Path};
use crate::uploaded::Files;

const NOTICES_SHOWN: usize = 100;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/upload", get(form).post(upload))
        .route("/starter-pack", post(starter_pack))
        .route("/uploads/{id}", get(follow))
}

async fn form(access: Access<Read>) -> Markup {
    let content = html! { h1 { "Add to memory" } (offers(&access)) };
    layout::page(&access, "/history", "Add to memory", &content)
}

/// The two ways to fill a bank.
pub fn offers(access: &Access<Read>) -> Markup {
    if !access.may(Scope::Write) {
        return html! { p.card.muted { "Adding incidents needs a token with the scope write." } };
    }
    html! {
        div.halves.offers {
            form.card.stack method="post" action=(access.link("/upload"))
                enctype="multipart/form-data" {
                h3 { "Your own documents" }
                p.muted.small {
                    "Postmortems in Markdown, HTML, Word or PDF, and tracker exports in CSV or \
                     JSON, up to " (MAX_BODY_BYTES >> 20) " MB at a time. "
                    "Secrets are removed first."
                }
                input type="file" name="files" aria-label="Files" multiple required;
                div { button.primary { "Upload" } }
            }
            form.card.stack method="post" action=(access.link("/starter-pack")) {
                h3 { "The starter pack" }
                p.muted.small {
                    "Public outages at other organisations. They are marked as borrowed, and your \
                     own evidence always outranks them."
                }
                div { button { "Load the starter pack" } }
            }
        }
    }
}

async fn upload(access: Access<Write>, files: Files) -> Result<Redirect> {
    queue(&access, || files.read()).await
}

async fn starter_pack(access: Access<Write>) -> Result<Redirect> {
    queue(&access, Haul::starter_pack).await
}

async fn queue(access: &Access<Write>, read: impl FnOnce() -> Haul) -> Result<Redirect> {
    let upload = access.run(|agent| agent.upload(&access.bank, &access.author, read())).await?;
    Ok(Redirect::to(&access.link(&format!("/uploads/{}", upload.id))))
}

async fn follow(access: Access<Read>, Path(id): Path<String>) -> Result<Markup> {
    let content = match access.run(|agent| agent.follow_upload(&access.bank, &id)).await?.progress {
        Progress::Waiting => underway(&html! { progress {} p { "Waiting for its turn." } }),
        Progress::Importing { done, total } => underway(&html! {
            progress value=(done) max=(total.max(1)) {}
            p { (done) " of " (total) " incidents." }
        }),
        Progress::Done { report } => {
            let held = access.run(|agent| agent.readiness(&access.bank)).await?.holdings;
            let kept = access.run(|agent| agent.with_kept_causes(&access.bank, &report)).await?;
            finished(&access, &report, &kept, held.unreviewed > 0)
        }
        Progress::Failed { cause } => html! {
            h1 { "The import stopped" }
            p.notice.bad role="alert" { (cause) }
            p.muted { "Upload the files again. What is already in memory will not be doubled." }
        },
    };
    Ok(layout::page(&access, "/history", "Import", &content))
}

fn underway(progress: &Markup) -> Markup {
    html! {
        h1 { "Importing" }
        div.card.stack data-refresh="1" { (progress) }
        p.muted { "You can leave this page. The import goes on, and briefs do not wait for it." }
        noscript { meta http-equiv="refresh" content="2"; }
    }
}

fn finished(
    access: &Access<Read>,
    report: &ImportReport,
    kept: &[Incident],
    needs_review: bool,
) -> Markup {
    let tone = if report.problems.is_empty() { "good" } else { "warn" };
    html! {
        h1 { "The import is done" }
        p.notice.(tone) role="status" { (report.in_words()) }
        @for Incident { id, root_cause, .. } in kept {
            div.notice.warn.stack.tight {
                p { "The draft names another cause, but " (id) " keeps what a person entered:" }
                blockquote { (root_cause.as_deref().unwrap_or("(no cause)")) }
                a href=(access.incident_link(id, "/record")) { "Correct the details" }
            }
        }
        div.row {
            @if needs_review {
                a.button.primary href=(access.link_with("/history", &[("unreviewed", "true")])) {
                    "Review what was read"
                }
            }
            a.button href=(access.link("/history")) { "See the history" }
        }
        (notices("Could not be read", &report.problems))
        (notices("Stored without a date", &report.undated))
        (notices("Skipped", &report.skipped))
    }
}

fn notices(title: &str, all: &[Notice]) -> Markup {
    html! {
        @if !all.is_empty() {
            section.stack {
                h2 { (title) }
                ul.list.card {
                    @for notice in all.iter().take(NOTICES_SHOWN) { li { (notice) } }
                    @if all.len() > NOTICES_SHOWN {
                        li.muted { "And " (all.len() - NOTICES_SHOWN) " more." }
                    }
                }
            }
        }
    }
}
