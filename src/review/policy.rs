//! What counts, and how a source relates to a document.

use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::submission::field;
use super::{Exclusion, Label, Metadata, Period, Source, Submission, Template};
use crate::index::Entry;
use crate::text::Text;

/// A part of a policy that makes no sense as written.
#[derive(Debug, thiserror::Error)]
pub enum PolicyError {
    /// Not a date.
    #[error("`{0}` is not a date; write 2024, 2024-06 or 2024-06-30")]
    Date(String),
    /// Not a pattern.
    #[error("an empty pattern names no source")]
    EmptyPattern,
}

/// Which quotations are left out of the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotations {
    /// Every one of ordinary length.
    All,
    /// Those with a citation or a speaker beside them.
    Attributed,
    /// None.
    None,
}

/// What is left out of the percentage. By default: ordinary quotations and reference lists.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Which quotations are left out.
    pub quotations: Quotations,
    /// Whether reference lists are left out.
    pub exclude_references: bool,
    /// Whether India's UGC regulations of 2018 apply: see [`Policy::ugc`].
    pub ugc: bool,
    /// Text that was handed out. It counts neither as a match nor as words of the document.
    pub template: Template,
    /// Sources that do not count.
    pub excluded_sources: Vec<SourceFilter>,
    /// Only sources from before this day count: by their `date`, or else by when they were ingested.
    pub before: Option<Date>,
    /// Whether [restricted](is_restricted) sources are redacted. They then always count and carry
    /// no labels, since a pattern or a date that picked one would tell what it is.
    pub hide_restricted: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            quotations: Quotations::All,
            exclude_references: true,
            ugc: false,
            template: Template::default(),
            excluded_sources: Vec::new(),
            before: None,
            hide_restricted: false,
        }
    }
}

impl Policy {
    /// Leaves out attributed quotations, references, contents, preface, acknowledgements and
    /// matches of up to 14 words, and assigns a level.
    pub fn ugc() -> Self {
        Self { quotations: Quotations::Attributed, ugc: true, ..Self::default() }
    }

    /// What it leaves out, in one line for the record. Patterns can name sources, so a redacted
    /// report only counts them.
    pub fn describe(&self, is_redacted: bool) -> String {
        let quotations = match self.quotations {
            Quotations::All => Some("quotations"),
            Quotations::Attributed => Some("attributed quotations"),
            Quotations::None => None,
        };
        let fixed = [
            quotations,
            self.exclude_references.then_some("reference lists"),
            self.ugc.then_some("contents, preface, acknowledgements, matches of up to 14 words"),
        ];
        let mut parts: Vec<String> = fixed.into_iter().flatten().map(str::to_owned).collect();
        if self.template.words() > 0 {
            parts.push(format!("a template of {} words", self.template.words()));
        }
        parts.extend(self.excluded_sources.iter().map(|filter| match is_redacted {
            true => "sources by a withheld pattern".to_owned(),
            false => format!("sources matching “{}”", filter.written),
        }));
        parts.extend(self.before.map(|day| format!("sources from {day} on")));
        if parts.is_empty() { "nothing".into() } else { parts.join(", ") }
    }

    pub(super) fn exclusion_of(&self, source: &Source) -> Option<Exclusion> {
        if self.excluded_sources.iter().any(|filter| filter.matches(source)) {
            return Some(Exclusion::Source);
        }
        let before = self.before?;
        let period = Period::of(&source.metadata).or_else(|| ingest_day(source))?;
        (period.first >= before).then_some(Exclusion::Date)
    }
}

/// Whether some revision of a stored document has a `restricted` field that does not say no.
pub fn is_restricted(entry: &Entry) -> bool {
    let says_no =
        |value: &str| ["false", "no", "0"].iter().any(|no| value.eq_ignore_ascii_case(no));
    let mut values =
        entry.revisions.iter().filter_map(|revision| field(&revision.metadata, &["restricted"]));
    values.any(|value| !says_no(value))
}

fn ingest_day(source: &Source) -> Option<Period> {
    Some(TimeZone::UTC.to_datetime(source.ingested?).date().into())
}

/// Picks sources by id, file name, folder or glob, or by metadata as `KEY=VALUE`.
#[derive(Clone, Debug)]
pub struct SourceFilter {
    written: String,
    /// Absent when it is not a valid glob, and so can only be meant literally.
    glob: Option<GlobMatcher>,
    field: Option<(String, String, Option<GlobMatcher>)>,
}

impl FromStr for SourceFilter {
    type Err = PolicyError;

