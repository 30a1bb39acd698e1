//! The HTTP API, under `/api/v1`.

mod advise;
mod bank;
mod correct;
mod history;
mod record;
mod support;
mod upload;

use precedent_core::BankName;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use advise::Proposal;
pub use history::Filters;
pub use record::{Advice, Ending, SetAside, Tried};

use crate::app::App;

pub fn routes() -> OpenApiRouter<App> {
    let in_a_bank = OpenApiRouter::new()
        .merge(advise::routes())
        .merge(support::routes())
        .merge(record::routes())
        .merge(history::routes())
        .merge(correct::routes())
        .merge(upload::routes())
        .merge(bank::routes());
    OpenApiRouter::new().routes(routes!(bank::list_banks)).nest("/api/v1/banks/{bank}", in_a_bank)
}

/// Documents the path parameter that `Access` reads.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub struct InBank {
    /// A separate memory: a team, a product.
    #[expect(dead_code, reason = "it is only described here")]
    #[param(value_type = String)]
    bank: BankName,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Id {
    id: String,
}
