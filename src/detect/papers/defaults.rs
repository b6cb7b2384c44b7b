//! Each method's parameters. Those that no paper gives come from `benches/fit_methods.py`.

use super::{Bayes, Judge, Published, Rules, Segmentation, Similarity};

/// The 2010 paper's gap for merging, in characters.
const PAPER_GAP: u32 = 100;

impl Published {
    /// Alzahrani and Salim's method, with their parameters.
    pub fn fuzzy_2010(segments: Segmentation) -> Self {
        Self { judge: Judge::Fuzzy2010 { alpha: 0.65 }, segments, gap: PAPER_GAP }
    }

    /// Shenoy and Potey's fuzzy rules.
    pub fn fuzzy_rules(segments: Segmentation) -> Self {
        let (floor, permission, variation, gap) = match segments {
            Segmentation::W1g => (0.95, 1.0, 0.4, 30),
            Segmentation::W3g => (0.95, 0.8, 0.4, 400),
            Segmentation::W5g => (1.0, 0.7, 0.4, 600),
            Segmentation::S2s => (0.95, 0.45, 0.5, 800),
        };
        let rules = Rules { floor, permission, variation, similarity: Similarity::Product };
        Self { judge: Judge::FuzzyRules(rules), segments, gap }
    }

    /// Shenoy and Potey's classifier, with the built-in models.
    pub fn naive_bayes(segments: Segmentation) -> Self {
        let (probability, gap) = match segments {
            Segmentation::W1g => (0.02, 50),
            Segmentation::W3g => (0.5, 400),
            Segmentation::W5g => (0.65, 600),
            Segmentation::S2s => (0.35, 800),
        };
        Self { judge: Judge::NaiveBayes(Bayes { model: None, probability }), segments, gap }
    }

    /// One of Shenoy and Potey's baselines.
    pub fn overlap(segments: Segmentation) -> Self {
        let gap = match segments {
            Segmentation::W1g => 50,
            Segmentation::W3g => 600,
            Segmentation::W5g | Segmentation::S2s => 800,
        };
        Self { judge: Judge::Overlap, segments, gap }
    }
}
