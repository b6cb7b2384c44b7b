//! The web page, which is one file.

use std::sync::LazyLock;

use axum::http::header;
use axum::response::{Html, IntoResponse};

use crate::report::html::{self, THEME, script_permit};

const SCRIPT: &str = include_str!("page.js");

static PAGE: LazyLock<String> = LazyLock::new(|| {
    include_str!("index.html")
        .replacen("/* style */", &[THEME, include_str!("page.css")].concat(), 1)
        .replacen("/* script */", SCRIPT, 1)
});

pub(super) async fn page() -> impl IntoResponse {
    // A report is shown in a frame, which inherits this policy.
    let policy = format!(
        "default-src 'none'; script-src {} {}; style-src 'unsafe-inline'; img-src data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        script_permit(SCRIPT),
        html::permit(),
    );
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(PAGE.as_str()))
}
