//! The 2010 paper's test for candidate documents.

use rustc_hash::FxHashSet;

use crate::text::{Stem, Text};

/// The distinct runs of three stems in a whole document, once its stop words are gone.
#[derive(Clone, Debug)]
pub struct ShingleSet(FxHashSet<[Stem; 3]>);

impl ShingleSet {
    /// The Jaccard coefficient that the paper asks of a candidate.
    pub const PAPER_THRESHOLD: f64 = 0.1;

    /// The shingles of `text`.
    pub fn of(text: &Text) -> Self {
        let words = text.tokens().iter().map(|token| token.word);
        let stems: Vec<_> = words.filter(|word| !word.is_stop).map(|word| word.stem).collect();
        Self(stems.windows(3).map(|run| [run[0], run[1], run[2]]).collect())
    }

    /// How many distinct shingles there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The share of the two sets' shingles that both have; 0 if neither has any.
    pub fn jaccard(&self, other: &Self) -> f64 {
        let shared = self.0.intersection(&other.0).count();
        shared as f64 / (self.0.len() + other.0.len() - shared).max(1) as f64
    }
}
