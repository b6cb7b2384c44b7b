//! Fits one network to its lessons with Adam, from a seeded start.

use cribcheck::detect::align::{FEATURES, HIDDEN, Network};

use crate::lessons::Lesson;

type Rows = [[f32; HIDDEN]; FEATURES + 2];

const BATCH: usize = 32;
const RATE: f32 = 0.01;
/// Proposals this much worse than the best are taught to be e times less likely.
const COST_SCALE: f32 = 0.01;
/// The weight of the expected cost beside the cross-entropy.
const RISK_WEIGHT: f32 = 10.0;

/// `decay` pulls weights towards zero: more suits fewer lessons.
pub fn fit(lessons: &[&Lesson], steps: usize, decay: f32) -> Network {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = |_| std::array::from_fn(|_| (random.f32() - 0.5) * 0.4);
    let mut network = Network { rows: std::array::from_fn(&mut row) };
    let running_total = |total: &mut f32, lesson: &&Lesson| {
        *total += lesson.weight;
        Some(*total)
    };
    let totals: Vec<f32> = lessons.iter().scan(0.0, running_total).collect();
    let Some(&total) = totals.last() else { return network };

    let (mut mean, mut variance): (Rows, Rows) =
        ([[0.0; HIDDEN]; FEATURES + 2], [[0.0; HIDDEN]; FEATURES + 2]);
    for step in 0..steps {
        let mut gradient: Rows = [[0.0; HIDDEN]; FEATURES + 2];
        for _ in 0..BATCH {
            let drawn = random.f32() * total;
            let lesson = lessons[totals.partition_point(|&sum| sum < drawn)];
            for (features, slope) in lesson.features.iter().zip(slopes(&network, lesson)) {
                backpropagate(&network, features, slope / BATCH as f32, &mut gradient);
            }
        }
        let rate = RATE * (1.0 - step as f32 / steps as f32) * (step as f32 / 100.0).min(1.0);
        for (at, weight) in network.rows.as_flattened_mut().iter_mut().enumerate() {
            let slope = gradient.as_flattened()[at] + decay * *weight;
            let (mean, variance) =
                (&mut mean.as_flattened_mut()[at], &mut variance.as_flattened_mut()[at]);
            *mean = 0.9 * *mean + 0.1 * slope;
            *variance = 0.99 * *variance + 0.01 * slope * slope;
            *weight -= rate * *mean / (variance.sqrt() + 1e-6);
            // Subnormal numbers are slow.
            *weight *= f32::from(weight.abs() > 1e-9);
        }
    }
    network
}

/// The slope of the loss with respect to each proposal's log-odds.
fn slopes(network: &Network, lesson: &Lesson) -> Vec<f32> {
    let odds: Vec<f32> = lesson.features.iter().map(|features| network.odds(features)).collect();
    if let ([odds], [cost]) = (&odds[..], &lesson.costs[..]) {
        return vec![1.0 / (1.0 + (-odds).exp()) - (1.0 - cost)];
    }
    let chances = softmax(odds);
    let wanted = softmax(lesson.costs.iter().map(|cost| -cost / COST_SCALE).collect());
    let expected: f32 = chances.iter().zip(&lesson.costs).map(|(chance, cost)| chance * cost).sum();
    let slope = |at: usize| {
        chances[at] - wanted[at] + RISK_WEIGHT * chances[at] * (lesson.costs[at] - expected)
    };
    (0..chances.len()).map(slope).collect()
}

fn softmax(mut values: Vec<f32>) -> Vec<f32> {
    let most = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = (*value - most).max(-30.0).exp());
    let total: f32 = values.iter().sum();
    values.into_iter().map(|value| value / total).collect()
}

fn backpropagate(network: &Network, features: &[f32; FEATURES], slope: f32, gradient: &mut Rows) {
    // Anything larger must count: the slopes of one choice sum to zero, or the weights drift.
    if slope.abs() < 1e-12 {
        return;
    }
    let hidden = network.hidden(features);
    let output = &network.rows[FEATURES + 1];
    let inner: [f32; HIDDEN] =
        std::array::from_fn(|unit| slope * output[unit] * f32::from(hidden[unit] > 0.0));
    for (row, input) in gradient.iter_mut().zip(features.iter().chain(&[1.0])) {
        row.iter_mut().zip(inner).for_each(|(sum, slope)| *sum += slope * input);
    }
    gradient[FEATURES + 1].iter_mut().zip(hidden).for_each(|(sum, unit)| *sum += slope * unit);
}
