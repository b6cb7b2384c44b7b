//! Errors as JSON with a cause.

use std::io;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::Limits;
use crate::review::PolicyError;
use crate::{index, read};

/// Why a request failed.
#[derive(Debug, Serialize, ToSchema)]
pub(super) struct Problem {
    #[serde(skip)]
    status: StatusCode,
    /// The cause, in one line.
    error: String,
}

/// A file that gave no text, among others that did.
#[derive(Serialize, ToSchema)]
pub(super) struct Unread {
    document: String,
    /// The cause, in one line.
    error: String,
}

impl Problem {
    pub(super) fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, error: cause.to_string() }
    }

    pub(super) fn bad_request(cause: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub(super) fn unprocessable(cause: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    pub(super) fn unavailable(cause: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, cause)
    }

    pub(super) fn fault(cause: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    pub(super) fn too_large(limits: &Limits) -> Self {
        let cause = format!("the body is over the limit of {} MB", limits.body_bytes as f64 / 1e6);
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    }

    pub(super) fn too_slow(limits: &Limits) -> Self {
        let seconds = limits.time.as_secs();
        Self::unavailable(format!("the request took over the limit of {seconds} seconds"))
    }

    /// For an upload that held too few readable documents: each failure, or else `otherwise`.
    pub(super) fn unreadable(failures: &[read::Failure], otherwise: &str) -> Self {
        let causes: Vec<_> = failures.iter().take(20).map(ToString::to_string).collect();
        match failures {
            [] => Self::unprocessable(otherwise),
            _ => Self::unprocessable(causes.join("; ")),
        }
    }
}

impl From<index::Error> for Problem {
    fn from(error: index::Error) -> Self {
        match error {
            index::Error::Empty(_) => Self::new(
                StatusCode::CONFLICT,
                "the index is empty, so nothing was checked; add sources first",
            ),
            index::Error::Busy(_) | index::Error::Missing(_) => Self::unavailable(error),
            index::Error::Refused(_) => Self::unprocessable(error),
            _ => Self::fault(error),
        }
    }
}

impl From<read::Failure> for Problem {
    fn from(failure: read::Failure) -> Self {
        Self::unprocessable(failure)
    }
}

impl From<PolicyError> for Problem {
    fn from(error: PolicyError) -> Self {
        Self::bad_request(error)
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::fault(error)
    }
}

impl From<&read::Failure> for Unread {
    fn from(failure: &read::Failure) -> Self {
        Self { document: failure.id.clone(), error: failure.error.to_string() }
    }
}

/// The cause of a 500, which the log takes from the response. It is about the index or the
/// system, never about an upload.
#[derive(Clone)]
pub(super) struct Fault(pub(super) String);

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "2")),
            _ => None,
        };
        response.headers_mut().extend(advice.map(|(name, v)| (name, HeaderValue::from_static(v))));
        if self.status == StatusCode::INTERNAL_SERVER_ERROR {
            response.extensions_mut().insert(Fault(self.error));
        }
        response
    }
}
