//! Fitted classifiers, and the JSON that they are kept in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::features::{Features, NAMES};
use crate::detect::papers::{FeatureWorking, Segmentation};

/// Why a model could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// It does not have a model's shape.
    #[error("it is not a model from `cribcheck train`")]
    Syntax(#[from] serde_json::Error),
    /// Its tables do not fit the features that are computed.
    #[error("its features are not the ones that cribcheck computes; fit it again")]
    Features,
}

/// A classifier for each of some segmentations.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Model(BTreeMap<Segmentation, Classifier>);

impl Model {
    /// Loads and checks what [`Model::to_json`] wrote.
    pub fn from_json(json: &[u8]) -> Result<Self, ModelError> {
        let (json, ..) = encoding_rs::UTF_8.decode(json);
        let model = Self(serde_json::from_str(&json)?);
        if model.0.values().all(Classifier::is_sound) {
            Ok(model)
        } else {
            Err(ModelError::Features)
        }
    }

    /// The model as JSON, with a line for each feature.
    pub fn to_json(&self) -> String {
        let json = serde_json::to_string(self).expect("a model has only names and numbers");
        json.replace("{\"name\"", "\n{\"name\"") + "\n"
    }

    /// The classifier that was fitted for `segments`.
    pub fn classifier(&self, segments: Segmentation) -> Option<&Classifier> {
        self.0.get(&segments)
    }

    /// Sets the classifier for `segments`.
    pub fn insert(&mut self, segments: Segmentation, classifier: Classifier) {
        self.0.insert(segments, classifier);
    }
}

/// Bayes's rule in log odds: a prior, plus a weighted log likelihood ratio for each feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
    pub(super) prior: f32,
    pub(super) features: Vec<Likelihood>,
}

/// One feature, cut into bins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Likelihood {
    pub name: String,
    pub weight: f32,
    /// The highest value in each bin but the last, ascending.
    pub edges: Vec<f32>,
    /// For each bin, ln P(bin | match) − ln P(bin | no match).
    pub log_ratios: Vec<f32>,
}

impl Likelihood {
    pub fn bin(&self, value: f32) -> usize {
        self.edges.partition_point(|&edge| edge < value)
    }

    pub fn log_ratio(&self, value: f32) -> f32 {
        self.log_ratios[self.bin(value)]
    }
}

impl Classifier {
    pub(in crate::detect::papers) fn probability(&self, features: &Features) -> f32 {
        logistic(self.prior + self.terms(features).sum::<f32>())
    }

    pub(in crate::detect::papers) fn working(&self, features: &Features) -> Vec<FeatureWorking> {
        let prior = FeatureWorking { name: "prior", value: None, log_odds: self.prior };
        let terms = NAMES.into_iter().zip(features).zip(self.terms(features));
        let term =
            |((name, &value), log_odds)| FeatureWorking { name, value: Some(value), log_odds };
        [prior].into_iter().chain(terms.map(term)).collect()
    }

    fn terms(&self, features: &Features) -> impl Iterator<Item = f32> {
        self.features.iter().zip(features).map(|(it, &value)| it.weight * it.log_ratio(value))
    }

    fn is_sound(&self) -> bool {
        let is_sound = |it: &Likelihood| {
            it.log_ratios.len() == it.edges.len() + 1
                && it.edges.is_sorted()
                && it.log_ratios.iter().all(|ratio| (ratio * it.weight).is_finite())
        };
        self.prior.is_finite()
            && self.features.iter().map(|it| it.name.as_str()).eq(NAMES)
            && self.features.iter().all(is_sound)
    }
}

pub(super) fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
