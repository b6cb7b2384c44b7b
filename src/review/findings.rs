//! The result of checking one document.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::coverage::gaps;
use super::submission::field;
use super::{Layout, Metadata, Place, Submission, Ugc};
use crate::detect::Kind;
use crate::index::Region;
use crate::text::TokenSpan;

/// Why matching words do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Exclusion {
    /// They stand between quotation marks.
    Quotation,
    /// They are entries of a reference list.
    References,
    /// They are entries of a table of contents.
    Contents,
    /// They are in the preface.
    Preface,
    /// They are in the acknowledgements.
    Acknowledgements,
    /// They were handed out, as a question sheet is.
    Template,
    /// The passage is shorter than the policy counts.
    Short,
    /// The source was excluded by id or metadata.
    Source,
    /// The source is not from before the given date.
    Date,
}

/// A reason to read a match with care. It still counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    /// The source has the document's id: its author's draft, or another's work at a reused path.
    EarlierRevision,
    /// The source is the same text under another name.
    IdenticalFile,
    /// The source has an author in common with the document.
    SameAuthor,
    /// The source is dated after the document, so it may be the copy.
    LaterSource,
    /// Very many documents hold these words, as they do a declaration.
    Common,
}

/// Words that do not count, and why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    /// The words.
    pub span: TokenSpan,
    /// Why they do not count.
    pub reason: Exclusion,
}

/// What a document was checked against.
#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    /// An index.
    Index {
        /// Its folder.
        path: String,
        /// How many documents it held.
        documents: u64,
        /// Names the state that it was in.
        generation: String,
    },
    /// One source, by its id.
    Source(String),
    /// Another member of a cohort. Neither is taken to be the copy.
    Peer {
        /// The other's id.
        id: String,
        /// The share of the other's words that count.
        similarity: f64,
    },
}

/// A document, or a revision of one, with which passages are shared.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Its id.
    pub id: String,
    /// Its revision, if it is in an index.
    pub revision: Option<u32>,
    /// When it entered the index.
    pub ingested: Option<Timestamp>,
    /// What is known about it.
    pub metadata: Metadata,
    /// Its pages and files.
    pub layout: Layout,
    /// How it relates to the document.
    pub labels: Vec<Label>,
    /// Why none of its passages count.
    pub excluded: Option<Exclusion>,
    /// How many of the document's words count against it, whatever other sources hold them too.
    pub words: u32,
    /// Whether its name and text have been withheld.
    pub is_redacted: bool,
}

impl Source {
    /// Its title, author and date, as far as they are known.
    pub fn citation(&self) -> Option<String> {
        let fields = [&["title"][..], &["author", "authors"], &["date", "year"]];
        let known: Vec<_> =
            fields.iter().filter_map(|names| field(&self.metadata, names)).collect();
        (!known.is_empty()).then(|| known.join(", "))
    }
}

/// A passage of the document, and one source that holds it.
#[derive(Clone, Debug)]
pub struct Match {
    /// The source's position in [`Findings::sources`].
    pub source: usize,
    /// Its tokens in the document.
    pub here: TokenSpan,
    /// Where it stands in the document.
    pub place: Place,
    /// Its tokens in the source, and the region that they count in. Absent when redacted.
    pub there: Option<(Arc<Region>, TokenSpan)>,
    /// Where it stands in the source.
    pub source_place: Place,
    /// How alike the two sides are, from 0 to 1.
    pub score: f32,
    /// How it differs from the source.
    pub kind: Kind,
    /// Why none of it counts.
    pub excluded: Option<Exclusion>,
    /// The parts of it that do not count because of where they stand, in order.
    pub excused: Vec<Zone>,
    /// Whether very many documents hold it.
    pub is_common: bool,
    /// Whether no better match covers most of its words.
    pub is_best: bool,
}

