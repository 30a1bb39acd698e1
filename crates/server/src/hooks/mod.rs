//! Where alerts come in, briefs go out, and Slack's commands and buttons are answered.

mod alerts;
mod courier;
mod settings;
mod signature;
mod slack;

use std::sync::Arc;

use precedent_agent::Agent;
use precedent_agent::alerts::{Closer, Outlet};
use precedent_agent::jobs::{Handler, Workers};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use courier::Courier;
pub use settings::{Address, BadAddress, BankHooks, Hooks, Secret};

use crate::app::App;

/// Each of these checks a signature or a token itself.
pub(crate) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().nest("/hooks", alerts::routes().merge(slack::routes()))
}

/// A replica with no address of a kind leaves those briefs to the others.
pub(crate) fn start_workers(agent: &Arc<Agent>, hooks: &Hooks) -> Workers {
    let mut handlers: Vec<Box<dyn Handler>> = vec![Box::new(Closer)];
    for outlet in Outlet::ALL {
        if hooks.banks.values().any(|bank| bank.address(outlet).is_some()) {
            handlers.push(Box::new(Courier { outlet, hooks: hooks.clone() }));
        }
    }
    Workers::start(agent, handlers)
}

/// Documents the query parameter that every hook reads.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
struct ToBank {
    /// By default, the server's own bank or else the token's first.
    #[expect(dead_code, reason = "it is only described here")]
    bank: Option<String>,
}
