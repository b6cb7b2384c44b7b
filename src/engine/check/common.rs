//! Text that many members of a cohort hold, found without comparing any two of them.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::review::Coverage;
use crate::text::{Span, Text, Token, TokenSpan};

/// Words in a phrase that is counted. Shorter ones are common in any set of essays on one topic.
const PHRASE_WORDS: usize = 6;

/// Common phrases this close are one passage, as around the name in a declaration.
const LONGEST_BLANK: u32 = 6;
const SHORTEST_PASSAGE: u32 = 12;

/// For each phrase that many texts hold: how many, and the first of them.
pub(super) struct Phrases(FxHashMap<u64, (usize, usize)>);

impl Phrases {
    /// Counts the phrases that at least `fewest` of `texts` hold.
    pub(super) fn count(texts: &[&Text], fewest: usize) -> Self {
        if texts.len() < fewest {
            return Self(FxHashMap::default());
        }
        let numbered = texts.par_iter().enumerate();
        let mut held: Vec<(u64, usize)> = numbered
            .flat_map_iter(|(number, text)| phrases(text.tokens()).map(move |hash| (hash, number)))
            .collect();
        held.par_sort_unstable();
        held.dedup();
        let common = held.chunk_by(|a, b| a.0 == b.0).filter(|holders| holders.len() >= fewest);
        Self(common.map(|holders| (holders[0].0, (holders.len(), holders[0].1))).collect())
    }

    /// The passages of `text` that at least `fewest` texts hold, each with the first such text.
    pub(super) fn passages(&self, text: &Text, fewest: usize) -> Vec<(TokenSpan, usize)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let common = phrases(text.tokens()).enumerate().filter_map(|(at, hash)| {
            let &(holders, first) = self.0.get(&hash)?;
            (holders >= fewest).then_some((Span::of(at..at + PHRASE_WORDS), first))
        });
        let mut passages: Vec<(TokenSpan, usize)> = common.collect();
        passages.dedup_by(|next, kept| {
            let is_near = kept.0.distance(next.0) <= LONGEST_BLANK;
            if is_near {
                *kept = (kept.0.hull(next.0), kept.1.min(next.1));
            }
            is_near
        });
        passages.retain(|(span, _)| span.len() >= SHORTEST_PASSAGE);
        passages
    }

    pub(super) fn coverage(&self, text: &Text, fewest: usize) -> Coverage {
        self.passages(text, fewest).into_iter().map(|(span, _)| span).collect()
    }
}

fn phrases(tokens: &[Token]) -> impl Iterator<Item = u64> + '_ {
    let stems = |phrase: &[Token; PHRASE_WORDS]| phrase.map(|token| token.word.stem);
    tokens.array_windows().map(move |phrase| FxBuildHasher.hash_one(stems(phrase)))
}
