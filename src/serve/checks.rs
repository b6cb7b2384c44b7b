//! Query, compare and cohort. None of them stores anything.

use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::access::Role;
use super::admission::Lane;
use super::check_parameters::CheckParameters;
use super::error::Unread;
use super::openapi::{Answers, CompareForm, DocumentsForm};
use super::upload::{Field, FileBytes, Parameters, UPLOADS, Upload};
use super::{App, Problem, Shared};
use crate::engine::check::{Checker, in_order};
use crate::read::{Failure, Input, Inputs};
use crate::report::json::Checked;
use crate::report::{Format, Report};
use crate::review::{Findings, Submission};
use crate::text::Text;

/// One request for a check.
struct Job<'a> {
    app: &'a App,
    parameters: CheckParameters,
    checker: Checker,
    format: Format,
    upload: Upload,
    deadline: Instant,
}

/// Check documents against the index
///
/// One document gives one JSON object. Several, or an archive, give JSON Lines, in which a file
/// that could not be read has only `document` and `error`.
#[utoipa::path(post, path = "/v1/query", params(CheckParameters),
    request_body(content((FileBytes = "application/octet-stream"), (DocumentsForm = "multipart/form-data"))),
    responses(Answers, (status = OK, description = "The findings", content(
        (Checked = "application/json"), ("application/x-ndjson"), ("text/html"), ("text/plain")))))]
pub(super) async fn query(
    app: State<Shared>,
    role: Extension<Role>,
    parameters: Parameters<CheckParameters>,
    headers: HeaderMap,
    upload: Upload,
) -> Result<Response, Problem> {
    run(app, role, parameters, headers, upload, |job| job.query()).await
}

/// Check one document against one source
#[utoipa::path(post, path = "/v1/compare", params(CheckParameters),
    request_body(content = CompareForm, content_type = "multipart/form-data"),
    responses(Answers, (status = OK, description = "The findings", content(
        (Checked = "application/json"), ("text/html"), ("text/plain")))))]
pub(super) async fn compare(
    app: State<Shared>,
    role: Extension<Role>,
    parameters: Parameters<CheckParameters>,
    headers: HeaderMap,
    upload: Upload,
) -> Result<Response, Problem> {
    run(app, role, parameters, headers, upload, |job| job.compare()).await
}

/// Check every document against every other
///
/// JSON Lines: one object for each pair that shares a passage, the most similar first; then one
/// with `document` and `error` for each file that could not be read, and one for each `warning`.
#[utoipa::path(post, path = "/v1/cohort", params(CheckParameters),
    request_body(content((FileBytes = "application/octet-stream"), (DocumentsForm = "multipart/form-data"))),
    responses(Answers, (status = OK, description = "The pairs", content(
        ("application/x-ndjson"), ("text/html"), ("text/plain")))))]
pub(super) async fn cohort(
    app: State<Shared>,
    role: Extension<Role>,
    parameters: Parameters<CheckParameters>,
    headers: HeaderMap,
    upload: Upload,
) -> Result<Response, Problem> {
    run(app, role, parameters, headers, upload, |job| job.cohort()).await
}

async fn run(
    State(app): State<Shared>,
    Extension(role): Extension<Role>,
    Parameters(parameters): Parameters<CheckParameters>,
    headers: HeaderMap,
    mut upload: Upload,
    check: fn(Job) -> Result<Response, Problem>,
) -> Result<Response, Problem> {
    let deadline = Instant::now() + app.server.limits.time;
    let format = parameters.format(&headers);
    upload.name_document(parameters.id.as_deref())?;
    let work = move |app: &App| {
        let mut checker = parameters.checker(&app.server.settings)?;
        checker.policy.hide_restricted = role != Role::Full;
        for template in upload.take(Field::Template, unnamed, &app.server.reading) {
            checker.policy.template.add(&Text::new(template?.read()?.text));
        }
        check(Job { app, parameters, checker, format, upload, deadline })
    };
    app.work(Lane::Read, work).await
}

/// The id that the command line gives to standard input.
fn unnamed(_: &[u8]) -> String {
    "-".into()
}

