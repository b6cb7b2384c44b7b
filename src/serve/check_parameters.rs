//! How a request sets up a check. The names are those of the command line's flags.

use axum::http::{HeaderMap, header};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::Problem;
use crate::detect::Settings;
use crate::engine::check::Checker;
use crate::report::Format;
use crate::review::{Period, Policy, Quotations, Submission};

/// Each pattern is compiled, and tried on each source.
const MOST_PATTERNS: usize = 100;

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct CheckParameters {
    /// The document's id; its extension hints at the format. An index entry with this id and the
    /// same text is not a source.
    #[param(min_length = 1)]
    pub(super) id: Option<String>,
    /// JSON unless this, or the Accept header, asks for HTML.
    #[param(inline)]
    format: Option<FormatName>,
    /// Drop passages of fewer words.
    min_words: Option<u32>,
    /// Leave out sources by id, glob or `KEY=VALUE`.
    exclude_source: Vec<String>,
    /// Count only sources from before this date.
    #[param(format = Date)]
    before: Option<String>,
    /// Count quotations.
    include_quotations: bool,
    /// Count reference lists.
    include_references: bool,
    /// Apply a set of rules.
    #[param(inline)]
    preset: Option<Preset>,
    /// The document's author, so that the author's own sources are marked.
    author: Option<String>,
    /// The document's date, so that later sources are marked.
    #[param(format = Date)]
    date: Option<String>,
    /// Leave the names and text of all sources out.
    pub(super) redact_sources: bool,
    /// In a cohort, check each document against the index too.
    pub(super) against_index: bool,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum FormatName {
    Json,
    Html,
    Text,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Preset {
    Ugc,
}

impl CheckParameters {
    pub(super) fn format(&self, headers: &HeaderMap) -> Format {
        let accepted = headers.get(header::ACCEPT).map(|kinds| kinds.as_bytes());
        match self.format {
            Some(FormatName::Html) => Format::Html,
            Some(FormatName::Text) => Format::Text,
            None if accepted == Some(b"text/html") => Format::Html,
            Some(FormatName::Json) | None => Format::Json,
        }
    }

    pub(super) fn checker(&self, settings: &Settings) -> Result<Checker, Problem> {
        if self.exclude_source.len() > MOST_PATTERNS {
            return Err(Problem::bad_request(format!("give at most {MOST_PATTERNS} patterns")));
        }
        self.date.as_deref().map(str::parse::<Period>).transpose()?;
        let before = self.before.as_deref().map(str::parse::<Period>).transpose()?;
        let preset = self.preset.map_or_else(Policy::default, |Preset::Ugc| Policy::ugc());
        let policy = Policy {
            quotations: if self.include_quotations { Quotations::None } else { preset.quotations },
            exclude_references: !self.include_references,
            excluded_sources: self
                .exclude_source
                .iter()
                .map(|s| s.parse())
                .collect::<Result<_, _>>()?,
            before: before.map(|period| period.first),
            ..preset
        };
        let min_words = self.min_words.unwrap_or(settings.min_words);
        Ok(Checker { settings: Settings { min_words, ..settings.clone() }, policy })
    }

    pub(super) fn described(&self, document: Submission) -> Submission {
        document.written(self.author.as_deref(), self.date.as_deref())
    }
}
