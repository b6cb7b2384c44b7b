//! What a request brings: files in its body, and parameters in its address.

use std::collections::HashSet;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Multipart, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use super::{Problem, Shared};
use crate::read::{self, Inputs};

const MOST_FILES: usize = 10_000;

/// What the ids of files that are checked against the index begin with.
pub(super) const UPLOADS: &str = "upload";

/// A file in any supported format, a ZIP archive of them, or JSON Lines.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub(super) struct FileBytes(Bytes);

/// What a file is for, by the name of its form field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Document,
    Source,
    Template,
}

/// The files of a form, or else the whole body as one document. A name only ever becomes an id,
/// never a path.
pub(super) struct Upload {
    files: Vec<(Field, Option<String>, FileBytes)>,
}

impl FromRequest<Shared> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Shared) -> Result<Self, Problem> {
        let refuse = |status, cause: String| match status {
            StatusCode::PAYLOAD_TOO_LARGE => Problem::too_large(&app.server.limits),
            _ => Problem::bad_request(cause),
        };
        let kind = request.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let kind = kind.unwrap_or_default().to_ascii_lowercase();
        if !kind.starts_with("multipart/form-data") {
            let body = Bytes::from_request(request, app).await;
            let body = body.map_err(|error| refuse(error.status(), error.body_text()))?;
            let is_records = kind.contains("ndjson") || kind.contains("jsonl");
            let name = is_records.then(|| "upload.jsonl".to_owned());
            return Ok(Self { files: vec![(Field::Document, name, FileBytes(body))] });
        }

        let form = Multipart::from_request(request, app).await;
        let mut form = form.map_err(|error| refuse(error.status(), error.body_text()))?;
        let (mut files, mut names) = (Vec::new(), HashSet::new());
        while let Some(part) =
            form.next_field().await.map_err(|e| refuse(e.status(), e.body_text()))?
        {
            let field = match part.name() {
                Some("document") => Field::Document,
                Some("source") => Field::Source,
                Some("template") => Field::Template,
                _ => {
                    return Err(Problem::bad_request(
                        "a form's fields are document, source and template",
                    ));
                }
            };
            // Two students can both hand in "essay.docx".
            let mut name = part.file_name().filter(|n| !n.is_empty()).unwrap_or("-").to_owned();
            if !names.insert(name.clone()) {
                name = format!("{}/{name}", files.len() + 1);
            }
            let bytes = part.bytes().await.map_err(|e| refuse(e.status(), e.body_text()))?;
            files.push((field, Some(name).filter(|name| name != "-"), FileBytes(bytes)));
            if files.len() > MOST_FILES {
                let cause = format!("the form is over the limit of {MOST_FILES} files; send a ZIP");
                return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, cause));
            }
        }
        Ok(Self { files })
    }
}

impl Upload {
    /// Gives `id` to the one document.
    pub(super) fn name_document(&mut self, id: Option<&str>) -> Result<(), Problem> {
        let Some(id) = id else { return Ok(()) };
        let mut documents = self.files.iter_mut().filter(|file| file.0 == Field::Document);
        match (documents.next(), documents.next()) {
            (Some((_, name, _)), None) if !id.is_empty() => *name = Some(id.to_owned()),
            _ => return Err(Problem::bad_request("an id cannot be empty, and names one document")),
        }
        Ok(())
    }

    /// Puts the documents' file names under [`UPLOADS`]. A bare name is no identity: a second
    /// student's copy of a stored "essay.docx" must match it, not be skipped as the same document.
    pub(super) fn set_apart(&mut self) {
        let documents = self.files.iter_mut().filter(|file| file.0 == Field::Document);
        for name in documents.filter_map(|file| file.1.as_mut()) {
            *name = format!("{UPLOADS}/{name}");
        }
    }

    /// Takes out the documents in the files of one field. `unnamed` makes an id where none came.
    pub(super) fn take(
        &mut self,
        field: Field,
        unnamed: fn(&[u8]) -> String,
        options: &read::Options,
    ) -> Inputs {
        let files: Vec<_> = self.files.extract_if(.., |file| file.0 == field).collect();
        let options = options.clone();
        Box::new(files.into_iter().flat_map(move |(_, name, FileBytes(bytes))| {
            read::inputs_in(name.unwrap_or_else(|| unnamed(&bytes)), bytes.into(), &options)
        }))
    }

    /// Fails if a file was not taken, so that none is ignored in silence.
    pub(super) fn ensure_all_taken(&self) -> Result<(), Problem> {
        match self.files.is_empty() {
            true => Ok(()),
            false => Err(Problem::bad_request("the form has a field that this call does not take")),
        }
    }
}

/// The parameters in an address. Unlike axum's own extractor, it takes one several times.
pub(super) struct Parameters<T>(pub(super) T);

impl<T: DeserializeOwned> FromRequestParts<Shared> for Parameters<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Shared) -> Result<Self, Problem> {
        let parameters = serde_html_form::from_str(parts.uri.query().unwrap_or_default());
        parameters
            .map(Self)
            .map_err(|cause| Problem::bad_request(format!("in the address: {cause}")))
    }
}
