//! The small fitted networks that choose ends and accept passages.

use std::fmt;
use std::sync::LazyLock;

use multiversion::multiversion;

use super::pair::Area;

/// The most features that a decision can have.
pub const FEATURES: usize = 44;
/// Hidden units in each network.
pub const HIDDEN: usize = 32;

static SHIPPED: LazyLock<Model> =
    LazyLock::new(|| Model::parse(include_str!("../../../data/aligner.txt")));

/// A question that a network answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Does this chain belong with the ones beside it?
    Join,
    /// Could these chains be part of a passage?
    Triage,
    /// Where, in both texts, does this end of a passage lie?
    PassageEnd,
    /// Is this a passage?
    Passage,
    /// Where, in the suspicious text, does this end of a summary lie?
    SummaryEnd,
    /// Is this a summary?
    Summary,
}

/// One possible answer: an area, and what speaks for and against it.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// The passage that would result.
    pub area: Area,
    /// The network's input, padded with zeros.
    pub features: [f32; FEATURES],
}

impl Proposal {
    /// Inlined, the groups have known lengths, and are copied without a call each.
    #[inline(always)]
    pub(super) fn new(area: Area, groups: &[&[f32]]) -> Self {
        let (mut features, mut at) = ([0.0; FEATURES], 0);
        for group in groups {
            features[at..at + group.len()].copy_from_slice(group);
            at += group.len();
        }
        Self { area, features }
    }
}

/// Whatever answers the aligner's questions: a [`Model`], or a recorder around one while fitting.
pub trait Judge {
    /// The best of one or more proposals about `subject`, and its log-odds.
    fn choose(&self, decision: Decision, subject: Area, proposals: &[Proposal]) -> (Area, f32);
}

/// A network with one hidden layer of rectified units.
#[derive(Clone, Debug)]
pub struct Network {
    /// A row for each feature, then the hidden biases, then the output weights.
    pub rows: [[f32; HIDDEN]; FEATURES + 2],
}

impl Network {
    /// The hidden units' outputs.
    pub fn hidden(&self, features: &[f32; FEATURES]) -> [f32; HIDDEN] {
        hidden(self, features)
    }

    /// The log-odds of a proposal.
    pub fn odds(&self, features: &[f32; FEATURES]) -> f32 {
        self.hidden(features).iter().zip(&self.rows[FEATURES + 1]).map(|(a, b)| a * b).sum()
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn hidden(network: &Network, features: &[f32; FEATURES]) -> [f32; HIDDEN] {
    let mut sums = network.rows[FEATURES];
    for (row, feature) in network.rows.iter().zip(features) {
        for (sum, weight) in sums.iter_mut().zip(row) {
            *sum += weight * feature;
        }
    }
    sums.map(|sum| sum.max(0.0))
}

/// A network for each [`Decision`], in the order of their declaration.
#[derive(Clone, Debug)]
pub struct Model(pub [Network; 6]);

impl Model {
    /// The model in `data/aligner.txt`.
    pub fn shipped() -> &'static Self {
        &SHIPPED
    }

    /// Reads what [`Display`](fmt::Display) writes.
    pub fn parse(text: &str) -> Self {
        let mut weights = text.split_ascii_whitespace().filter_map(|weight| weight.parse().ok());
        let mut row = || std::array::from_fn(|_| weights.next().unwrap_or(0.0));
        Self(std::array::from_fn(|_| Network { rows: std::array::from_fn(|_| row()) }))
    }
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut rows = self.0.iter().flat_map(|network| &network.rows);
        rows.try_for_each(|row| writeln!(out, "{}", row.map(|w| format!("{w:.3}")).join(" ")))
    }
}

impl Judge for Model {
    fn choose(&self, decision: Decision, _subject: Area, proposals: &[Proposal]) -> (Area, f32) {
        let network = &self.0[decision as usize];
        let scored =
            proposals.iter().map(|proposal| (proposal.area, network.odds(&proposal.features)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is always a proposal")
    }
}

/// Squeezes a count or a signed difference into the range that networks learn well from.
pub(super) fn squeeze(value: f32) -> f32 {
    value.abs().sqrt().min(12.0).copysign(value) / 4.0
}

/// `part / whole`, or 0 of nothing.
pub(super) fn share(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
