//! A collection that lives only in memory, for checking a set of texts against each other.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::term_table::{Posting, TermTable};
use super::terms::{self, Term};
use super::{Address, Collection, ContentHash, Hits, Owner, Place, Postings, Region, Result};
use crate::text::{ByteSpan, Locator, Position, Text};

/// Some texts, ready to be searched. They have no [owners](Collection::owners); ask for their
/// [members](Memory::members) instead.
pub struct Memory<'a> {
    contents: FxHashMap<ContentHash, Content<'a>>,
    places: Vec<Place>,
    terms: TermTable,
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
                terms::add_semantic(&mut chunk.terms, text, tokens);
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
                    let number = places.len() as u32;
                    places.push(Place { content, ordinal, chunk_count: chunks.len() as u32 });
                    postings.extend(chunk.terms.iter().map(|&term| Posting::new(term, number)));
                }
                let locator = Locator::new(text.as_str());
                let locate =
                    |chunk: &terms::Chunk| (chunk.bytes, locator.position(chunk.bytes.start));
                Content { text, chunks: chunks.iter().map(locate).collect(), members: Vec::new() }
            });
            stored.members.push(member);
        }
        Self { contents, places, terms: TermTable::new(postings) }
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
        Ok(self.terms.hits(terms, cap, |number| Address(number.into())))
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
