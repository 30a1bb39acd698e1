//! The frame around every page.

use maud::{DOCTYPE, Markup, html};

use super::assets;
use crate::access::Access;

/// Each section's path and name.
const SECTIONS: &[(&str, &str)] = &[
    ("/", "Analyse"),
    ("/history", "History"),
    ("/insights", "Insights"),
    ("/memories", "Memories"),
    ("/chat", "Support"),
];

/// A page in the section whose path is `section`.
pub fn page<N>(access: &Access<N>, section: &str, title: &str, content: &Markup) -> Markup {
    let body = html! {
        a.skip href="#content" { "Skip to the content" }
        header.top {
            (brand(&access.link("/")))
            nav aria-label="Sections" {
                @for (path, name) in SECTIONS {
                    a href=(access.link(path)) aria-current=[(*path == section).then_some("page")] {
                        (name)
                    }
                }
            }
            a.bank href=(access.link("/banks")) { span.muted { "Bank " } (access.bank) }
        }
        main #content { (content) }
        footer {
            a href="/openapi.json" { "API" }
            span { "Times are UTC" }
            @if access.caller.has_token {
                form method="post" action="/sign-out" {
                    button.link { "Sign out " (access.caller.name) }
                }
            }
        }
    };
    document(title, &body)
}

/// A page for somebody whose bank is not known.
pub fn bare(title: &str, content: &Markup) -> Markup {
    document(title, &html! { header.top { (brand("/")) } main.narrow #content { (content) } })
}

fn brand(home: &str) -> Markup {
    html! {
        a.brand href=(home) {
            img src=(assets::address("icon.svg")) alt="" width="24" height="24";
            "Precedent"
        }
    }
}

fn document(title: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) " · Precedent" }
                link rel="icon" href=(assets::address("icon.svg"));
                link rel="stylesheet" href=(assets::address("style.css"));
                script type="module" src=(assets::address("app.js")) {}
            }
            body { (body) }
        }
    }
}
