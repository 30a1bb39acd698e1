//! The stylesheet, script and icon, built into the binary.

use std::sync::LazyLock;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use precedent_core::digest::digest;

use crate::error::{Error, Result};
use crate::extract::Path;

/// One stylesheet, in the order of its cascade.
const STYLE: &str = concat!(
    include_str!("../../assets/style/elements.css"),
    include_str!("../../assets/style/forms.css"),
    include_str!("../../assets/style/frame.css"),
    include_str!("../../assets/style/blocks.css"),
    include_str!("../../assets/style/brief.css"),
    include_str!("../../assets/style/incident.css"),
    include_str!("../../assets/style/charts.css"),
    include_str!("../../assets/style/memories.css"),
);
const SCRIPT: &str = include_str!("../../assets/app.js");
const ICON: &str = include_str!("../../assets/icon.svg");

/// An address that changes with the content, so that browsers can keep each asset for good.
pub fn address(name: &str) -> String {
    static VERSION: LazyLock<String> = LazyLock::new(|| digest(&[STYLE, SCRIPT, ICON]));
    format!("/assets/{name}?v={}", &VERSION[..8])
}

pub async fn asset(Path(name): Path<String>) -> Result<impl IntoResponse> {
    let (kind, content) = match name.as_str() {
        "style.css" => ("text/css; charset=utf-8", STYLE),
        "app.js" => ("text/javascript; charset=utf-8", SCRIPT),
        "icon.svg" => ("image/svg+xml", ICON),
        _ => return Err(Error::new(StatusCode::NOT_FOUND, "there is no such asset")),
    };
    let for_good = "public, max-age=31536000, immutable";
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, for_good)], content))
}
