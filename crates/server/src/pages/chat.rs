//! The support agent's chat: a customer's own page, or the team's view of any customer's.

use axum::Router;
use axum::response::Redirect;
use axum::routing::get;
use maud::{Markup, html};
use precedent_agent::support::Conversation;
use precedent_core::memories::Customer;
use precedent_core::token::Scope;
use serde::Deserialize;

use super::{layout, parts};
use crate::access::{Access, CustomerAccess, Read, Write};
use crate::app::App;
use crate::error::{Error, Result};
use crate::extract::{Form, Query};

pub const PATH: &str = "/chat";
const EXCHANGES_SHOWN: usize = 30;

pub fn routes() -> Router<App> {
    Router::new().route(PATH, get(page).post(send))
}

#[derive(Deserialize)]
struct Named {
    customer: Option<Customer>,
}

#[derive(Deserialize)]
struct Message {
    message: String,
}

async fn page(caller: CustomerAccess<Read>, Query(named): Query<Named>) -> Result<Markup> {
    let (customer, access) = (caller.acting_for(named.customer)?, &caller.access);
    let mut thread = html! {};
    if let Some(customer) = &customer {
        let conversation = access.run(|agent| agent.conversation(&access.bank, customer)).await?;
        thread = exchanges(access, customer, &conversation);
    }
    if caller.customer.is_some() {
        return Ok(layout::bare("Support", &html! { h1 { "Support" } (thread) }));
    }
    let content = html! {
        header.stack.tight {
            h1 { "Support" }
            p.muted { "Chat as a customer. The agent remembers what each has said and tried." }
        }
        form.inline.chat action=(PATH) {
            (access.bank_field())
            label { "Customer" input name="customer" value=[&customer] required autofocus[customer.is_none()]; }
            button { "Open" }
        }
        (thread)
    };
    Ok(layout::page(access, PATH, "Support", &content))
}

async fn send(
    caller: CustomerAccess<Write>,
    Query(named): Query<Named>,
    Form(form): Form<Message>,
) -> Result<Redirect> {
    let customer = caller.acting_for(named.customer)?;
    let (customer, access) =
        (customer.ok_or_else(|| Error::invalid("customer", "it is missing"))?, &caller.access);
    access.run(|agent| agent.chat(&access.bank, &customer, &form.message)).await?;
    Ok(Redirect::to(&address(access, &customer)))
}

fn exchanges(access: &Access<Read>, customer: &Customer, conversation: &Conversation) -> Markup {
    let Conversation { exchanges, open_matters } = conversation;
    html! {
        section.stack.chat {
            div.transcript role="log" tabindex="0" aria-label="Conversation" {
                div.stack {
                    @for exchange in &exchanges[exchanges.len().saturating_sub(EXCHANGES_SHOWN)..] {
                        div.notice.info.mine {
                            p { (exchange.message) }
                            @if let Some(at) = exchange.at { p.muted.small { (parts::minute(at)) } }
                        }
                        p.card { (exchange.reply) }
                    }
                    @if exchanges.is_empty() { p.muted { "Say what is wrong. It will be remembered next time." } }
                }
            }
            @if access.may(Scope::Write) {
                form.inline method="post" action=(address(access, customer)) data-live {
                    input #message name="message" aria-label="Message" autocomplete="off" required autofocus;
                    button.primary { "Send" }
                }
            }
            @if !open_matters.is_empty() {
                p.facts { "Still open:" @for matter in open_matters { span.badge.warn { (matter.name) } } }
            }
        }
    }
}

fn address<N>(access: &Access<N>, customer: &Customer) -> String {
    access.link_with(PATH, &[("customer", customer.as_str())])
}