impl Job<'_> {
    fn query(mut self) -> Result<Response, Problem> {
        let inputs = self.documents(true);
        self.upload.ensure_all_taken()?;
        let snapshot = self.app.server.engine.snapshot()?;
        snapshot.ensure_not_empty()?;
        let report = self.report(Report::new(self.format, snapshot.lexicon()?));
        let check = |input: Result<Input, Failure>| match input.and_then(Submission::read) {
            Ok(document) => {
                let findings =
                    self.checker.query(&snapshot, self.parameters.described(document))?;
                Ok(Ok(report.entry(&self.redacted(findings))?))
            }
            Err(failure) => Ok(Err(failure)),
        };
        let (mut writer, mut checked, mut failures) = (report.writer(Vec::new()), 0, Vec::new());
        in_order(inputs, check, |result: Result<_, Problem>| {
            match result? {
                Ok(entry) => writer.push(entry).map(|()| checked += 1)?,
                Err(failure) => failures.push(failure),
            }
            self.ensure_in_time()
        })?;
        if checked == 0 {
            return Err(Problem::unreadable(&failures, "there is no document to check"));
        }
        failures.iter().for_each(|failure| writer.skip(failure));
        Ok(self.respond(writer.finish()?, checked + failures.len() > 1, &failures, &[]))
    }

    fn compare(mut self) -> Result<Response, Problem> {
        let mut only = |field| {
            let mut inputs = self.take(field);
            match (inputs.next(), inputs.next()) {
                (Some(input), None) => Ok(Submission::read(input?)?),
                _ => Err(Problem::bad_request("send a form with one `document` and one `source`")),
            }
        };
        let (document, source) = (only(Field::Document)?, only(Field::Source)?);
        let snapshot = self.app.server.engine.snapshot()?;
        let lexicon = snapshot.lexicon()?;
        let findings = self.checker.compare(lexicon, self.parameters.described(document), &source);
        let report = self.report(Report::new(self.format, lexicon));
        Ok(self.respond(report.render(&self.redacted(findings))?, false, &[], &[]))
    }

    fn cohort(mut self) -> Result<Response, Problem> {
        if self.parameters.redact_sources {
            return Err(Problem::bad_request(
                "a cohort's report names every member, so it cannot be redacted",
            ));
        }
        let inputs = self.documents(self.parameters.against_index);
        self.upload.ensure_all_taken()?;
        let (mut members, mut failures) = (Vec::new(), Vec::new());
        let read = |input: Result<Input, Failure>| input.and_then(Submission::read);
        in_order(inputs, read, |member| {
            match member {
                Ok(member) => members.push(Arc::new(member)),
                Err(failure) => failures.push(failure),
            }
            self.ensure_in_time()
        })?;
        if members.len() < 2 {
            return Err(Problem::unreadable(&failures, "a cohort needs at least two documents"));
        }

        let snapshot = self.app.server.engine.snapshot()?;
        let lexicon = snapshot.lexicon()?;
        let cohort = match self.parameters.against_index {
            true => self.checker.cohort_with_index(&snapshot, &members)?,
            false => self.checker.cohort(lexicon, &members)?,
        };
        let report =
            self.report(Report { cohort: Some(&cohort), ..Report::new(self.format, lexicon) });
        let mut writer = report.writer(Vec::new());
        failures.iter().for_each(|failure| writer.skip(failure));
        for (findings, in_full) in report.cohort_findings() {
            writer.push(if in_full {
                report.entry(findings)?
            } else {
                report.brief_entry(findings)
            })?;
        }
        Ok(self.respond(writer.finish()?, true, &failures, &cohort.warnings))
    }

    fn documents(&mut self, meets_index: bool) -> Inputs {
        if meets_index && self.parameters.id.is_none() {
            self.upload.set_apart();
        }
        self.take(Field::Document)
    }

    fn take(&mut self, field: Field) -> Inputs {
        self.upload.take(field, unnamed, &self.app.server.reading)
    }

    /// Nobody waits for the answer any longer, so a batch stops.
    fn ensure_in_time(&self) -> Result<(), Problem> {
        match Instant::now() < self.deadline {
            true => Ok(()),
            false => Err(Problem::too_slow(&self.app.server.limits)),
        }
    }

    fn report<'a>(&self, report: Report<'a>) -> Report<'a> {
        let settings = self.checker.describe(self.parameters.redact_sources);
        Report { settings, folder: Some(UPLOADS.into()), ..report }
    }

    fn redacted(&self, mut findings: Findings) -> Findings {
        if self.parameters.redact_sources {
            findings.redact(|_| true);
        }
        findings
    }

    /// The reports for people hold the failures and warnings already; JSON Lines gets them here.
    fn respond(
        &self,
        mut body: Vec<u8>,
        is_batch: bool,
        failures: &[Failure],
        warnings: &[String],
    ) -> Response {
        let kind = match self.format {
            Format::Html => "text/html; charset=utf-8",
            Format::Json if is_batch => {
                let failures = failures.iter().map(|failure| json!(Unread::from(failure)));
                let lines = failures.chain(warnings.iter().map(|w| json!({ "warning": w })));
                body.extend(lines.flat_map(|line| format!("{line}\n").into_bytes()));
                "application/x-ndjson"
            }
            Format::Json => "application/json",
            _ => "text/plain; charset=utf-8",
        };
        ([(header::CONTENT_TYPE, kind)], body).into_response()
    }
}
