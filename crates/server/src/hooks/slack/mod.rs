//! The Slack app: its slash command and its buttons. Slack waits three seconds for either.

mod button;
mod command;
pub mod message;
mod signed;

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use precedent_agent::Author;
use precedent_core::BankName;
use precedent_core::digest::digest;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use button::Interaction;
use command::{Command, Desk};
use message::Message;
use signed::Signed;

use super::{Address, ToBank, courier};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Json, from_json, from_pairs};

/// An answer that takes longer is sent afterwards.
const PATIENCE: Duration = Duration::from_millis(2000);
const SLACK_SITES: [&str; 2] = ["https://hooks.slack.com", "https://hooks.slack-gov.com"];

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(slash_command)).routes(routes!(press))
}

#[derive(Deserialize)]
struct SlashCommand {
    #[serde(default)]
    text: String,
    user_id: String,
    user_name: Option<String>,
    response_url: Option<String>,
}

/// Slack's slash command, signed with the app's signing secret.
#[utoipa::path(post, path = "/slack/commands", tag = "hooks", params(ToBank),
    responses((status = OK)))]
async fn slash_command(State(app): State<App>, signed: Signed) -> Result<Json<Value>> {
    let bank = signed.admit(signed.named_bank.as_ref().unwrap_or(&app.settings.bank))?;
    let SlashCommand { text, user_id, user_name, response_url } = from_pairs(&signed.body)?;
    let author = person(user_name.unwrap_or(user_id));
    let command = Command::parse(&message::unescape(&text));
    let mut answering = tokio::spawn(answer(app.clone(), bank.clone(), author, command));
    if let Ok(Ok(message)) = tokio::time::timeout(PATIENCE, &mut answering).await {
        return Ok(Json(message.into_json()));
    }
    tokio::spawn(async move {
        if let Ok(message) = answering.await {
            respond(&app, &bank, response_url.as_deref(), message);
        }
    });
    Ok(Json(Message::saying("Looking…").into_json()))
}

/// A press on one of a brief's buttons, signed with the app's signing secret.
#[utoipa::path(post, path = "/slack/actions", tag = "hooks", responses((status = OK)))]
async fn press(State(app): State<App>, signed: Signed) -> Result<StatusCode> {
    #[derive(Deserialize)]
    struct Form {
        payload: String,
    }

    let interaction: Interaction = from_json(from_pairs::<Form>(&signed.body)?.payload.as_bytes())?;
    if let Some((bank, command)) = interaction.pressed() {
        let bank = signed.admit(&bank)?;
        let message = answer(app.clone(), bank.clone(), person(interaction.user()), command).await;
        respond(&app, &bank, interaction.response_url.as_deref(), message);
    }
    Ok(StatusCode::OK)
}

/// Slack hides the body of a refusal, so a failure is an answer too.
async fn answer(app: App, bank: BankName, author: Author, command: Command) -> Message {
    let hooks = &app.settings.hooks;
    let answered =
        app.run(|agent| Desk { agent, bank: &bank, author: &author, hooks }.answer(command));
    answered.await.unwrap_or_else(|error| Message::saying(&format!("Nothing was done: {error}.")))
}

fn person(name: impl std::fmt::Display) -> Author {
    Author::person(format!("{name} (Slack)"))
}

/// Answers in the background, if `url` is at Slack or beside the bank's own incoming webhook.
fn respond(app: &App, bank: &BankName, url: Option<&str>, message: Message) {
    let slack = SLACK_SITES.iter().filter_map(|site| site.parse().ok());
    let mut trusted = slack.chain(app.settings.hooks.of(bank).slack_url);
    let address = url.and_then(|url| url.parse::<Address>().ok());
    let Some(address) =
        address.filter(|address| trusted.any(|site| address.shares_site_with(&site)))
    else {
        return tracing::warn!("an answer was not sent, since its response_url is not Slack's");
    };
    let mut body = message.into_json();
    body["replace_original"] = json!(false);
    tokio::task::spawn_blocking(move || {
        if let Err(error) = courier::post(&address, &digest(&[&body.to_string()]), &body) {
            tracing::warn!(error, "an answer did not reach Slack");
        }
    });
}
