//! Which regions of a collection deserve the detailed analysis.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Address, ContentHash, Postings, Result, terms};
use crate::text::Text;

/// Chunks above which a term is too common to vote.
const COMMON: usize = 2_000;

/// Terms that a chunk must share with the suspicious text.
const LEAST_VOTES: u32 = 2;

/// Consecutive chunks of one text.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The text.
    pub content: ContentHash,
    /// The chunks.
    pub chunks: Range<u32>,
}

/// The regions that `text` may have drawn on, in order of content and position.
pub fn candidates(postings: &(impl Postings + ?Sized), text: &Text) -> Result<Vec<Candidate>> {
    let mut terms: Vec<_> = terms::shingles(text.tokens()).iter().map(|&(term, _)| term).collect();
    terms.sort_unstable();
    terms.dedup();
    let mut votes = FxHashMap::<Address, u32>::default();
    for &address in postings.hits(&terms, COMMON)?.iter().flatten().flatten() {
        *votes.entry(address).or_default() += 1;
    }
    let chosen = votes.into_iter().filter(|&(_, votes)| votes >= LEAST_VOTES);
    let mut places = chosen.map(|(at, _)| postings.place(at)).collect::<Result<Vec<_>>>()?;
    places.sort_unstable();

    let mut candidates: Vec<Candidate> = Vec::new();
    for place in places {
        let chunks = place.ordinal.saturating_sub(1)..(place.ordinal + 2).min(place.chunk_count);
        match candidates.last_mut() {
            Some(last) if last.content == place.content && last.chunks.end >= chunks.start => {
                last.chunks.end = chunks.end;
            }
            _ => candidates.push(Candidate { content: place.content, chunks }),
        }
    }
    Ok(candidates)
}
