//! Hypernyms, and Wu and Palmer's relatedness over them.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::{Lexicon, SynsetId};

/// A climb from one synset stops after this many. Princeton's longest meets about 35.
const MOST_ANCESTORS: usize = 200;

/// A synset at or above one of a word's senses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ancestor {
    /// The synset.
    pub synset: SynsetId,
    /// The fewest links up to it from a sense; 0 for the sense itself.
    pub distance: u8,
    /// The synsets on the longest path from it up to a root, both included.
    pub depth: u8,
}

impl Ancestor {
    /// Wu-Palmer relatedness through this synset to a word that lies `distance` links below it.
    pub fn relatedness(self, distance: u8) -> f32 {
        let shared = 2.0 * f32::from(self.depth);
        shared / (shared + f32::from(self.distance) + f32::from(distance))
    }
}

/// A word's senses and all that lies above them. Work it out once a word, and compare it often.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ancestry(Vec<Ancestor>);

impl Ancestry {
    /// Each synset once, in ascending order.
    pub fn ancestors(&self) -> &[Ancestor] {
        &self.0
    }

    /// The highest Wu-Palmer relatedness of any two senses: 1 for synonyms, and 0 for words with
    /// no common ancestor. Adjectives and adverbs have no hypernyms, so they get 1 or 0.
    pub fn wu_palmer(&self, other: &Self) -> f32 {
        let (mut these, mut those, mut best) = (self.ancestors(), other.ancestors(), 0.0f32);
        while let ([this, later @ ..], [that, others @ ..]) = (these, those) {
            match this.synset.cmp(&that.synset) {
                Ordering::Less => these = later,
                Ordering::Greater => those = others,
                Ordering::Equal => {
                    best = best.max(this.relatedness(that.distance));
                    (these, those) = (later, others);
                }
            }
        }
        best
    }
}

impl Lexicon {
    /// The ancestry of a word with these senses. Cycles among the hypernyms do no harm.
    pub fn ancestry(&self, senses: &[SynsetId]) -> Ancestry {
        let mut climbed: Vec<_> = senses.iter().flat_map(|&sense| self.climb(sense)).collect();
        climbed.sort_unstable();
        climbed.dedup_by_key(|(synset, _)| *synset);
        Cache::with(self, |cache| {
            let ancestor = |(synset, distance)| {
                let measure = || self.depth(synset, &mut FxHashMap::default());
                let depth = *cache.depths.entry(synset).or_insert_with(measure);
                Ancestor { synset, distance, depth }
            };
            Ancestry(climbed.into_iter().map(ancestor).collect())
        })
    }

    /// The synsets that `synset` is a kind, or an instance, of.
    pub fn hypernyms(&self, synset: SynsetId) -> impl Iterator<Item = SynsetId> {
        self.positioned_tables().flat_map(move |(table, at)| table.hypernyms(synset, at))
    }

    /// The synsets at and above `sense` with their distances, nearest first.
    fn climb(&self, sense: SynsetId) -> Vec<(SynsetId, u8)> {
        let mut reached = vec![(sense, 0)];
        let mut next = 0;
        while let Some(&(synset, distance)) = reached.get(next) {
            for parent in self.hypernyms(synset) {
                if reached.len() == MOST_ANCESTORS {
                    return reached;
                }
                if reached.iter().all(|&(seen, _)| seen != parent) {
                    reached.push((parent, distance + 1));
                }
            }
            next += 1;
        }
        reached
    }

    /// A synset still being measured counts as 0, which cuts the link that closes a cycle.
    fn depth(&self, synset: SynsetId, depths: &mut FxHashMap<SynsetId, u8>) -> u8 {
        if let Some(&depth) = depths.get(&synset) {
            return depth;
        }
        if depths.len() == MOST_ANCESTORS {
            return 0;
        }
        depths.insert(synset, 0);
        let parents = self.hypernyms(synset).take(MOST_ANCESTORS);
        let depth = 1 + parents.map(|parent| self.depth(parent, depths)).max().unwrap_or(0);
        depths.insert(synset, depth);
        depth
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::{PartOfSpeech, TableBuilder};

    #[test]
    fn agrees_with_the_usual_wordnet_figures() {
        let lexicon = Lexicon::builtin();
        let noun = |lemma| lexicon.ancestry(&lexicon.synsets(lemma, PartOfSpeech::Noun));
        for (a, b, expected) in [("oil", "petrol", 0.78), ("car", "auto", 1.0), ("car", "zxq", 0.0)]
        {
            let found = noun(a).wu_palmer(&noun(b));
            assert!((found - expected).abs() < 0.006, "{a} {b} {found}");
        }
    }

    #[test]
    fn cycles_and_endless_chains_end() {
        let mut builder = TableBuilder::default();
        let cycle = [(1, 3), (2, 3), (3, 4), (4, 3), (4, 4)];
        for (child, parent) in cycle.into_iter().chain((10..9000).map(|n| (n, n + 1))) {
            builder.add_hypernym(SynsetId::local(child), SynsetId::local(parent));
        }
        let lexicon = Lexicon::from_tables(vec![builder.pack()]);
        let ancestry = |number| lexicon.ancestry(&[SynsetId::local(number)]);
        assert_eq!(ancestry(1).wu_palmer(&ancestry(2)), 4.0 / 6.0);
        assert_eq!(ancestry(10).ancestors().len(), MOST_ANCESTORS);
    }
}
