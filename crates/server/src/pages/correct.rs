//! The forms with which a person corrects a record.

use axum::Router;
use axum::response::Redirect;
use axum::routing::{get, post};
use maud::{Markup, html};
use precedent_agent::Agent;
use precedent_agent::correct::{Edit, Review};
use precedent_core::token::Scope;
use precedent_core::{Environment, Incident, Outcome, Status};
use serde::Deserialize;

use super::{parts, record, trouble};
use crate::access::{Access, Admin, Read, Write};
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::{Form, Path};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/incidents/{id}/record", get(show).post(edit))
        .route("/incidents/{id}/attempts/{attempt}", post(review))
        .route("/incidents/{id}/forget", post(forget))
}

async fn show(access: Access<Read>, Path(id): Path<String>) -> Result<Markup> {
    access.run(|agent| record::page(agent, &access, &agent.incident(&access.bank, &id)?)).await
}

#[derive(Deserialize)]
struct Correction {
    action: Option<String>,
    outcome: Option<Outcome>,
    #[serde(default)]
    dismiss: bool,
}

async fn review(
    access: Access<Write>,
    Path((id, attempt)): Path<(String, String)>,
    Form(Correction { action, outcome, dismiss }): Form<Correction>,
) -> Result<Redirect> {
    let Access { bank, author, .. } = &access;
    let correct = |agent: &Agent| {
        if dismiss {
            agent.dismiss(bank, author, &id, &attempt)
        } else {
            agent.review(bank, author, &id, &attempt, &Review { action, outcome })
        }
    };
    access.run(correct).await?;
    Ok(Redirect::to(&access.incident_link(&id, "/record")))
}

async fn edit(
    access: Access<Write>,
    Path(id): Path<String>,
    Form(typed): Form<Fields>,
) -> Result<Redirect> {
    let stored = access.run(|agent| agent.incident(&access.bank, &id)).await?;
    let edit = typed.changes_to(&stored)?;
    if edit != Edit::default() {
        access.run(|agent| agent.edit(&access.bank, &access.author, &id, &edit)).await?;
    }
    Ok(Redirect::to(&access.incident_link(&id, "")))
}

async fn forget(access: Access<Admin>, Path(id): Path<String>) -> Result<Redirect> {
    access.run(|agent| agent.forget(&access.bank, &access.author, &id)).await?;
    Ok(Redirect::to(&access.link("/history")))
}

/// An incident's fields as the form holds them.
#[derive(Deserialize)]
struct Fields {
    title: String,
    symptoms: String,
    root_cause: String,
    category: String,
    service: String,
    severity: String,
    started_at: String,
    environment: String,
    status: Status,
}

impl Fields {
    fn of(incident: &Incident) -> Self {
        let text = |field: &Option<String>| field.clone().unwrap_or_default();
        Self {
            title: text(&incident.title),
            symptoms: text(&incident.symptoms),
            root_cause: text(&incident.root_cause),
            category: text(&incident.category),
            service: text(&incident.service),
            severity: text(&incident.severity),
            started_at: text(&incident.started_at.map(|start| start.strftime("%F %R").to_string())),
            environment: incident.environment_line(),
            status: incident.status,
        }
    }

    /// Only what differs, so that a later import can still update the rest.
    fn changes_to(&self, stored: &Incident) -> Result<Edit> {
        let shown = Self::of(stored);
        let changed = |field: fn(&Self) -> &String| {
            let is_same = field(self).split_whitespace().eq(field(&shown).split_whitespace());
            (!is_same).then(|| field(self).replace("\r\n", "\n"))
        };
        let start = changed(|form| &form.started_at).map(|typed| {
            precedent_ingest::date::parse(&typed, None).map_err(|why| Error::invalid("began", why))
        });
        let mut environment = Environment::new();
        if let Some(typed) = changed(|form| &form.environment) {
            environment.extend(stored.environment.keys().map(|key| (key.clone(), String::new())));
            environment.extend(trouble::environment(&typed)?);
        }
        Ok(Edit {
            title: changed(|form| &form.title),
            symptoms: changed(|form| &form.symptoms),
            root_cause: changed(|form| &form.root_cause),
            category: changed(|form| &form.category),
            service: changed(|form| &form.service),
            severity: changed(|form| &form.severity),
            started_at: start.transpose()?,
            environment,
            status: (self.status != shown.status).then_some(self.status),
        })
    }
}

pub fn forms(access: &Access<Read>, incident: &Incident) -> Markup {
    let shown = Fields::of(incident);
    let to = |below| access.incident_link(&incident.id, below);
    html! {
        details {
            summary { "Correct the details" }
            form.stack method="post" action=(to("/record")) data-live {
                label { "Title" input name="title" value=(shown.title); }
                label { "Symptoms" textarea name="symptoms" rows="4" { (shown.symptoms) } }
                label { "Root cause" textarea name="root_cause" rows="3" { (shown.root_cause) } }
                div.fields {
                    (parts::category_field(incident.category.as_deref()))
                    label { "Service" input name="service" value=(shown.service); }
                    label { "Severity" input name="severity" value=(shown.severity); }
                    label { "Began" input name="started_at" value=(shown.started_at); }
                    label { "Environment" input name="environment" value=(shown.environment); }
                    label {
                        "Status"
                        select name="status" {
                            @for status in [Status::Open, Status::Resolved] {
                                option selected[status == shown.status] { (status.as_str()) }
                            }
                        }
                    }
                }
                div { button.primary { "Save" } }
            }
        }
        @if access.may(Scope::Admin) {
            details {
                summary { "Forget this incident" }
                form.stack method="post" action=(to("/forget")) {
                    label { input type="checkbox" required; "Erase it for good, with its warnings" }
                    div { button { "Forget" } }
                }
            }
        }
    }
}

pub fn missing_attempt(access: &Access<Read>, incident: &Incident) -> Markup {
    let address = access.incident_link(&incident.id, "/attempts");
    html! {
        details {
            summary { "Add an attempt that is missing" }
            form.card.stack method="post" action=(address) data-live {
                (record::attempt_fields("", Outcome::Unknown))
                div { button { "Add" } }
            }
        }
    }
}
