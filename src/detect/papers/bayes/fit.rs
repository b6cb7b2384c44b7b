//! Counts each feature's likelihoods, and then weighs the features.

use super::examples::{Example, Examples};
use super::features::NAMES;
use super::model::{Classifier, Likelihood, logistic};

/// More bins follow a feature more closely, and need more examples.
const MOST_BINS: usize = 16;
const EXAMPLES_A_BIN: usize = 100;

/// Pulls the weights towards 0: more guards against noise, less fits closer.
const RIDGE: f32 = 10.0;

/// Passes over the weights: more converges further, fewer is quicker.
const PASSES: usize = 40;

/// Why a classifier could not be fitted.
#[derive(Debug, thiserror::Error)]
#[error(
    "fitting needs examples of both classes, and has {matching} that match and {other} that do not"
)]
pub struct TrainingError {
    matching: usize,
    other: usize,
}

/// How much each feature's likelihood ratio counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fitting {
    /// In full, as if the features were independent: textbook Naive Bayes.
    Plain,
    /// By a weight that maximises the likelihood of the labels, so that features which say the
    /// same thing do not count many times over.
    Weighted,
}

impl Examples {
    /// A classifier fitted on all the examples.
    pub fn fit(&self, fitting: Fitting) -> Result<Classifier, TrainingError> {
        fit(&self.kept, fitting)
    }

    /// The share of the examples that `classifier` gets right.
    pub fn accuracy(&self, classifier: &Classifier) -> f64 {
        accuracy(&self.kept, classifier)
    }

    /// The accuracy on each of `folds` parts of a classifier fitted on the other parts.
    pub fn cross_validate(
        &self,
        folds: usize,
        fitting: Fitting,
    ) -> Result<Vec<f64>, TrainingError> {
        let mut shuffled = self.kept.clone();
        fastrand::Rng::with_seed(0).shuffle(&mut shuffled);
        let (count, folds) = (shuffled.len(), folds.min(shuffled.len()));
        let fold = |fold: usize| {
            let mut training = shuffled.clone();
            let held: Vec<_> =
                training.drain(count * fold / folds..count * (fold + 1) / folds).collect();
            Ok(accuracy(&held, &fit(&training, fitting)?))
        };
        (0..folds).map(fold).collect()
    }
}

fn accuracy(examples: &[Example], classifier: &Classifier) -> f64 {
    let is_right = |it: &&Example| (classifier.probability(&it.features) >= 0.5) == it.is_match;
    examples.iter().filter(is_right).count() as f64 / examples.len().max(1) as f64
}

fn fit(examples: &[Example], fitting: Fitting) -> Result<Classifier, TrainingError> {
    let matching = examples.iter().filter(|example| example.is_match).count();
    let other = examples.len() - matching;
    if matching == 0 || other == 0 {
        return Err(TrainingError { matching, other });
    }
    let bins = (matching.min(other) / EXAMPLES_A_BIN).clamp(2, MOST_BINS);
    let mut classifier = Classifier {
        prior: (matching as f32 / other as f32).ln(),
        features: (0..NAMES.len()).map(|feature| count(examples, feature, bins)).collect(),
    };
    if fitting == Fitting::Weighted {
        weigh(&mut classifier, examples);
    }
    Ok(classifier)
}

/// Laplace-smoothed likelihoods, in bins cut at quantiles of each class.
fn count(examples: &[Example], feature: usize, bins: usize) -> Likelihood {
    let mut classes = [Vec::new(), Vec::new()];
    for example in examples {
        classes[usize::from(example.is_match)].push(example.features[feature]);
    }
    let mut edges = Vec::new();
    for values in &mut classes {
        values.sort_unstable_by(f32::total_cmp);
        let cuts = bins / 2;
        edges.extend((0..cuts).map(|cut| values[values.len() * (2 * cut + 1) / (2 * cuts)]));
    }
    let highest = classes.iter().flatten().copied().fold(f32::MIN, f32::max);
    // A value that many examples share at the top of the range still gets a bin of its own.
    let mut edges: Vec<_> = edges.into_iter().map(|edge| edge.min(highest.next_down())).collect();
    edges.sort_unstable_by(f32::total_cmp);
    edges.dedup();

    let log_ratios = Vec::new();
    let mut likelihood = Likelihood { name: NAMES[feature].into(), weight: 1.0, edges, log_ratios };
    let [other, matching] = classes.map(|values| {
        let mut counts = vec![1.0; likelihood.edges.len() + 1];
        let total = (values.len() + counts.len()) as f32;
        values.iter().for_each(|&value| counts[likelihood.bin(value)] += 1.0);
        counts.into_iter().map(move |count: f32| (count / total).ln())
    });
    likelihood.log_ratios = matching.zip(other).map(|(matching, other)| matching - other).collect();
    likelihood
}

/// Logistic regression on the log ratios, by Newton steps in one weight at a time.
fn weigh(classifier: &mut Classifier, examples: &[Example]) {
    let column = |(feature, likelihood): (usize, &Likelihood)| -> Vec<f32> {
        examples.iter().map(|example| likelihood.log_ratio(example.features[feature])).collect()
    };
    let mut columns: Vec<_> = classifier.features.iter().enumerate().map(column).collect();
    // The last weight corrects the prior.
    columns.push(vec![1.0; examples.len()]);
    let mut weights = vec![0.0; columns.len()];
    let mut log_odds = vec![classifier.prior; examples.len()];
    for _ in 0..PASSES {
        for (feature, (column, weight)) in columns.iter().zip(&mut weights).enumerate() {
            let (mut slope, mut curvature) = (-RIDGE * *weight, RIDGE);
            for ((example, &value), &log_odds) in examples.iter().zip(column).zip(&log_odds) {
                let probability = logistic(log_odds);
                slope += (f32::from(example.is_match) - probability) * value;
                curvature += probability * (1.0 - probability) * value * value;
            }
            // A full step overshoots where the classes barely overlap.
            let mut step = (slope / curvature).clamp(-0.25, 0.25);
            // A feature may count for nothing, but never against its own evidence.
            if feature < NAMES.len() {
                step = step.max(-*weight);
            }
            *weight += step;
            log_odds.iter_mut().zip(column).for_each(|(sum, value)| *sum += step * value);
        }
    }
    classifier.prior += weights[NAMES.len()];
    classifier.features.iter_mut().zip(weights).for_each(|(it, weight)| it.weight = weight);
}