impl Match {
    /// The parts of it that count.
    pub fn counted(&self) -> impl Iterator<Item = TokenSpan> + '_ {
        self.unexcused().filter(|_| self.excluded.is_none())
    }

    /// How many of its words count.
    pub fn counted_words(&self) -> u32 {
        self.counted().map(TokenSpan::len).sum()
    }

    /// The labels of its source, and its own.
    pub fn labels(&self, source: &Source) -> impl Iterator<Item = Label> {
        source.labels.iter().copied().chain(self.is_common.then_some(Label::Common))
    }

    /// The source's side as it is written, unless it has been redacted.
    pub fn source_excerpt(&self) -> Option<&str> {
        let (Region { text, .. }, span) = self.there.as_ref().map(|(r, span)| (&**r, *span))?;
        Some(&text.as_str()[text.extent(span).range()])
    }

    pub(super) fn unexcused(&self) -> impl Iterator<Item = TokenSpan> + '_ {
        gaps(self.here, self.excused.iter().map(|zone| zone.span))
    }
}

/// What a check found in one document. Similarity is evidence, not a verdict.
#[derive(Clone, Debug)]
pub struct Findings {
    /// The document.
    pub document: Arc<Submission>,
    /// What it was checked against.
    pub scope: Scope,
    /// Its words, without those of a template.
    pub words: u32,
    /// Its words inside passages that count, each word once.
    pub matched_words: u32,
    /// The sources, largest share first.
    pub sources: Vec<Source>,
    /// Every passage with every source that holds it, in order of position, the best first.
    pub matches: Vec<Match>,
    /// How many words each exclusion took out of the count.
    pub excluded_words: BTreeMap<Exclusion, u32>,
    /// For each label that applies: the similarity without the matches that carry it.
    pub similarity_without: BTreeMap<Label, f64>,
    /// The assessment under India's UGC rules, if the policy asks for it.
    pub ugc: Option<Ugc>,
    /// Whatever makes the result less than complete, a sentence each. None names a source.
    pub warnings: Vec<String>,
}

impl Findings {
    /// The share of the document's words inside passages that count, from 0 to 1.
    pub fn similarity(&self) -> f64 {
        self.share(self.matched_words)
    }

    /// `words` as a share of the document.
    pub fn share(&self, words: u32) -> f64 {
        f64::from(words) / f64::from(self.words.max(1))
    }

    /// The source of one of the matches.
    pub fn source(&self, found: &Match) -> &Source {
        &self.sources[found.source]
    }

    /// Each best match in order, with the other matches that mostly lie on it, by source. All are
    /// positions in [`Findings::matches`].
    pub fn passages(&self) -> Vec<(usize, Vec<usize>)> {
        let (best, mut others): (Vec<_>, Vec<_>) =
            (0..self.matches.len()).partition(|&number| self.matches[number].is_best);
        others.sort_by_key(|&number| self.matches[number].source);
        let span = |number: usize| self.matches[number].here;
        let longest = best.iter().map(|&number| span(number).len()).max().unwrap_or(0);
        let mut passages: Vec<_> = best.into_iter().map(|number| (number, Vec::new())).collect();
        for other in others {
            let before = |limit| passages.partition_point(|&(best, _)| span(best).start < limit);
            let near = before(span(other).start.saturating_sub(longest))..before(span(other).end);
            let overlap = |(best, _): &&mut (usize, _)| span(*best).overlap(span(other));
            if let Some((_, others)) = passages[near].iter_mut().max_by_key(overlap) {
                others.push(other);
            }
        }
        passages
    }

    /// The document's side of one of the matches, as it is written.
    pub fn excerpt(&self, found: &Match) -> &str {
        let text = self.document.text();
        &text.as_str()[text.extent(found.here).range()]
    }

    /// Drops the names, metadata and text of the sources that `is_secret` picks, so that no report
    /// can show them.
    pub fn redact(&mut self, is_secret: impl Fn(&Source) -> bool) {
        for (number, source) in (1..).zip(&mut self.sources).filter(|(_, s)| is_secret(s)) {
            *source = Source {
                id: format!("source {number}"),
                labels: std::mem::take(&mut source.labels),
                excluded: source.excluded,
                words: source.words,
                is_redacted: true,
                ..Source::default()
            };
        }
        for found in self.matches.iter_mut().filter(|found| self.sources[found.source].is_redacted)
        {
            (found.there, found.source_place.file) = (None, None);
        }
        if let Scope::Source(id) | Scope::Peer { id, .. } = &mut self.scope {
            let unmatched = Source { id: id.clone(), ..Source::default() };
            if self.sources.first().map_or_else(|| is_secret(&unmatched), |only| only.is_redacted) {
                "source 1".clone_into(id);
            }
        }
    }
}
