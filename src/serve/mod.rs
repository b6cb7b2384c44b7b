//! The HTTP API and the web page, on the same engine as the command line.
//!
//! Every call that touches the index needs a bearer token. No cookie is set and no cross-origin
//! request is allowed, so another site that is open in the same browser can do nothing.

mod access;
mod admission;
mod check_parameters;
mod checks;
mod documents;
mod error;
mod metrics;
mod openapi;
mod page;
mod status;
mod upload;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use tokio::sync::watch;

pub use access::Tokens;
pub use admission::Limits;

use crate::detect::Settings;
use crate::engine::Engine;
use crate::read;
use admission::Admission;
use error::Problem;
use metrics::Metrics;

/// A server that has not started yet.
pub struct Server {
    /// The index.
    pub engine: Engine,
    /// Who may call.
    pub tokens: Tokens,
    /// What is refused.
    pub limits: Limits,
    /// What checks look for, unless a request says otherwise.
    pub settings: Settings,
    /// How uploads are read.
    pub reading: read::Options,
    /// Takes one line for each fault. No line holds a token, an id or a document's text.
    pub log: fn(&str),
    /// Whether every other request is logged too.
    pub log_requests: bool,
}

/// What the handlers share.
struct App {
    server: Server,
    admission: Admission,
    metrics: Metrics,
}

type Shared = Arc<App>;

impl Server {
    /// Serves until the process is interrupted or terminated, and then finishes the requests in
    /// flight. `ready` is called once signals are handled.
    pub fn run(self, listener: TcpListener, ready: impl FnOnce()) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        // A client that never finishes its headers must not hold up the shutdown for ever.
        let patience = self.limits.time + Duration::from_secs(1);
        let admission = Admission::new(&self.limits);
        let app = Arc::new(App { server: self, admission, metrics: Metrics::default() });
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        runtime.block_on(async {
            let (stop, stopping) = watch::channel(());
            let stopped = |mut stopping: watch::Receiver<()>| async move {
                let _ = stopping.changed().await;
            };
            ctrlc::set_handler(move || stop.send_replace(())).map_err(io::Error::other)?;
            ready();
            let listener = tokio::net::TcpListener::from_std(listener)?
                .tap_io(|stream| drop(stream.set_nodelay(true)));
            let serving = axum::serve(listener, routes(app))
                .with_graceful_shutdown(stopped(stopping.clone()));
            let overdue = async {
                stopped(stopping).await;
                tokio::time::sleep(patience).await
            };
            tokio::select! {
                served = serving => served,
                () = overdue => Ok(()),
            }
        })
    }
}

fn routes(app: Shared) -> Router {
    let queued = Router::new()
        .route("/v1/query", post(checks::query))
        .route("/v1/compare", post(checks::compare))
        .route("/v1/cohort", post(checks::cohort))
        .route("/v1/documents", get(documents::list).post(documents::add))
        .route("/v1/documents/{*id}", get(documents::fetch).delete(documents::remove))
        .route_layer(from_fn_with_state(app.clone(), admission::admit));
    let unknown = async || Problem::new(StatusCode::NOT_FOUND, "there is nothing at this address");
    let wrong_method =
        async || Problem::new(StatusCode::METHOD_NOT_ALLOWED, "this address takes another method");
    queued
        .route("/v1/stats", get(status::stats))
        .route("/metrics", get(status::metrics))
        .route_layer(from_fn_with_state(app.clone(), access::authenticate))
        .route("/", get(page::page))
        .route("/v1/health", get(status::health))
        .route("/v1/openapi.json", get(openapi::description))
        .fallback(unknown)
        .method_not_allowed_fallback(wrong_method)
        .layer(DefaultBodyLimit::max(app.server.limits.body_bytes))
        .layer(map_response(keep_private))
        .layer(from_fn_with_state(app.clone(), metrics::observe))
        .with_state(app)
}

async fn keep_private(mut response: Response) -> Response {
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
