//! A collection that lives only in memory, for checking a set of texts against each other.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::terms::{self, Term};
use super::{Address, Collection, ContentHash, Hits, Owner, Place, Postings, Region, Result};
use crate::text::{ByteSpan, Locator, Position, Text};

/// Some texts, ready to be searched. They have no [owners](Collection::owners); ask for their
/// [members](Memory::members) instead.
pub struct Memory<'a> {
    contents: FxHashMap<ContentHash, Content<'a>>,
    places: Vec<Place>,
    /// Every term with a chunk that holds it, sorted.
    postings: Vec<(Term, Address)>,
    /// Where the postings of each value of a term's top bits begin, and then where they end. A
    /// search of the whole list would miss the cache at every step.
    starts: Vec<usize>,
    shift: u32,
}

struct Content<'a> {
    text: &'a Text,
    chunks: Vec<(ByteSpan, Position)>,
    members: Vec<usize>,
}

impl<'a> Memory<'a> {
    /// Indexes `texts`, identical ones once.
    pub fn new(texts: impl IntoIterator<Item = &'a Text>) -> Self {
        Self::of(texts, terms::chunks)
    }

    /// Indexes `texts` as a semantic index would.
    pub fn semantic(texts: impl IntoIterator<Item = &'a Text>) -> Self {
        Self::of(texts, |text| {
            let mut chunks = terms::chunks(text);
            for chunk in &mut chunks {
                let tokens = &text.tokens()[text.tokens_within(chunk.bytes).range()];
                terms::add_sounds(&mut chunk.terms, text, tokens);
            }
            chunks
        })
    }

    fn of(texts: impl IntoIterator<Item = &'a Text>, cut: fn(&Text) -> Vec<terms::Chunk>) -> Self {
        let texts: Vec<_> = texts.into_iter().collect();
        let analyse = |&text: &&'a Text| (text, ContentHash::of(text.as_str()), cut(text));
        let analysed: Vec<_> = texts.par_iter().map(analyse).collect();

        let mut contents = FxHashMap::default();
        let (mut places, mut postings) = (Vec::new(), Vec::new());
        for (member, (text, content, chunks)) in analysed.into_iter().enumerate() {
            let stored = contents.entry(content).or_insert_with(|| {
                for (ordinal, chunk) in (0..).zip(&chunks) {
                    let address = Address(places.len() as u64);
                    places.push(Place { content, ordinal, chunk_count: chunks.len() as u32 });
                    postings.extend(chunk.terms.iter().map(|&term| (term, address)));
                }
                let locator = Locator::new(text.as_str());
                let locate =
                    |chunk: &terms::Chunk| (chunk.bytes, locator.position(chunk.bytes.start));
                Content { text, chunks: chunks.iter().map(locate).collect(), members: Vec::new() }
            });
            stored.members.push(member);
        }
        postings.par_sort_unstable();
        let bits = (postings.len() / 8).max(1).ilog2();
        let (shift, mut starts) = (Term::BITS - bits, vec![0; (1 << bits) + 1]);
        postings.iter().for_each(|(term, _)| starts[(term.0 >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        Self { contents, places, postings, starts, shift }
    }

    /// The positions, among the texts given, of those that have this hash.
    pub fn members(&self, content: ContentHash) -> &[usize] {
        self.contents.get(&content).map_or(&[], |content| &content.members)
    }
}

impl Postings for Memory<'_> {
    fn chunk_count(&self) -> u64 {
        self.places.len() as u64
    }

    fn hits(&self, terms: &[Term], cap: usize) -> Result<Hits> {
        let mut hits = Hits::default();
        for &term in terms {
            let bucket = (term.0 >> self.shift) as usize;
            let near = &self.postings[self.starts[bucket]..self.starts[bucket + 1]];
            let from = &near[near.partition_point(|&(held, _)| held < term)..];
            if from.get(cap).is_some_and(|&(held, _)| held == term) {
                hits.push_over_cap();
            } else {
                hits.push(from.iter().map_while(|&(held, at)| (held == term).then_some(at)), cap);
            }
        }
        Ok(hits)
    }

    fn place(&self, address: Address) -> Result<Place> {
        Ok(self.places[address.0 as usize])
    }
}

impl Collection for Memory<'_> {
    fn region(&self, content: ContentHash, chunks: Range<u32>) -> Result<Arc<Region>> {
        let content = &self.contents[&content];
        let (first, origin) = content.chunks[chunks.start as usize];
        let bytes = first.hull(content.chunks[chunks.end as usize - 1].0);
        let text = match &content.text.as_str()[bytes.range()] {
            whole if whole.len() == content.text.as_str().len() => content.text.clone(),
            part => Text::new(part),
        };
        Ok(Arc::new(Region { text, origin }))
    }

    fn owners(&self, _content: ContentHash) -> Result<Vec<Owner>> {
        Ok(Vec::new())
    }
}
