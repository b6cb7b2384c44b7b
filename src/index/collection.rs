//! What a search needs from storage.

use std::ops::Range;
use std::sync::Arc;

use super::terms::Term;
use super::{ContentHash, Owner, Result};
use crate::text::{Position, Text};

/// A chunk, within one snapshot. The chunks of one content have consecutive addresses; beyond that
/// the order is an accident of history, so no answer may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

/// Which part of which text a chunk is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The text.
    pub content: ContentHash,
    /// The chunk's number in the text, from 0.
    pub ordinal: u32,
    /// How many chunks the text has.
    pub chunk_count: u32,
}

/// Consecutive chunks of a stored text, analysed.
#[derive(Clone, Debug)]
pub struct Region {
    /// Their text.
    pub text: Text,
    /// Where it begins in the document.
    pub origin: Position,
}

/// The live chunks that hold each of a batch of terms.
#[derive(Clone, Debug, Default)]
pub struct Hits {
    addresses: Vec<Address>,
    /// For each term, where its addresses end, and whether it is within the cap.
    terms: Vec<(u32, bool)>,
}

impl Hits {
    /// The chunks of the batch's `index`th term, or `None` if there are more than the cap.
    pub fn get(&self, index: usize) -> Option<&[Address]> {
        let start = index.checked_sub(1).map_or(0, |before| self.terms[before].0);
        let (end, is_within_cap) = self.terms[index];
        is_within_cap.then(|| &self.addresses[start as usize..end as usize])
    }

    /// [`Hits::get`] for each term in turn.
    pub fn iter(&self) -> impl Iterator<Item = Option<&[Address]>> {
        (0..self.terms.len()).map(|index| self.get(index))
    }

    /// Records the next term, reading no more of `chunks` than it takes to pass the cap.
    pub fn push(&mut self, chunks: impl IntoIterator<Item = Address>, cap: usize) {
        let start = self.addresses.len();
        self.addresses.extend(chunks.into_iter().take(cap.saturating_add(1)));
        if self.addresses.len() - start > cap {
            self.addresses.truncate(start);
            self.push_over_cap();
        } else {
            self.terms.push((self.end(), true));
        }
    }

    /// The hits of this batch of terms, then those of the next.
    pub fn followed_by(mut self, next: Self) -> Self {
        next.iter().for_each(|chunks| match chunks {
            Some(chunks) => self.push(chunks.iter().copied(), usize::MAX),
            None => self.push_over_cap(),
        });
        self
    }

    /// Records that the next term is in more chunks than the cap.
    pub fn push_over_cap(&mut self) {
        self.terms.push((self.end(), false));
    }

    fn end(&self) -> u32 {
        self.addresses.len().try_into().expect("a batch has under 32 GB of addresses")
    }
}

/// What ranking sees of a collection. Removed chunks are never counted or returned.
pub trait Postings: Sync {
    /// How many chunks it holds.
    fn chunk_count(&self) -> u64;

    /// The chunks that hold each of `terms`, which are sorted. A term in more than `cap` chunks is
    /// reported only as that.
    fn hits(&self, terms: &[Term], cap: usize) -> Result<Hits>;

    /// Which part of which text is at an address that [`Postings::hits`] gave.
    fn place(&self, address: Address) -> Result<Place>;
}

/// A collection that can be searched.
pub trait Collection: Postings {
    /// Some consecutive chunks of a text; the range is not empty.
    fn region(&self, content: ContentHash, chunks: Range<u32>) -> Result<Arc<Region>>;

    /// The documents that hold a text, in order of id.
    fn owners(&self, content: ContentHash) -> Result<Vec<Owner>>;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_batches_keep_each_terms_chunks() {
        let batch = |terms: &[&[u64]]| {
            let mut hits = Hits::default();
            terms.iter().for_each(|chunks| hits.push(chunks.iter().copied().map(Address), 2));
            hits
        };
        let terms: [&[u64]; 5] = [&[1, 2], &[3, 4, 5], &[], &[6], &[7, 8, 9]];
        assert!(batch(&terms[..2]).followed_by(batch(&terms[2..])).iter().eq(batch(&terms).iter()));
    }
}
