//! Terms into the chunks that hold them: from the files, or from memory once that is cheaper.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use tantivy::DocId;

use super::contain::contain;
use super::segment::Segment;
use super::terms::Located;
use crate::index::term_table::{Posting, TermTable};
use crate::index::terms::Term;
use crate::index::{Address, Hits, Result};

/// Records from which look-ups are most of a query, and so worth sharing among threads. The terms
/// of a smaller index fit in about 100 MB.
const LARGE: usize = 25_000;

const TERMS_IN_TASK: usize = 128;

/// Reading all of a small index's terms costs about as much as this many look-ups a record.
const LOOK_UPS_A_RECORD: usize = 8;

/// Fewer look-ups than this, as in a few queries, never lead to that.
pub(super) const FEWEST_FOR_MEMORY: usize = 20_000;

/// The look-ups in one commit's segments.
#[derive(Default)]
pub(super) struct LookUps {
    made: AtomicUsize,
    resident: OnceLock<Resident>,
}

struct Resident {
    terms: TermTable,
    /// The address of each of the table's chunks.
    addresses: Vec<Address>,
}

impl LookUps {
    pub fn hits(&self, segments: &[Segment], terms: &[Term], cap: usize) -> Result<Hits> {
        let records: usize = segments.iter().map(|segment| segment.max_doc() as usize).sum();
        if records >= LARGE {
            let parts = terms.par_chunks(TERMS_IN_TASK).map(|part| from_files(segments, part, cap));
            return parts.try_reduce(Hits::default, |first, second| Ok(first.followed_by(second)));
        }
        // Only the call that passes the mark reads them all, and no other waits for it.
        let before = self.made.fetch_add(terms.len(), Ordering::Relaxed);
        let mark = FEWEST_FOR_MEMORY.max(LOOK_UPS_A_RECORD * records);
        if (before..before + terms.len()).contains(&mark) {
            let _ = self.resident.set(contain("the list of terms", || Resident::read(segments))?);
        }
        match self.resident.get() {
            Some(all) => Ok(all.terms.hits(terms, cap, |chunk| all.addresses[chunk as usize])),
            None => from_files(segments, terms, cap),
        }
    }
}

impl Resident {
    fn read(segments: &[Segment]) -> Result<Self> {
        let (mut postings, mut addresses) = (Vec::new(), Vec::new());
        for (number, segment) in segments.iter().enumerate() {
            let first = addresses.len() as u32;
            addresses.extend((0..segment.max_doc()).map(|doc| address(number, doc)));
            segment.each_posting(|term, doc| postings.push(Posting::new(term, first + doc)))?;
        }
        Ok(Self { terms: TermTable::new(postings), addresses })
    }
}

fn from_files(segments: &[Segment], terms: &[Term], cap: usize) -> Result<Hits> {
    contain("the list of terms", || {
        let (mut hits, mut addresses, mut scratch) = (Hits::default(), Vec::new(), Vec::new());
        let mut found: Vec<_> = segments.iter().map(|_| Located::default()).collect();
        'terms: for &term in terms {
            let mut surely_live = 0;
            for (segment, found) in segments.iter().zip(&mut found) {
                let located = segment.terms.locate(term, found, &mut scratch);
                located.map_err(|error| segment.damaged(error))?;
                surely_live += found.count().saturating_sub(segment.deleted_count() as usize);
                if surely_live > cap {
                    hits.push_over_cap();
                    continue 'terms;
                }
            }
            for (number, (segment, found)) in segments.iter().zip(&found).enumerate() {
                segment.each_holder(found, |doc| addresses.push(address(number, doc)))?;
            }
            hits.push(addresses.drain(..), cap);
        }
        Ok(hits)
    })
}

fn address(segment: usize, doc: DocId) -> Address {
    Address((segment as u64) << 32 | u64::from(doc))
}

/// The number of an address's segment, and its document there.
pub(super) fn holder_of(Address(address): Address) -> (usize, DocId) {
    ((address >> 32) as usize, address as u32)
}
