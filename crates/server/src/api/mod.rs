//! The HTTP API, under `/api/v1`.

mod advise;

use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use crate::app::App;

pub fn routes() -> OpenApiRouter<App> {
    let in_a_bank = OpenApiRouter::new().merge(advise::routes());
    OpenApiRouter::new().nest("/api/v1/banks/{bank}", in_a_bank)
}

/// Documents the path parameter that `Access` reads.
#[derive(IntoParams)]
#[into_params(parameter_in = Path)]
pub struct InBank {
    /// A separate memory: a team, a product.
    #[expect(dead_code, reason = "it is only described here")]
    bank: String,
}
