//! The OpenAPI description, generated from the handlers and their types.

use std::collections::BTreeMap;

use axum::Json;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, RefOr, ResponseBuilder};
use utoipa::{IntoResponses, OpenApi, ToSchema};

use super::upload::FileBytes;
use super::{Problem, checks, documents, status};

#[derive(OpenApi)]
#[openapi(
    info(title = "cribcheck"),
    paths(
        checks::query, checks::compare, checks::cohort,
        documents::add, documents::list, documents::fetch, documents::remove,
        status::stats, status::health, status::metrics,
    ),
    components(schemas(Problem)),
    security(("token" = [])),
)]
struct Description;

pub(super) async fn description() -> Json<openapi::OpenApi> {
    let mut description = Description::openapi();
    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build());
    description.components.get_or_insert_default().add_security_scheme("token", bearer);
    Json(description)
}

/// The errors that a call can answer with.
pub(super) struct Answers;

impl IntoResponses for Answers {
    fn responses() -> BTreeMap<String, RefOr<openapi::Response>> {
        let answers = [
            (400, "A parameter or the form is malformed"),
            (401, "The token is missing or wrong"),
            (403, "The query-only token may not do this"),
            (404, "There is no such document"),
            (409, "The index is empty"),
            (413, "The body is too large"),
            (422, "No document could be read"),
            (503, "The queue is full, time ran out, or another writer holds the index"),
        ];
        let response = |(status, meaning): (u16, &str)| {
            let problem = Content::new(Some(Ref::from_schema_name(Problem::name())));
            let response =
                ResponseBuilder::new().description(meaning).content("application/json", problem);
            (status.to_string(), response.build().into())
        };
        answers.into_iter().map(response).collect()
    }
}

/// Documents to check.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a form")]
pub(super) struct DocumentsForm {
    document: Vec<FileBytes>,
    /// Text that was handed out, and counts neither way.
    #[schema(required = false)]
    template: Vec<FileBytes>,
}

/// A document and its possible source.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a form")]
pub(super) struct CompareForm {
    document: FileBytes,
    source: FileBytes,
    /// Text that was handed out, and counts neither way.
    #[schema(required = false)]
    template: Vec<FileBytes>,
}

/// Sources to add, each under its file's name.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a form")]
pub(super) struct SourcesForm {
    document: Vec<FileBytes>,
}
