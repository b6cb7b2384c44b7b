//! Add, list, fetch and remove the sources.

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::{IntoParams, ToSchema};

use super::access::{FullAccess, Role};
use super::admission::Lane;
use super::error::Unread;
use super::openapi::{Answers, SourcesForm};
use super::upload::{Field, FileBytes, Parameters, Upload};
use super::{App, Problem, Shared};
use crate::engine::{IngestEvent, IngestOptions, RemoveOptions, Selection};
use crate::index::{Entry, Revision};
use crate::read::Metadata;
use crate::review::is_restricted;

const USUAL_PAGE: usize = 100;
const LONGEST_PAGE: usize = 1000;

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct AddParameters {
    /// The document's id. Without one it is the file's name in a form, or else `sha256-` and the
    /// start of its hash.
    #[param(min_length = 1)]
    id: Option<String>,
    title: Option<String>,
    author: Option<String>,
    date: Option<String>,
    /// Any other metadata, as `KEY=VALUE`.
    meta: Vec<String>,
    /// Show it to the query-only token only redacted.
    restricted: bool,
    /// Erase the id's earlier revisions.
    replace: bool,
}

/// What an upload did to the index. All of it is durable.
#[derive(Default, Serialize, ToSchema)]
pub(super) struct Added {
    added: u64,
    unchanged: u64,
    revised: u64,
    documents: Vec<Stored>,
    failed: Vec<Unread>,
    warnings: Vec<String>,
}

/// One revision of a source.
#[derive(Serialize, ToSchema)]
pub(super) struct Stored {
    id: String,
    revision: u32,
    words: u32,
    #[schema(format = DateTime)]
    ingested: String,
    /// The SHA-256 of the file that it was read from.
    sha256: String,
    #[schema(value_type = BTreeMap<String, String>)]
    metadata: Metadata,
    /// What could not be read.
    problems: Vec<String>,
    /// The text that offsets refer to; only when one source is fetched.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl Stored {
    fn of(id: &str, revision: &Revision) -> Self {
        Self {
            id: id.to_owned(),
            revision: revision.number,
            words: revision.words,
            ingested: revision.ingested.to_string(),
            sha256: revision.raw_sha256.clone(),
            metadata: revision.metadata.clone(),
            problems: revision.reading.problems.clone(),
            text: None,
        }
    }
}

/// Add sources
///
/// The answer comes once they are safely on disk. Changed text under a known id is a new revision.
#[utoipa::path(post, path = "/v1/documents", params(AddParameters),
    request_body(content((FileBytes = "application/octet-stream"), (SourcesForm = "multipart/form-data"))),
    responses(Answers, (status = OK, description = "What was stored", body = Added)))]
pub(super) async fn add(
    State(app): State<Shared>,
    _: FullAccess,
    Parameters(parameters): Parameters<AddParameters>,
    mut upload: Upload,
) -> Result<Json<Added>, Problem> {
    upload.name_document(parameters.id.as_deref())?;
    let by_hash = |bytes: &[u8]| format!("sha256-{}", hex::encode(&Sha256::digest(bytes)[..12]));
    let inputs = upload.take(Field::Document, by_hash, &app.server.reading);
    upload.ensure_all_taken()?;
    let options = IngestOptions {
        replace: parameters.replace,
        retry_unread: app.server.reading.ocr,
        metadata: parameters.metadata()?,
        ..IngestOptions::default()
    };
    let ingest = move |app: &App| {
        let (mut documents, mut failures) = (Vec::new(), Vec::new());
        let summary = app.server.engine.ingest(inputs, &options, |event| match event {
            IngestEvent::Stored { id, revision, .. } => documents.push(Stored::of(id, revision)),
            IngestEvent::Failed(failure) => failures.push(failure.clone()),
            IngestEvent::Advanced(_) | IngestEvent::Committed => {}
        })?;
        if documents.is_empty() {
            return Err(Problem::unreadable(&failures, "there is no document to add"));
        }
        let problems = documents.iter().flat_map(|stored| {
            stored.problems.iter().map(|problem| format!("{}: {problem}", stored.id))
        });
        let kept = "Unchanged documents kept their metadata; add them with `replace` to change it.";
        Ok(Json(Added {
            added: summary.added,
            unchanged: summary.unchanged,
            revised: summary.revised,
            warnings: problems.chain((summary.kept_metadata > 0).then(|| kept.into())).collect(),
            failed: failures.iter().map(Unread::from).collect(),
            documents,
        }))
    };
    app.work(Lane::Write, ingest).await
}

