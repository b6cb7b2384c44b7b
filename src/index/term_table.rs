//! Which chunks hold each term, all in memory.

use rayon::prelude::*;

use super::terms::Term;
use super::{Address, Hits};

const CHUNK_BITS: u32 = u64::BITS - Term::BITS;

const TERMS_AT_ONCE: usize = 256;

/// A term, and the number of a chunk that holds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Posting(u64);

impl Posting {
    /// Chunks are numbered below this, which is some 50 GB of text.
    const CHUNKS: u32 = 1 << CHUNK_BITS;

    pub fn new(term: Term, chunk: u32) -> Self {
        assert!(chunk < Self::CHUNKS, "too many chunks to hold in memory");
        Self(term.0 << CHUNK_BITS | u64::from(chunk))
    }

    fn term(self) -> Term {
        Term(self.0 >> CHUNK_BITS)
    }

    fn chunk(self) -> u32 {
        self.0 as u32 % Self::CHUNKS
    }
}

pub(super) struct TermTable {
    postings: Vec<Posting>,
    /// Where the postings of each value of a term's top bits begin, and then where they end. A
    /// search of the whole list would miss the cache at every step.
    starts: Vec<usize>,
    shift: u32,
}

impl TermTable {
    pub fn new(mut postings: Vec<Posting>) -> Self {
        postings.par_sort_unstable();
        let bits = (postings.len() / 8).max(1).ilog2();
        let (shift, mut starts) = (Term::BITS - bits, vec![0; (1 << bits) + 1]);
        postings.iter().for_each(|held| starts[(held.term().0 >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        Self { postings, starts, shift }
    }

    /// What [`Postings::hits`](super::Postings::hits) gives, with the `address` of each chunk.
    pub fn hits(&self, terms: &[Term], cap: usize, address: impl Fn(u32) -> Address) -> Hits {
        let mut hits = Hits::default();
        for postings in terms.chunks(TERMS_AT_ONCE).flat_map(|terms| self.postings_of(terms)) {
            match postings.len() > cap {
                true => hits.push_over_cap(),
                false => hits.push(postings.iter().map(|held| address(held.chunk())), cap),
            }
        }
        hits
    }

    /// Each step has a loop of its own, so that its reads wait for memory together.
    fn postings_of(&self, terms: &[Term]) -> Vec<&[Posting]> {
        let near = |term: &Term| {
            let bucket = (term.0 >> self.shift) as usize;
            &self.postings[self.starts[bucket]..self.starts[bucket + 1]]
        };
        let mut found: Vec<_> = terms.iter().map(near).collect();
        for (near, &term) in found.iter_mut().zip(terms) {
            let start = near.partition_point(|held| held.term() < term);
            *near = &near[start..near.partition_point(|held| held.term() <= term)];
        }
        found
    }
}
