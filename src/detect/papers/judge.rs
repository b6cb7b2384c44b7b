//! What each method decides about a pair of segments.

use std::fmt;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::bayes::{self, Classifier, Model};
use super::gate::Gate;
use super::membership::Membership;
use super::segments::{Segmentation, Term};
use super::similarity::{Pair, Similarity};

/// A way of deciding whether two segments match. Thresholds lie above 0 and are at most 1.
#[derive(Clone, Debug)]
pub enum Judge {
    /// Alzahrani and Salim: fuzzy similarity over synonyms.
    Fuzzy2010 {
        /// The similarity that both directions must reach.
        alpha: f32,
    },
    /// Shenoy and Potey's if-then rules over Wu-Palmer relatedness.
    FuzzyRules(Rules),
    /// Shenoy and Potey's classifier.
    NaiveBayes(Bayes),
    /// Their baselines: the same lemmas in the same order.
    Overlap,
}

/// If the lesser similarity is permitted and the two vary little, then the segments match.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Lower Wu-Palmer relatedness counts as none; without a floor every product tends to 1.
    pub floor: f32,
    /// The least that the lesser direction may be.
    pub permission: f32,
    /// The most that the two directions may differ by.
    pub variation: f32,
    /// How each direction is worked out.
    pub similarity: Similarity,
}

/// A Naive Bayes model and how sure it must be.
#[derive(Clone, Debug)]
pub struct Bayes {
    /// Without one, or where it lacks the segmentation, each suspicious segment is judged by the
    /// built-in model of its language.
    pub model: Option<Arc<Model>>,
    /// The least probability of a match.
    pub probability: f32,
}

impl Bayes {
    pub(super) fn classifier(&self, pair: &Pair, segments: Segmentation) -> &Classifier {
        let own = self.model.as_ref().and_then(|model| model.classifier(segments));
        own.unwrap_or_else(|| bayes::builtin(pair.here, segments))
    }
}

/// The method's name on the command line, and its parameters.
impl fmt::Display for Judge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fuzzy2010 { alpha } => write!(f, "fuzzy-2010, alpha {alpha}"),
            Self::FuzzyRules(Rules { floor, permission, variation, similarity }) => {
                write!(f, "fuzzy-rules, similarity {}, floor {floor}, ", similarity.name())?;
                write!(f, "permission {permission}, variation {variation}")
            }
            Self::NaiveBayes(Bayes { model, probability }) => {
                write!(f, "naive-bayes, probability {probability}, ")?;
                match model {
                    Some(model) => write!(f, "model {:016x}", xxh3_64(model.to_json().as_bytes())),
                    None => write!(f, "built-in model"),
                }
            }
            Self::Overlap => write!(f, "overlap"),
        }
    }
}

impl Judge {
    pub(super) fn membership(&self) -> Membership {
        match self {
            Self::Fuzzy2010 { .. } => Membership::Synonymy,
            Self::FuzzyRules(rules) => Membership::WuPalmer { floor: rules.floor },
            Self::NaiveBayes(_) => bayes::MEMBERSHIP,
            Self::Overlap => Membership::Identity,
        }
    }

    /// Only the classifier's gate can turn away a pair that would have matched.
    pub(super) fn gate(&self, segments: Segmentation) -> Gate {
        match *self {
            Self::Fuzzy2010 { alpha } => Gate { similarity: Similarity::Product, least: alpha },
            Self::FuzzyRules(rules) => {
                Gate { similarity: rules.similarity, least: rules.permission }
            }
            Self::NaiveBayes(_) => bayes::gate(segments),
            Self::Overlap => Gate { similarity: Similarity::Product, least: 1.0 },
        }
    }

    /// A pair's score, and whether it matches, given that the gate admits it.
    pub(super) fn verdict(&self, pair: &Pair, segments: Segmentation) -> (f32, bool) {
        match self {
            Self::Fuzzy2010 { alpha } => {
                let [forward, backward] = pair.similarities(Similarity::Product);
                (forward.min(backward), forward.min(backward) >= *alpha)
            }
            Self::FuzzyRules(rules) => {
                let [forward, backward] = pair.similarities(rules.similarity);
                let is_permitted = forward.min(backward) >= rules.permission;
                let varies_little = (forward - backward).abs() <= rules.variation;
                ((forward + backward) / 2.0, is_permitted && varies_little)
            }
            Self::NaiveBayes(bayes) => {
                let probability =
                    bayes.classifier(pair, segments).probability(&bayes::features(pair));
                (probability, probability >= bayes.probability)
            }
            Self::Overlap => {
                let lemma = |term: &Term| term.tag.lemma;
                let is_same = !pair.here.words().is_empty()
                    && pair.here.terms().map(lemma).eq(pair.there.terms().map(lemma));
                (f32::from(is_same), is_same)
            }
        }
    }
}
