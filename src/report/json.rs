//! The JSON form of findings, which the command line and the HTTP API share.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use utoipa::ToSchema;

use crate::detect::Kind;
use crate::review::{Exclusion, Findings, Label, Match, Scope, Source, Ugc};

/// What a check found in one document. Offsets count Unicode code points.
#[derive(Serialize, ToSchema)]
pub struct Checked<'a> {
    /// The program and its version.
    generator: &'a str,
    /// The document's id.
    document: &'a str,
    /// The one source that it was compared with, if there was only one.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    /// The share of its words inside passages that count, from 0 to 1.
    similarity: f64,
    /// In a cohort, the same share of the other submission.
    #[serde(skip_serializing_if = "Option::is_none")]
    source_similarity: Option<f64>,
    /// For each label that applies, the similarity without what carries it.
    #[schema(value_type = BTreeMap<String, f64>)]
    similarity_without: BTreeMap<Label, f64>,
    /// Its words, without those of a template.
    words: u32,
    /// Its words inside passages that count.
    matched_words: u32,
    /// How many words each exclusion took out of the count.
    #[schema(value_type = BTreeMap<String, u32>)]
    excluded_words: &'a BTreeMap<Exclusion, u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ugc: Option<&'a Ugc>,
    /// The SHA-256 of its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    sha256: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<SearchedIndex<'a>>,
    /// The pages that could not be read, and so were not checked.
    unread_pages: &'a [u32],
    /// Always false.
    web_searched: bool,
    /// Whatever makes the result less than complete, and disguises that were undone.
    warnings: &'a [String],
    /// Largest share first.
    sources: Vec<MatchedSource<'a>>,
    /// Every passage with every source that holds it, in order of position.
    passages: Vec<Passage<'a>>,
}

/// The index that was searched.
#[derive(Serialize, ToSchema)]
struct SearchedIndex<'a> {
    path: &'a str,
    documents: u64,
    generation: &'a str,
}

/// A source with which passages are shared.
#[derive(Serialize, ToSchema)]
struct MatchedSource<'a> {
    source: &'a str,
    revision: Option<u32>,
    /// The share of the document that counts against this source, whatever others hold it too.
    share: f64,
    words: u32,
    labels: &'a [Label],
    excluded: Option<Exclusion>,
    metadata: &'a BTreeMap<String, String>,
}

/// A passage of the document, and one source that holds it.
#[derive(Serialize, ToSchema)]
struct Passage<'a> {
    source: &'a str,
    revision: Option<u32>,
    offset: u32,
    length: u32,
    source_offset: u32,
    source_length: u32,
    /// How alike the two sides are, from 0 to 1.
    score: f64,
    /// `verbatim`, `paraphrase`, `summary` or `translation`.
    #[schema(value_type = String)]
    kind: Kind,
    /// Why none of it counts.
    excluded: Option<Exclusion>,
    words: u32,
    /// Fewer than `words` when part of it is excluded.
    counted_words: u32,
    /// Whether no better match covers most of it.
    best: bool,
    labels: Vec<Label>,
    line: u32,
    source_line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_page: Option<u32>,
    /// In a submission of several files, the one in which it begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<InFile<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_file: Option<InFile<'a>>,
}

/// A place in one of a submission's files.
#[derive(Serialize, ToSchema)]
struct InFile<'a> {
    id: &'a str,
    offset: u32,
}

impl<'a> From<&'a Findings> for Checked<'a> {
    fn from(findings: &'a Findings) -> Self {
        let (source, source_similarity, index) = match &findings.scope {
            Scope::Source(id) => (Some(id.as_str()), None, None),
            Scope::Peer { id, similarity } => (Some(id.as_str()), Some(*similarity), None),
            Scope::Index { path, documents, generation } => {
                (None, None, Some(SearchedIndex { path, documents: *documents, generation }))
            }
        };
        let matched = |source: &'a Source| MatchedSource {
            source: &source.id,
            revision: source.revision,
            share: findings.share(source.words),
            words: source.words,
            labels: &source.labels,
            excluded: source.excluded,
            metadata: &source.metadata,
        };
        Self {
            generator: super::GENERATOR,
            document: &findings.document.id,
            source,
            similarity: findings.similarity(),
            source_similarity,
            similarity_without: findings.similarity_without.clone(),
            words: findings.words,
            matched_words: findings.matched_words,
            excluded_words: &findings.excluded_words,
            ugc: findings.ugc.as_ref(),
            sha256: findings.document.sha256.as_deref(),
            index,
            unread_pages: &findings.document.reading.unread_pages,
            web_searched: false,
            warnings: &findings.warnings,
            sources: findings.sources.iter().map(matched).collect(),
            passages: findings.matches.iter().map(|m| Passage::of(m, findings.source(m))).collect(),
        }
    }
}

impl<'a> Passage<'a> {
    fn of(found: &'a Match, source: &'a Source) -> Self {
        let (here, there) = (&found.place, &found.source_place);
        let in_file = |(id, offset): &'a (String, u32)| InFile { id, offset: *offset };
        Self {
            source: &source.id,
            revision: source.revision,
            offset: here.chars.start,
            length: here.chars.len(),
            source_offset: there.chars.start,
            source_length: there.chars.len(),
            score: (f64::from(found.score) * 1000.0).round() / 1000.0,
            kind: found.kind,
            excluded: found.excluded,
            words: found.here.len(),
            counted_words: found.counted_words(),
            best: found.is_best,
            labels: found.labels(source).collect(),
            line: *here.lines.start(),
            source_line: *there.lines.start(),
            page: here.pages.as_ref().map(|pages| *pages.start()),
            source_page: there.pages.as_ref().map(|pages| *pages.start()),
            file: here.file.as_ref().map(in_file),
            source_file: there.file.as_ref().map(in_file),
        }
    }
}

pub(super) fn entry(out: &mut Vec<u8>, findings: &Findings) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &Checked::from(findings))?;
    writeln!(out)
}

/// The name that a variant has in JSON, which the other formats for programs use too.
pub(super) fn name(variant: impl Serialize) -> String {
    let value = serde_json::to_value(variant).unwrap_or_default();
    value.as_str().unwrap_or_default().to_owned()
}
