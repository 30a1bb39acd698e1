//! Home.

use axum::Router;
use axum::routing::get;
use maud::{Markup, html};

use super::layout;
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::Result;

pub fn routes() -> Router<App> {
    Router::new().route("/", get(home))
}

async fn home(access: Access<Read>) -> Result<Markup> {
    let readiness = access.run(|agent| agent.readiness(&access.bank)).await?;
    let content = html! { h1 { "Memory holds " (readiness.holdings.incidents) " incidents" } };
    Ok(layout::page(&access, "/", "Analyse", &content))
}
