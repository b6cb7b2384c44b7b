//! Who may do what.

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use sha2::{Digest, Sha256};

use super::{Problem, Shared};

/// The bearer tokens that a server accepts. Only their hashes are kept and compared, so the time
/// that a comparison takes tells nothing about them.
pub struct Tokens(Vec<([u8; 32], Role)>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Full,
    QueryOnly,
}

impl Tokens {
    /// `full` may do everything. `query_only` may check documents, but not change the index or
    /// fetch a source, and sees restricted sources only redacted.
    pub fn new(full: &str, query_only: Option<&str>) -> Self {
        // If the two are the same by mistake, the weaker one is found first.
        let tokens = query_only.map(|token| (token, Role::QueryOnly)).into_iter();
        let tokens = tokens.chain([(full, Role::Full)]).filter(|(token, _)| !token.is_empty());
        Self(tokens.map(|(token, role)| (Sha256::digest(token).into(), role)).collect())
    }

    fn role(&self, authorization: &str) -> Option<Role> {
        let (scheme, token) = authorization.split_once(' ')?;
        let hash: [u8; 32] = Sha256::digest(token.trim()).into();
        let known = self.0.iter().find(|(known, _)| *known == hash)?;
        scheme.eq_ignore_ascii_case("bearer").then_some(known.1)
    }
}

pub(super) async fn authenticate(
    State(app): State<Shared>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let authorization = request.headers().get(header::AUTHORIZATION);
    let role = authorization.and_then(|value| app.server.tokens.role(value.to_str().ok()?));
    let cause = "the token is missing or wrong; send `Authorization: Bearer TOKEN`";
    request.extensions_mut().insert(role.ok_or(Problem::new(StatusCode::UNAUTHORIZED, cause))?);
    Ok(next.run(request).await)
}

/// Proof that the caller has the full token.
pub(super) struct FullAccess;

impl FromRequestParts<Shared> for FullAccess {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Shared) -> Result<Self, Problem> {
        match parts.extensions.get() {
            Some(Role::Full) => Ok(Self),
            _ => Err(Problem::new(
                StatusCode::FORBIDDEN,
                "this token may check documents, but not change the index or fetch a source",
            )),
        }
    }
}
