//! The hand-over summary and the postmortem draft, ready to copy.

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use maud::{Markup, html};

use super::layout;
use super::link::segment;
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::Result;
use crate::extract::Path;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/incidents/{id}/handover", get(handover))
        .route("/incidents/{id}/postmortem", get(postmortem))
        .route("/incidents/{id}/postmortem.md", get(download))
}

async fn handover(access: Access<Read>, Path(id): Path<String>) -> Result<Markup> {
    let text = access.run(|agent| agent.handover(&access.bank, &id)).await?;
    let about = "Where things stand, for the next person on call.";
    Ok(page(&access, &id, "Hand-over", about, &Markup::default(), &text))
}

async fn postmortem(access: Access<Read>, Path(id): Path<String>) -> Result<Markup> {
    let text = access.run(|agent| agent.postmortem(&access.bank, &id)).await?;
    let about = "Drafted from the record, with unknowns left blank. Import it once it is filled \
                 in: no attempt counts twice, and its cause is learned unless a person has entered one.";
    let save = html! { a.button href=(access.incident_link(&id, "/postmortem.md")) { "Download" } };
    Ok(page(&access, &id, "Postmortem draft", about, &save, &text))
}

async fn download(access: Access<Read>, Path(id): Path<String>) -> Result<impl IntoResponse> {
    let text = access.run(|agent| agent.postmortem(&access.bank, &id)).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/markdown; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{}.md", segment(&id))),
    ];
    Ok((headers, text))
}

fn page(
    access: &Access<Read>,
    id: &str,
    title: &str,
    about: &str,
    extra_button: &Markup,
    text: &str,
) -> Markup {
    let content = html! {
        header.stack.tight { h1 { (title) } p.muted { (about) } }
        div.row {
            button.primary type="button" data-copy="write-up" hidden { "Copy" }
            (extra_button)
            a.button href=(access.incident_link(id, "")) { "Back to " (id) }
        }
        pre.paper #write-up { (text) }
    };
    layout::page(access, "", title, &content)
}
