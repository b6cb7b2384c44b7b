//! A Naive Bayes classifier over the similarity features of a pair of segments.

mod examples;
mod features;
mod fit;
mod model;

use std::sync::LazyLock;

pub use examples::Examples;
pub(super) use features::features;
pub use fit::{Fitting, TrainingError};
pub use model::{Classifier, Model, ModelError};

use super::gate::Gate;
use super::membership::Membership;
use super::segments::Side;
use super::{Segmentation, Similarity};
use crate::text::Language;

/// Part of what the features mean, so changing it means fitting every model again.
pub(super) const MEMBERSHIP: Membership = Membership::WuPalmer { floor: 0.9 };

/// A lower gate finds deeper paraphrase, and classifies many more pairs.
pub(super) fn gate(segments: Segmentation) -> Gate {
    let least = match segments {
        Segmentation::W1g => 1.0,
        Segmentation::W3g => 0.6,
        Segmentation::W5g => 0.55,
        Segmentation::S2s => 0.25,
    };
    Gate { similarity: Similarity::Product, least }
}

/// The built-in classifier for the language of most of a segment's words.
pub(super) fn builtin(segment: Side, segments: Segmentation) -> &'static Classifier {
    fn load(json: &str) -> Model {
        Model::from_json(json.as_bytes()).expect("the built-in models are valid")
    }
    static ENGLISH: LazyLock<Model> =
        LazyLock::new(|| load(include_str!("../../../../data/naive-bayes-english.json")));
    static MARATHI: LazyLock<Model> =
        LazyLock::new(|| load(include_str!("../../../../data/naive-bayes-marathi.json")));

    let marathi = segment.terms().filter(|term| term.token.word.language == Language::Marathi);
    let model = if 2 * marathi.count() > segment.words().len() { &MARATHI } else { &ENGLISH };
    model.classifier(segments).expect("the built-in models have every segmentation")
}
