//! One page that needs no other file. It reads in full without its script, which adds the
//! switches and the evidence panel.

mod body;
mod document;

use std::io::{self, Write};

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

pub(super) use document::entry;

use super::summary::{Row, Summary};
use super::{GENERATOR, Report, wording};
use crate::text::printable;

/// The colours and type that the server's page shares.
pub(crate) const THEME: &str = include_str!("theme.css");
const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

/// Rows of a summary table; a browser is slow with more, and the CSV report has them all.
const MOST_ROWS: usize = 5_000;

/// The source expression by which a content security policy allows `script` and no other.
pub(crate) fn script_permit(script: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script)))
}

/// The [`script_permit`] of the report's own script.
pub(crate) fn permit() -> String {
    script_permit(SCRIPT)
}

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    report: &'a Report<'a>,
    summary: &'a Summary,
    title: String,
    is_batch: bool,
    tables: Vec<Table<'a>>,
    documents: Vec<(usize, &'a str)>,
}

struct Table<'a> {
    title: &'static str,
    is_of_pairs: bool,
    rows: Vec<(usize, &'a Row)>,
    rows_left_out: usize,
}

/// Writes the page around `bodies`, of which there is one for each row of the summary.
pub(super) fn page(
    out: &mut impl Write,
    report: &Report,
    summary: &Summary,
    bodies: &[Vec<u8>],
) -> io::Result<()> {
    let is_batch = summary.is_batch() || report.cohort.is_some();
    let title = match (&report.cohort, &summary.rows[..]) {
        (Some(cohort), _) => {
            format!("Cohort of {}", wording::count(cohort.submissions, "submission"))
        }
        (None, [only]) if !is_batch => printable(&only.document).into_owned(),
        (None, rows) => wording::count(rows.len(), "check"),
    };
    let table = |title, is_of_pairs| {
        let mut rows = summary.ranked(is_of_pairs);
        let rows_left_out = rows.len().saturating_sub(MOST_ROWS);
        rows.truncate(MOST_ROWS);
        (!rows.is_empty()).then_some(Table { title, is_of_pairs, rows, rows_left_out })
    };
    let singles = if report.cohort.is_some() { "Against the index" } else { "Documents" };
    let tables = [table("Pairs", true), table(singles, false)].into_iter().flatten().collect();
    let texts = bodies.iter().map(|body| str::from_utf8(body).unwrap_or_default());
    let documents = texts.enumerate().filter(|(_, text)| !text.is_empty()).collect();
    Page { report, summary, title, is_batch, tables, documents }.write_into(out)
}