impl AddParameters {
    fn metadata(self) -> Result<Metadata, Problem> {
        let field = |written: &String| match written.split_once('=') {
            Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
            _ => Err(Problem::bad_request("write each `meta` as KEY=VALUE")),
        };
        let mut metadata: Metadata = self.meta.iter().map(field).collect::<Result<_, _>>()?;
        let restricted = self.restricted.then(|| "true".to_owned());
        let named = [
            ("title", self.title),
            ("author", self.author),
            ("date", self.date),
            ("restricted", restricted),
        ];
        metadata.extend(named.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
        Ok(metadata)
    }
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ListParameters {
    /// The `next` of the page before.
    after: Option<String>,
    /// Sources on the page: 100 unless given, and at most 1,000.
    limit: Option<u32>,
    /// Only ids that hold this, in either letter case.
    contains: String,
}

/// The latest revisions of some sources, in order of id.
#[derive(Serialize, ToSchema)]
pub(super) struct Listing {
    documents: Vec<Stored>,
    /// What to give as `after` for the next page, if there is one.
    next: Option<String>,
}

/// List the sources
///
/// The query-only token is not shown restricted ones.
#[utoipa::path(get, path = "/v1/documents", params(ListParameters),
    responses(Answers, (status = OK, description = "One page", body = Listing)))]
pub(super) async fn list(
    State(app): State<Shared>,
    Extension(role): Extension<Role>,
    Parameters(parameters): Parameters<ListParameters>,
) -> Result<Json<Listing>, Problem> {
    let limit =
        parameters.limit.map_or(USUAL_PAGE, |limit| (limit as usize).clamp(1, LONGEST_PAGE));
    let wanted = parameters.contains.to_lowercase();
    let list = move |app: &App| {
        let shown = |entry: Entry| {
            let is_visible = role == Role::Full || !is_restricted(&entry);
            let latest = entry.latest().filter(|_| is_visible)?;
            entry.id.to_lowercase().contains(&wanted).then(|| Stored::of(&entry.id, latest))
        };
        let snapshot = app.server.engine.snapshot()?;
        let entries = snapshot.entries(parameters.after.as_deref());
        let page = entries.filter_map(|entry| entry.map(&shown).transpose()).take(limit + 1);
        let mut documents: Vec<_> = page.collect::<Result<_, _>>()?;
        let next = (documents.len() > limit).then(|| documents[limit - 1].id.clone());
        documents.truncate(limit);
        Ok(Json(Listing { documents, next }))
    };
    app.work(Lane::Read, list).await
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct FetchParameters {
    /// The latest unless given.
    revision: Option<u32>,
}

/// Fetch a source's text
#[utoipa::path(get, path = "/v1/documents/{id}",
    params(("id" = String, Path, min_length = 1, description = "Percent-encoded"), FetchParameters),
    responses(Answers, (status = OK, description = "The source", body = Stored)))]
pub(super) async fn fetch(
    State(app): State<Shared>,
    _: FullAccess,
    id: Result<Path<String>, PathRejection>,
    Parameters(FetchParameters { revision }): Parameters<FetchParameters>,
) -> Result<Json<Stored>, Problem> {
    let Path(id) = id.map_err(Problem::bad_request)?;
    let fetch = move |app: &App| {
        let snapshot = app.server.engine.snapshot()?;
        let revisions = snapshot.entry(&id)?.map(|entry| entry.revisions).unwrap_or_default();
        let found = revisions.iter().rfind(|stored| revision.is_none_or(|n| n == stored.number));
        let found = found.ok_or_else(not_found)?;
        Ok(Json(Stored { text: Some(snapshot.text(found.content)?), ..Stored::of(&id, found) }))
    };
    app.work(Lane::Read, fetch).await
}

/// What a removal did.
#[derive(Serialize, ToSchema)]
pub(super) struct Removed {
    id: String,
    revisions: Vec<u32>,
    /// Other ids that hold the same text, which therefore stays stored.
    still_held_by: Vec<String>,
    /// Folders in which a rebuild has kept a damaged index, and so perhaps the text.
    kept_copies: Vec<String>,
}

/// Remove a source
///
/// All its revisions go, and their text is erased from the disk.
#[utoipa::path(delete, path = "/v1/documents/{id}",
    params(("id" = String, Path, min_length = 1, description = "Percent-encoded")),
    responses(Answers, (status = OK, description = "What was removed", body = Removed)))]
pub(super) async fn remove(
    State(app): State<Shared>,
    _: FullAccess,
    id: Result<Path<String>, PathRejection>,
) -> Result<Json<Removed>, Problem> {
    let Path(id) = id.map_err(Problem::bad_request)?;
    let remove = move |app: &App| {
        let selection = Selection { ids: vec![id], ..Selection::default() };
        let mut removal = app.server.engine.remove(&selection, RemoveOptions::default())?;
        let removed = removal.removed.pop().ok_or_else(not_found)?;
        Ok(Json(Removed {
            id: removed.id,
            revisions: removed.revisions,
            still_held_by: removed.still_held_by.into_iter().collect(),
            kept_copies: removal.kept_copies,
        }))
    };
    app.work(Lane::Write, remove).await
}

fn not_found() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "the index has no such document")
}
