//! Finds the pairs of segments that share enough, without trying every pair.
//!
//! For each source segment, the words related to its own add their memberships to the suspicious
//! segments that hold them. That gives each one's similarity to it, and segments never reached have
//! none. No pair that passes the gate is lost.

use super::membership::Vocabulary;
use super::segments::Segmented;
use super::similarity::{Fit, Pair, Similarity};

/// Sums taken in another order may differ by this share.
const ROUNDING: f32 = 1e-4;

/// The similarity that a pair of segments must reach in both directions to be judged.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub similarity: Similarity,
    pub least: f32,
}

impl Gate {
    pub fn admits(self, pair: &Pair) -> bool {
        pair.similarities(self.similarity).iter().all(|&similarity| similarity >= self.least)
    }
}

/// A suspicious text, indexed by word.
pub(super) struct Suspicious<'a> {
    pub segmented: Segmented<'a>,
    pub vocabulary: Vocabulary,
    /// For each term, the segment of each of its occurrences.
    occurrences: Vec<Vec<u32>>,
}

impl<'a> Suspicious<'a> {
    pub fn new(segmented: Segmented<'a>) -> Self {
        let mut occurrences = vec![Vec::new(); segmented.terms.len()];
        for number in 0..segmented.segments.len() {
            for &word in segmented.side(number).words() {
                occurrences[word as usize].push(number as u32);
            }
        }
        Self { vocabulary: Vocabulary::new(&segmented), segmented, occurrences }
    }

    /// Visits the pairs that `gate` admits, in order of source segment.
    pub fn each_pair(&self, source: &Segmented, gate: Gate, mut visit: impl FnMut(&Pair)) {
        let here = &self.segmented;
        let links = self.vocabulary.links(source);
        let need = |number| {
            let weights = here.side(number).terms().map(|term| gate.similarity.weight(term));
            weights.sum::<f32>() * gate.least * (1.0 - ROUNDING)
        };
        let needs: Vec<_> = (0..here.segments.len()).map(need).collect();
        let (mut fits, mut related) = (vec![Fit::default(); here.terms.len()], Vec::new());
        let (mut sums, mut reached) = (vec![0.0; needs.len()], Vec::new());

        for there in (0..source.segments.len()).map(|number| source.side(number)) {
            for link in there.words().iter().flat_map(|&word| links.of(word)) {
                let fit = &mut fits[link.term as usize];
                if fit.best == 0.0 {
                    related.push(link.term as usize);
                }
                fit.add(link.degree);
            }
            for term in related.drain(..) {
                // A membership is never below the best degree, so this bounds both similarities.
                let membership = std::mem::take(&mut fits[term]).membership;
                let gain = membership * gate.similarity.weight(&here.terms[term]);
                for &number in &self.occurrences[term] {
                    if sums[number as usize] == 0.0 {
                        reached.push(number as usize);
                    }
                    sums[number as usize] += gain;
                }
            }
            for number in reached.drain(..) {
                if std::mem::take(&mut sums[number]) >= needs[number] {
                    let pair = Pair::new(here.side(number), there, &links);
                    if gate.admits(&pair) {
                        visit(&pair);
                    }
                }
            }
        }
    }
}
