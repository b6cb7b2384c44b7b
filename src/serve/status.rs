//! How the index and the server are doing. These calls do not queue, so they answer under load.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use super::access::Role;
use super::openapi::Answers;
use super::{Problem, Shared};

/// What the index holds.
#[derive(Serialize, ToSchema)]
pub(super) struct Stats {
    documents: u64,
    revisions: u64,
    words: u64,
    /// Bytes on disk.
    bytes: u64,
    /// Raised by each rebuild.
    generation: u64,
    /// Raised by each change within a generation.
    commit: u64,
    /// Whether the caller's token may change the index.
    may_change: bool,
}

/// Show what the index holds
#[utoipa::path(get, path = "/v1/stats",
    responses(Answers, (status = OK, description = "Totals", body = Stats)))]
pub(super) async fn stats(
    State(app): State<Shared>,
    Extension(role): Extension<Role>,
) -> Result<Json<Stats>, Problem> {
    let stats = block_in_place(|| app.server.engine.snapshot()?.stats())?;
    let totals = &stats.status.summary;
    Ok(Json(Stats {
        documents: totals.documents,
        revisions: totals.revisions,
        words: totals.words,
        bytes: stats.sizes.iter().map(|(_, bytes)| bytes).sum(),
        generation: stats.status.generation,
        commit: stats.status.commit,
        may_change: role == Role::Full,
    }))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Health {
    /// Always `ok`.
    status: &'static str,
}

/// Tell whether the index opens
#[utoipa::path(get, path = "/v1/health", security(()), responses(
    (status = OK, description = "It does", body = Health),
    (status = SERVICE_UNAVAILABLE, description = "It does not", body = Problem)))]
pub(super) async fn health(State(app): State<Shared>) -> Result<Json<Health>, Problem> {
    // Anyone may ask, so the cause, which names a folder, is left for /v1/stats to give.
    match block_in_place(|| app.server.engine.snapshot()) {
        Ok(_) => Ok(Json(Health { status: "ok" })),
        Err(_) => Err(Problem::unavailable("the index cannot be opened")),
    }
}

/// Give metrics in Prometheus's text format
#[utoipa::path(get, path = "/metrics",
    responses(Answers, (status = OK, description = "The metrics", body = String)))]
pub(super) async fn metrics(State(app): State<Shared>) -> Result<impl IntoResponse, Problem> {
    let documents = block_in_place(|| app.server.engine.snapshot())?.status().summary.documents;
    let queued = app.server.limits.queue - app.admission.free_places();
    let text = app.metrics.render(documents, queued);
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
}
