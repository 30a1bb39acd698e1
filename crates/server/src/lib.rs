//! Precedent's HTTP API, pages, hooks and MCP server: thin adapters over the use cases.
//!
//! A request passes [`observe`], then [`access`], then a handler that parses, calls one use case
//! and renders. Nothing is kept between requests that another replica would need.

mod access;
mod api;
mod app;
mod error;
mod extract;
mod hindsight;
pub mod hooks;
mod mcp;
mod metrics;
mod observe;
mod pages;
mod routes;
mod uploaded;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use precedent_agent::Agent;
use precedent_agent::jobs::Workers;
use precedent_agent::memories::QueuedRetains;
use precedent_agent::upload::Importer;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

pub use access::MAKE_A_TOKEN;
pub use app::{App, Settings};
pub use mcp::serve_stdio;
pub use routes::router;

/// How long work in progress gets to finish. Orchestrators usually kill after 30 seconds.
const GRACE: Duration = Duration::from_secs(25);

/// Serves until the process is interrupted or terminated, then finishes the work in progress.
pub fn serve(
    listener: std::net::TcpListener,
    agent: Arc<Agent>,
    settings: Settings,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let _working = Workers::start(&agent, vec![Box::new(Importer), Box::new(QueuedRetains)]);
    let _paging = hooks::start_workers(&agent, &settings.hooks);
    let app = App::new(agent, settings);
    let runtime = Runtime::new()?;
    let served = runtime.block_on(serve_until_stopped(listener, &app));
    runtime.shutdown_background();
    served
}

async fn serve_until_stopped(listener: std::net::TcpListener, app: &App) -> io::Result<()> {
    let listener = TcpListener::from_std(listener)?.tap_io(|connection| {
        if let Err(error) = connection.set_nodelay(true) {
            tracing::debug!(%error, "cannot set TCP_NODELAY");
        }
    });
    let stop_requested = stop_signal()?;
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    // Given a bare router, axum would rebuild every route for each connection.
    let server = axum::serve(listener, router(app).into_make_service())
        .with_graceful_shutdown(async { stopped.await.unwrap_or_default() });
    let server = tokio::spawn(server.into_future());
    tokio::spawn(app.clone().warm());

    stop_requested.await;
    tracing::info!("stopping once the work in progress is done");
    drop(stop);
    let finished = async {
        let served = server.await?;
        app.idle().await;
        served
    };
    tokio::time::timeout(GRACE, finished).await.unwrap_or_else(|_| {
        tracing::warn!("stopped with work still in progress");
        Ok(())
    })
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
