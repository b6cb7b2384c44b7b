//! The default method: fuzzy word alignment.
//!
//! Shared content words (`anchors`) are strung into `chains`, and chains are joined into cores
//! (`joining`). A core that passes `triage` is followed by `meaning`, and each word around it is
//! linked to its twin or a synonym (`links`). From the links come the passage's `ends` and its
//! `likeness`, by which it is accepted or not. Last, `summary` looks for runs of sentences that
//! draw on a whole stretch of the source. Small fitted networks take each of these decisions.
//!
//! Only the program that fits the networks needs the public items here.

mod alignment;
mod anchors;
mod bag;
mod chains;
mod ends;
mod found;
mod joining;
mod likeness;
mod links;
mod meaning;
mod network;
mod pair;
mod parameters;
mod senses;
mod summary;
mod triage;

pub use network::{Decision, FEATURES, HIDDEN, Judge, Model, Network, Proposal};
pub use pair::{Area, Pair};
pub use parameters::Parameters;

use self::alignment::Alignment;
use self::anchors::Anchors;
use self::chains::Chain;
use self::links::{Bond, Link};
use super::Passage;
use crate::lexicon::Lexicon;
use crate::text::{Text, TokenSpan};

/// The default method, bound to a suspicious text.
pub(super) struct Aligner<'a> {
    suspicious: &'a Text,
    lexicon: &'a Lexicon,
}

impl<'a> Aligner<'a> {
    pub(super) fn new(suspicious: &'a Text, lexicon: &'a Lexicon) -> Self {
        Self { suspicious, lexicon }
    }

    pub(super) fn passages(&self, source: &Text, here: TokenSpan) -> Vec<Passage> {
        let bounds = Area { here, there: source.whole() };
        let pair = Pair { suspicious: self.suspicious, source, bounds };
        align(&pair, self.lexicon, &Parameters::default(), Model::shipped())
    }
}

/// The passages of a pair, in order. No two of them share a word of the suspicious text.
pub fn align(
    pair: &Pair,
    lexicon: &Lexicon,
    parameters: &Parameters,
    judge: &dyn Judge,
) -> Vec<Passage> {
    let anchors = Anchors::find(pair, parameters);
    let chains = chains::find(&anchors.list, pair.bounds.there, parameters);
    let mut seeds: Vec<&Chain> =
        chains.iter().filter(|chain| chain.score >= parameters.weakest_seed).collect();
    if seeds.is_empty() {
        return Vec::new();
    }
    seeds.sort_by(|a, b| b.score.total_cmp(&a.score));

    Alignment::new(pair, lexicon, parameters, judge, &anchors, &chains).passages(&seeds)
}

/// The linked words of a pair whose bounds are known to be one passage.
pub(super) fn word_links(pair: &Pair, lexicon: &Lexicon) -> Vec<Link> {
    let parameters = Parameters::default();
    let anchors = Anchors::find(pair, &parameters);
    let mut chains = chains::find(&anchors.list, pair.bounds.there, &parameters);
    chains.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut guide: Vec<_> = chains.into_iter().flat_map(|chain| chain.anchors).collect();
    // A summary's words come from anywhere, so lone words count too, after the chains.
    guide.extend(&anchors.list);
    let mut links = links::find(pair, pair.bounds, 0, &guide, lexicon);
    links.retain(|link| link.bond != Bond::MovedStopWord);
    links
}
