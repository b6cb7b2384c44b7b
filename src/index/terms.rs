//! A text into chunks, and each chunk into the terms that it is found by.

use xxhash_rust::xxh3::xxh3_64;

use crate::text::{ByteSpan, Span, Text, Token};

/// Tokens in a chunk: more makes the index smaller, fewer makes each hit cheaper to load.
const CHUNK_TOKENS: usize = 500;

/// Tokens of the next chunk that a chunk's terms also cover, so a short copy is never split.
const OVERLAP_TOKENS: usize = 16;

/// The hash of a shingle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u64);

impl Term {
    /// The width of the hash: more bits collide less, fewer make the index smaller.
    pub const BITS: u32 = 40;
}

/// A stretch of a text that is stored and found as a unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    /// Its bytes. The chunks of a text tile it, and none begins inside a token.
    pub bytes: ByteSpan,
    /// Its terms, sorted and distinct.
    pub terms: Vec<Term>,
}

/// The chunks of `text`; there is always at least one.
pub fn chunks(text: &Text) -> Vec<Chunk> {
    let tokens = text.tokens();
    let count = ((tokens.len() + CHUNK_TOKENS / 2) / CHUNK_TOKENS).max(1);
    let first_token = |chunk: usize| tokens.len() * chunk / count;
    let first_byte = |chunk: usize| match first_token(chunk) {
        _ if chunk == 0 => 0,
        _ if chunk == count => text.as_str().len() as u32,
        token => text.extent(Span::of(token..token + 1)).start,
    };
    let chunk = |chunk| {
        let end = (first_token(chunk + 1) + OVERLAP_TOKENS).min(tokens.len());
        let shingles = shingles(&tokens[first_token(chunk)..end]);
        let mut terms: Vec<_> = shingles.into_iter().map(|(term, _)| term).collect();
        terms.sort_unstable();
        terms.dedup();
        Chunk { bytes: Span::new(first_byte(chunk), first_byte(chunk + 1)), terms }
    };
    (0..count).map(chunk).collect()
}

/// Each run of three stems that are not stop words, with the position of its first token.
pub fn shingles(tokens: &[Token]) -> Vec<(Term, u32)> {
    let content = (0..).zip(tokens).filter(|(_, token)| !token.word.is_stop);
    let stems: Vec<_> = content.map(|(at, token)| (token.word.stem.0.to_le_bytes(), at)).collect();
    let shingle = |run: &[([u8; 4], u32)]| {
        let hash = xxh3_64([run[0].0, run[1].0, run[2].0].as_flattened());
        (Term(hash >> (u64::BITS - Term::BITS)), run[0].1)
    };
    stems.windows(3).map(shingle).collect()
}
