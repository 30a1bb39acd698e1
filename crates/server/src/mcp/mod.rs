//! The Model Context Protocol, over HTTP and over standard input and output.

mod arguments;
mod tools;

use std::io;
use std::sync::Arc;

use axum::extract::Request;
use axum::response::IntoResponse;
use precedent_agent::Agent;
use precedent_core::token::Rights;
use rmcp::ServiceExt;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService, stdio};
use tokio::runtime::Runtime;

use tools::Tools;

use crate::access::{Access, Caller, Read};
use crate::app::{App, Settings};
use crate::extract::MAX_BODY_BYTES;

/// MCP's streamable HTTP. It keeps no session, so any replica can answer any call.
#[utoipa::path(post, path = "/mcp", tag = "server", request_body = Object,
    params(("bank" = Option<String>, Query)), responses((status = OK)))]
pub async fn mcp(access: Access<Read>, request: Request) -> impl IntoResponse {
    let Access { app, bank, caller, .. } = access;
    let tools = Tools { app, bank, caller };
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        // Host and Origin have been checked already, as they are for every route.
        .disable_allowed_hosts();
    let sessions = Arc::new(NeverSessionManager::default());
    StreamableHttpService::new(move || Ok(tools.clone()), sessions, config).handle(request).await
}

/// Serves one client, until it closes standard input. It has the database, so it needs no token.
pub fn serve_stdio(agent: Arc<Agent>, settings: Settings) -> io::Result<()> {
    let (bank, name) = (settings.bank.clone(), settings.local_author.clone());
    let caller = Caller { name, rights: Rights::EVERYTHING, has_token: false };
    let tools = Tools { app: App::new(agent, settings), bank, caller };
    let runtime = Runtime::new()?;
    let served = runtime.block_on(async {
        let session = tools.serve(stdio()).await.map_err(io::Error::other)?;
        session.waiting().await.map(drop).map_err(io::Error::other)
    });
    runtime.shutdown_background();
    served
}
