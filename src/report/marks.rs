//! Both sides of a passage as runs of same, synonym and changed words.

use std::ops::Range;

use crate::detect::{WordMatch, evidence};
use crate::lexicon::Lexicon;
use crate::review::{Findings, Match};
use crate::text::{Span, Text, TokenSpan};

/// Words that have the same mark, or else punctuation between runs, or a gap that was left out.
pub(super) struct Run<'a> {
    pub(super) text: &'a str,
    pub(super) mark: Option<WordMatch>,
}

/// A passage beside its source. A redacted source has no runs, and leaves the words unmarked.
pub(super) struct Sides<'a> {
    pub(super) here: Vec<Run<'a>>,
    pub(super) there: Vec<Run<'a>>,
}

impl<'a> Sides<'a> {
    /// Each side is cut to `most_words`, by leaving out its middle.
    pub(super) fn of(
        findings: &'a Findings,
        found: &'a Match,
        lexicon: &Lexicon,
        most_words: usize,
    ) -> Self {
        let text = findings.document.text();
        let Some((region, there)) = &found.there else {
            return Self { here: side(text, found.here, &[], most_words), there: Vec::new() };
        };
        let marks = evidence((text, found.here), (&region.text, *there), lexicon);
        Self {
            here: side(text, found.here, &marks.here, most_words),
            there: side(&region.text, *there, &marks.there, most_words),
        }
    }
}

fn side<'a>(text: &'a Text, span: TokenSpan, marks: &[WordMatch], most: usize) -> Vec<Run<'a>> {
    let part = |words: Range<usize>| {
        let start = span.start as usize;
        let marks = marks.get(words.clone()).unwrap_or_default();
        runs(text, Span::of(start + words.start..start + words.end), marks)
    };
    let words = span.len() as usize;
    if words <= most {
        return part(0..words);
    }
    let mut runs = part(0..most * 2 / 3);
    runs.push(Run { text: " […] ", mark: None });
    runs.extend(part(words - most / 4..words));
    runs
}

fn runs<'a>(text: &'a Text, span: TokenSpan, marks: &[WordMatch]) -> Vec<Run<'a>> {
    let (content, extent) = (text.as_str(), text.extent(span).range());
    let (mut runs, mut reached, mut tokens) =
        (Vec::new(), extent.start, &text.tokens()[span.range()]);
    for alike in marks.chunk_by(|a, b| a == b) {
        let (start, end) =
            (tokens[0].bytes.range().start, tokens[alike.len() - 1].bytes.range().end);
        runs.push(Run { text: &content[reached..start], mark: None });
        runs.push(Run { text: &content[start..end], mark: Some(alike[0]) });
        (reached, tokens) = (end, &tokens[alike.len()..]);
    }
    runs.push(Run { text: &content[reached..extent.end], mark: None });
    runs
}