    fn from_str(written: &str) -> Result<Self, PolicyError> {
        let glob = |pattern: &str, any_case| {
            let glob = pattern.contains(['*', '?', '[', '{']).then_some(pattern)?;
            Some(GlobBuilder::new(glob).case_insensitive(any_case).build().ok()?.compile_matcher())
        };
        let written = written.trim_end_matches('/');
        if written.is_empty() {
            return Err(PolicyError::EmptyPattern);
        }
        let field = written
            .split_once('=')
            .map(|(key, value)| (key.to_owned(), value.to_lowercase(), glob(value, true)));
        Ok(Self { written: written.to_owned(), glob: glob(written, false), field })
    }
}

impl SourceFilter {
    /// Whether it picks `source`.
    pub fn matches(&self, source: &Source) -> bool {
        self.matches_id(&source.id) || self.matches_metadata(&source.metadata)
    }

    /// Any run of whole path components will do, since ids are longer than people care to type.
    fn matches_id(&self, id: &str) -> bool {
        let after_separators = id.match_indices(['/', '\\']).map(|(at, _)| &id[at + 1..]);
        // "a*" means a file's name, and must not pick everything under /home/asha.
        let spans_folders = self.written.contains('/') || self.written.starts_with('*');
        [id].into_iter().chain(after_separators).any(|tail| {
            let rest = tail.strip_prefix(&self.written);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\', '!']))
                || self.glob.as_ref().is_some_and(|glob| {
                    (spans_folders || !tail.contains(['/', '\\'])) && glob.is_match(tail)
                })
        })
    }

    fn matches_metadata(&self, metadata: &Metadata) -> bool {
        let Some((key, wanted, glob)) = &self.field else { return false };
        field(metadata, &[key]).is_some_and(|value| {
            value.to_lowercase() == *wanted || glob.as_ref().is_some_and(|g| g.is_match(value))
        })
    }
}

/// The labels that ids and metadata give `source`.
pub(super) fn relations(document: &Submission, source: &Source) -> Vec<Label> {
    let mut labels = Vec::new();
    if source.revision.is_some() && source.id == document.id {
        labels.push(Label::EarlierRevision);
    }
    let ours = authors(&document.metadata);
    if !ours.is_empty() && authors(&source.metadata).iter().any(|author| ours.contains(author)) {
        labels.push(Label::SameAuthor);
    }
    if let Some(written) = Period::of(&document.metadata)
        && Period::of(&source.metadata).is_some_and(|theirs| theirs.first > written.last)
    {
        labels.push(Label::LaterSource);
    }
    labels
}

/// Each author as a set of words, so that "Joshi, Asha" is "Asha Joshi".
fn authors(metadata: &Metadata) -> Vec<Vec<crate::text::Form>> {
    let Some(names) = field(metadata, &["author", "authors"]) else { return Vec::new() };
    let words = |name: &str| {
        let mut words: Vec<_> = Text::new(name).tokens().iter().map(|t| t.word.form).collect();
        words.sort_unstable();
        Some(words).filter(|words| !words.is_empty())
    };
    names.split([';', '&']).flat_map(|names| names.split(" and ")).filter_map(words).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn metadata(fields: &[(&str, &str)]) -> Metadata {
        fields.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
    }

    #[test]
    fn filters_pick_by_name_folder_glob_and_metadata() {
        let source = Source {
            id: "/library/preprints/tides [v2].txt".into(),
            metadata: metadata(&[("Author", "Asha Joshi")]),
            ..Source::default()
        };
        let picks = |written: &str| written.parse::<SourceFilter>().unwrap().matches(&source);
        for written in
            ["tides [v2].txt", "/library", "preprints/", "preprints/*.txt", "author=asha *"]
        {
            assert!(picks(written), "{written}");
        }
        for written in ["tides", "prints", "lib*", "*.pdf", "author=Asha", "title=Asha Joshi", "["]
        {
            assert!(!picks(written), "{written}");
        }
    }

    #[test]
    fn a_source_is_later_only_when_the_dates_prove_it() {
        let mut document = Submission::new("a", "");
        document.metadata = metadata(&[("author", "Joshi, Asha"), ("date", "2020")]);
        let labels = |fields| {
            relations(&document, &Source { metadata: metadata(fields), ..Source::default() })
        };
        assert_eq!(labels(&[("author", "B. Rao; Asha Joshi")]), [Label::SameAuthor]);
        assert_eq!(labels(&[("author", "Ravi Joshi"), ("date", "2020-12-01")]), []);
        assert_eq!(labels(&[("date", "2021-01")]), [Label::LaterSource]);
    }
}
