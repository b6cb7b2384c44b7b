//! Checks documents: against an index, against one source, or against each other.
//!
//! ```
//! use cribcheck::engine::check::Checker;
//! use cribcheck::lexicon::Lexicon;
//! use cribcheck::review::Submission;
//!
//! let sentence = "Salt marshes slow the incoming tide, trap its silt, and so raise the very \
//!                 ground on which their grasses grow.";
//! let source = Submission::new("textbook", format!("Coasts change. {sentence}"));
//! let essay = Submission::new("essay", format!("{sentence} I saw one in May."));
//!
//! let findings = Checker::default().compare(&Lexicon::builtin(), essay, &source);
//! assert_eq!(findings.excerpt(&findings.matches[0]), sentence);
//! assert_eq!(findings.similarity(), 0.8);
//! ```

mod batch;
mod cohort;
mod common;
mod leads;
mod pairs;
mod query;

use std::sync::Arc;

pub use batch::in_order;

use crate::detect::{Detector, Kind, Passage, Settings};
use crate::lexicon::Lexicon;
use crate::review::{Coverage, Findings, Hit, Policy, Scope, Source, Submission, review};

/// How to check. One checker serves any number of documents and threads.
#[derive(Clone, Debug, Default)]
pub struct Checker {
    /// What is looked for.
    pub settings: Settings,
    /// What counts.
    pub policy: Policy,
}

impl Checker {
    /// Checks `document` against one source.
    pub fn compare(
        &self,
        lexicon: &Lexicon,
        document: impl Into<Arc<Submission>>,
        source: &Submission,
    ) -> Findings {
        let document = document.into();
        self.compare_with(
            &Detector::new(document.text(), lexicon, &self.settings),
            &document,
            source,
        )
    }

    /// How it is set up, as names and values for a report's record.
    pub fn describe(&self, is_redacted: bool) -> Vec<(&'static str, String)> {
        let method = self.settings.to_string();
        vec![("Settings", method), ("Left out", self.policy.describe(is_redacted))]
    }

    fn compare_with(
        &self,
        detector: &Detector,
        document: &Arc<Submission>,
        source: &Submission,
    ) -> Findings {
        let passages = self.passages(detector, document, source);
        let scope = Scope::Source(source.id.clone());
        let mut findings =
            self.review_pair(document, scope, source, passages, &Coverage::default());
        if !source.reading.problems.is_empty() {
            let problems = source.reading.problems.join(" ");
            findings.warnings.push(format!("The source was read only in part. {problems}"));
        }
        findings
    }

    fn passages(
        &self,
        detector: &Detector,
        document: &Submission,
        source: &Submission,
    ) -> Vec<Passage> {
        match is_identical(document, source) {
            true => self.whole_copy(document),
            false => detector.passages(source.text()),
        }
    }

    /// What a document shares with its own text under another name.
    fn whole_copy(&self, document: &Submission) -> Vec<Passage> {
        let whole = document.text().whole();
        let passage = Passage { here: whole, there: whole, score: 1.0, kind: Kind::Verbatim };
        Vec::from_iter((whole.len() >= self.settings.min_words.max(1)).then_some(passage))
    }

    fn review_pair(
        &self,
        document: &Arc<Submission>,
        scope: Scope,
        source: &Submission,
        passages: Vec<Passage>,
        common: &Coverage,
    ) -> Findings {
        let hit = (!passages.is_empty()).then(|| Hit {
            owners: vec![Source {
                id: source.id.clone(),
                metadata: source.metadata.clone(),
                layout: source.layout.clone(),
                ..Source::default()
            }],
            regions: vec![(Arc::clone(&source.whole), passages)],
            is_identical: is_identical(document, source),
        });
        self.review(Arc::clone(document), scope, Vec::from_iter(hit), common)
    }

    fn review(
        &self,
        document: Arc<Submission>,
        scope: Scope,
        hits: Vec<Hit>,
        common: &Coverage,
    ) -> Findings {
        let mut warnings = self.warnings_about(&document);
        let mut findings = review(document, scope, hits, common, &self.policy);
        warnings.append(&mut findings.warnings);
        Findings { warnings, ..findings }
    }

    /// What must be said of a document, whatever it is checked against.
    fn warnings_about(&self, document: &Submission) -> Vec<String> {
        let mut warnings = [&document.reading.problems[..], &document.reading.disguises].concat();
        if let pages @ 1.. = document.reading.ocr_pages.len() {
            warnings.push(format!(
                "Pages read by OCR, in which wrong letters can hide a match: {pages}."
            ));
        }
        let (words, needed) = (document.text().whole().len(), self.settings.min_words);
        if words < needed {
            warnings.push(format!(
                "The document is too short to check: a passage needs {needed} words, and it has \
                 {words}."
            ));
        }
        warnings
    }
}

fn is_identical(a: &Submission, b: &Submission) -> bool {
    a.text().as_str() == b.text().as_str()
}
