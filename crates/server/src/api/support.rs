//! The support agent.

use precedent_agent::support::{Conversation, Turn};
use precedent_core::memories::{Customer, Reach};
use precedent_core::token::Scope;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::InBank;
use crate::access::{CustomerAccess, Read, Write};
use crate::app::App;
use crate::error::Result;
use crate::extract::{Json, Path};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(chat, conversation)).routes(routes!(forget))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Named {
    /// The customer's id.
    #[param(value_type = String)]
    customer: Customer,
}

impl Named {
    fn allowed<N>(self, caller: &CustomerAccess<N>) -> Result<Customer> {
        caller.acting_for(Some(self.customer.clone())).map(|_| self.customer)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CustomerMessage {
    message: String,
}

#[derive(Serialize, ToSchema)]
struct ErasedCustomer {
    facts: usize,
}

/// Answers a customer's message from what is remembered of them, and remembers the message.
#[utoipa::path(post, path = "/customers/{customer}/chat", tag = "support", params(InBank, Named),
    request_body = CustomerMessage, responses((status = OK, body = Turn)))]
async fn chat(
    caller: CustomerAccess<Write>,
    Path(named): Path<Named>,
    Json(body): Json<CustomerMessage>,
) -> Result<Json<Turn>> {
    let (customer, access) = (named.allowed(&caller)?, &caller.access);
    access.run(|agent| agent.chat(&access.bank, &customer, &body.message)).await.map(Json)
}

/// The conversation so far, and what is still open.
#[utoipa::path(get, path = "/customers/{customer}/chat", tag = "support", params(InBank, Named),
    responses((status = OK, body = Conversation)))]
async fn conversation(
    caller: CustomerAccess<Read>,
    Path(named): Path<Named>,
) -> Result<Json<Conversation>> {
    let (customer, access) = (named.allowed(&caller)?, &caller.access);
    access.run(|agent| agent.conversation(&access.bank, &customer)).await.map(Json)
}

/// Erases a customer, from the database's files too. It takes their own token, or an admin's.
#[utoipa::path(delete, path = "/customers/{customer}", tag = "support", params(InBank, Named),
    operation_id = "forget_customer", responses((status = OK, body = ErasedCustomer)))]
async fn forget(
    caller: CustomerAccess<Write>,
    Path(named): Path<Named>,
) -> Result<Json<ErasedCustomer>> {
    let (customer, access) = (named.allowed(&caller)?, &caller.access);
    if caller.customer.is_none() {
        access.caller.author_in(&access.bank, Scope::Admin)?;
    }
    let erase =
        access.run(|agent| agent.memories(&access.bank, &Reach::Bank).forget_customer(&customer));
    Ok(Json(ErasedCustomer { facts: erase.await? }))
}
