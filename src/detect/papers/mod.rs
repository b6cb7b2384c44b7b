//! The methods of Alzahrani and Salim (2010) and of Shenoy and Potey (2016).
//!
//! They all take the same steps: cut both texts into segments of content words, relate the words,
//! let through the pairs of segments that share enough, judge those pairs, and merge the matches.

mod bayes;
mod defaults;
mod explain;
mod gate;
mod jaccard;
mod judge;
mod membership;
mod merge;
mod segments;
mod similarity;
#[cfg(test)]
mod tests;

pub use bayes::{Classifier, Examples, Fitting, Model, ModelError, TrainingError};
pub use explain::{Explanation, FeatureWorking, Partner, WordWorking, explain};
pub use jaccard::ShingleSet;
pub use judge::{Bayes, Judge, Rules};
pub use segments::Segmentation;
pub use similarity::Similarity;

use std::fmt;

use super::{Kind, Passage};
use crate::lexicon::Lexicon;
use crate::text::{Text, Token};
use gate::Suspicious;
use merge::{Merged, Merger};
use segments::Segmented;

/// A passage whose source is this many times as long is called a summary.
const SUMMARY_RATIO: usize = 3;

/// One of the papers' methods, with all its parameters.
#[derive(Clone, Debug)]
pub struct Published {
    /// What decides whether two segments match.
    pub judge: Judge,
    /// What a segment is.
    pub segments: Segmentation,
    /// Matches at most this many characters apart in both texts join into one passage.
    pub gap: u32,
}

impl fmt::Display for Published {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, segments {}, gap {}", self.judge, self.segments.name(), self.gap)
    }
}

/// A suspicious text, made ready for one of the papers' methods.
pub(super) struct Matcher<'a> {
    method: &'a Published,
    suspicious: Suspicious<'a>,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(text: &'a Text, lexicon: &'a Lexicon, method: &'a Published) -> Self {
        let segmented = Segmented::new(text, lexicon, method.judge.membership(), method.segments);
        Self { method, suspicious: Suspicious::new(segmented) }
    }

    pub(super) fn passages(&self, source: &Text, min_words: u32) -> Vec<Passage> {
        let Published { judge, segments, gap } = self.method;
        let here = &self.suspicious.segmented;
        let there = Segmented::new(source, here.lexicon, here.membership, *segments);
        let mut merger = Merger::new(&here.segments, *gap, min_words);
        self.suspicious.each_pair(&there, judge.gate(*segments), |pair| {
            if let (score, true) = judge.verdict(pair, *segments) {
                merger.add(pair.here.number, pair.there.segment(), score);
            }
        });
        let passage = |Merged { here: span, there, score }| {
            let kind = kind(&here.text.tokens()[span.range()], &source.tokens()[there.range()]);
            Passage { here: span, there, score, kind }
        };
        merger.finish().into_iter().map(passage).collect()
    }
}

fn kind(here: &[Token], there: &[Token]) -> Kind {
    let form = |token: &Token| token.word.form;
    if here.iter().map(form).eq(there.iter().map(form)) {
        Kind::Verbatim
    } else if there.len() >= here.len() * SUMMARY_RATIO {
        Kind::Summary
    } else {
        Kind::Paraphrase
    }
}
