//! Choosing a bank.

use axum::Router;
use axum::routing::get;
use maud::{Markup, html};

use super::layout;
use crate::access::{Access, Read};
use crate::app::App;
use crate::error::Result;

pub fn routes() -> Router<App> {
    Router::new().route("/banks", get(banks))
}

async fn banks(access: Access<Read>) -> Result<Markup> {
    let banks = access.caller.banks(&access.app).await?;
    let content = html! {
        header.stack.tight {
            h1 { "Banks" }
            p.muted { "Each is a separate memory, for a team or a product. Nothing crosses them." }
        }
        form.row action="/" {
            @for bank in &banks {
                button.primary[*bank == access.bank] name="bank" value=(bank)
                    aria-current=(*bank == access.bank) { (bank) }
            }
        }
        form.card.inline action="/" {
            label {
                "Another bank, which begins with its first incident" input name="bank" required;
            }
            button { "Go" }
        }
    };
    Ok(layout::page(&access, "", "Banks", &content))
}
