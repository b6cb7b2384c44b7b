//! What a report says of a whole batch.

use super::{Report, wording};
use crate::review::{Findings, Label, Scope};

#[derive(Default)]
pub(super) struct Summary {
    /// What was searched, if it was an index.
    pub(super) scope: Option<String>,
    pub(super) rows: Vec<Row>,
    /// The files that were not checked, each with the cause.
    pub(super) unchecked: Vec<(String, String)>,
}

/// One document, or one pair, in a line.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) document: String,
    pub(super) similarity: f64,
    /// The similarity as it is shown.
    pub(super) figure: String,
    /// The main source, or the other member of a pair.
    pub(super) other: Option<String>,
    /// In a cohort, the other member's similarity.
    pub(super) peer_similarity: Option<f64>,
    pub(super) words: u32,
    pub(super) notes: Vec<String>,
    /// What was searched, if it was an index.
    pub(super) index: Option<String>,
    /// Whether the report has more on it.
    pub(super) is_detailed: bool,
}

impl Row {
    pub(super) fn of(report: &Report, findings: &Findings) -> Self {
        let main = findings.sources.first().filter(|source| source.words > 0);
        let (other, peer_similarity) = match &findings.scope {
            Scope::Peer { id, similarity } => (Some(id), Some(*similarity)),
            Scope::Source(id) => (Some(id), None),
            Scope::Index { .. } => (main.map(|source| &source.id), None),
        };
        let mut notes: Vec<String> = Vec::new();
        notes.extend(findings.ugc.as_ref().map(wording::ugc_level));
        notes.extend(main.iter().flat_map(|s| &s.labels).map(|&l| wording::label(l).to_owned()));
        if let Some(&share) = findings.similarity_without.get(&Label::Common) {
            notes.push(format!("{} without common text", wording::percent(share)));
        }
        if !findings.warnings.is_empty() {
            notes.push(wording::count(findings.warnings.len(), "warning"));
        }
        Self {
            document: report.short(&findings.document.id).to_owned(),
            similarity: findings.similarity(),
            figure: wording::figure(findings),
            other: other.map(|id| report.short(id).to_owned()),
            peer_similarity,
            words: findings.matched_words,
            notes,
            index: matches!(findings.scope, Scope::Index { .. })
                .then(|| wording::scope(report, &findings.scope)),
            is_detailed: false,
        }
    }
}

impl Summary {
    /// The rows of pairs, or those of documents, highest first, each with its place in the report.
    pub(super) fn ranked(&self, pairs: bool) -> Vec<(usize, &Row)> {
        let numbered = self.rows.iter().enumerate();
        let mut rows: Vec<_> =
            numbered.filter(|(_, row)| row.peer_similarity.is_some() == pairs).collect();
        rows.sort_by(|(_, a), (_, b)| b.similarity.total_cmp(&a.similarity));
        rows
    }

    /// Whether there is anything to sum up.
    pub(super) fn is_batch(&self) -> bool {
        self.rows.len() + self.unchecked.len() > 1
    }
}
