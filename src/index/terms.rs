//! A text into chunks, and each chunk into the terms that it is found by.
//!
//! Everything here decides what an index stores: a change needs a new format version.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::text::{ByteSpan, Language, Rarity, Sound, Span, Stem, Text, Token};

/// Tokens in a chunk: more makes the index smaller, fewer makes each hit cheaper to load.
const CHUNK_TOKENS: usize = 500;

/// Tokens of the next chunk that a chunk's terms also cover, so a short copy is never split.
const OVERLAP_TOKENS: usize = 16;

/// Stop words in a skeleton: more tells texts apart, fewer survives edits.
const SKELETON_WORDS: usize = 6;

/// One skeleton in this many is kept, chosen by its hash so that every text keeps the same ones.
const SKELETON_SAMPLING: u64 = 4;

/// The commonest stem that is a term by itself: about one word in 8,000.
const RARE: Rarity = Rarity(36);

/// The commonest stem that a semantic index has a term for: about one word in 1,000.
const GUESSABLE: Rarity = Rarity(28);

/// A semantic index says in which of up to this many parts of a chunk a word is, since a whole
/// chunk holds too many guesses by chance. More tells chunks apart, fewer saves look-ups.
pub(crate) const PARTS: usize = 4;

/// The hash of a [`Clue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u64);

impl Term {
    /// The width of the hash: more bits collide less, fewer make the index smaller.
    pub const BITS: u32 = 40;

    fn of(clue: Clue, bytes: &[u8]) -> Self {
        Self::hash(clue as u64, bytes)
    }

    /// The term of the chunks that are mostly in `language`.
    pub(crate) fn of_language(language: Language) -> Self {
        Self::hash(u64::MAX, &[language as u8])
    }

    /// A semantic index's term for a stem in one part of a chunk, if the stem is rare enough.
    pub(crate) fn of_stem(stem: Stem, rarity: Rarity, part: usize) -> Option<Self> {
        (rarity >= GUESSABLE).then(|| Self::hash(1 << 32 | part as u64, &stem.0.to_le_bytes()))
    }

    /// Likewise for a sound.
    pub(crate) fn of_sound(sound: Sound, part: usize) -> Self {
        Self::hash(2 << 32 | part as u64, &sound.0)
    }

    fn hash(seed: u64, bytes: &[u8]) -> Self {
        Self(xxh3_64_with_seed(bytes, seed) >> (u64::BITS - Self::BITS))
    }
}

/// What a term stands for. Each kind survives a different sort of rewriting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    /// Three neighbouring content stems, in any order: copies and light edits.
    Shingle,
    /// A run of stop words and the gaps between them: text spun with synonyms.
    Skeleton,
    /// One rare stem: summaries, shuffles and thorough rewrites.
    RareStem,
}

/// A term at one place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    /// The term.
    pub term: Term,
    /// The position of its first token.
    pub position: u32,
    /// What it stands for.
    pub clue: Clue,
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
        let occurrences = occurrences(&tokens[first_token(chunk)..end]);
        let mut terms: Vec<_> = occurrences.iter().map(|occurrence| occurrence.term).collect();
        terms.push(Term::of_language(Language::of_most(&tokens[first_token(chunk)..end])));
        terms.sort_unstable();
        terms.dedup();
        Chunk { bytes: Span::new(first_byte(chunk), first_byte(chunk + 1)), terms }
    };
    (0..count).map(chunk).collect()
}

/// Adds to a chunk's terms what a semantic index has besides: the stems and sounds in each part.
pub(crate) fn add_semantic(terms: &mut Vec<Term>, text: &Text, tokens: &[Token]) {
    let parts = ((tokens.len() * PARTS + CHUNK_TOKENS / 2) / CHUNK_TOKENS).clamp(1, PARTS);
    for (position, token) in tokens.iter().enumerate().filter(|(_, token)| !token.word.is_stop) {
        let (part, word) = (position * parts / tokens.len(), &token.word);
        terms.extend(Term::of_stem(word.stem, word.rarity, part));
        terms.extend(Sound::of(text.spelling(token), word).map(|it| Term::of_sound(it, part)));
    }
    terms.sort_unstable();
    terms.dedup();
}

/// Every term of `tokens`: one [`Clue`] after another, each in order of position.
pub fn occurrences(tokens: &[Token]) -> Vec<Occurrence> {
    let stops = tokens.iter().filter(|token| token.word.is_stop).count();
    let mut words = [tokens.len() - stops, stops].map(Vec::with_capacity);
    for (position, token) in (0u32..).zip(tokens) {
        words[usize::from(token.word.is_stop)].push((position, token.word.stem, token.word.rarity));
    }
    let [content_words, stop_words] = words;
    let mut found = Vec::with_capacity(tokens.len());
    let occurrence =
        |clue, position, bytes: &[u8]| Occurrence { term: Term::of(clue, bytes), position, clue };

    found.extend(content_words.array_windows().map(|run: &[_; 3]| {
        let [a, b, c] = run.map(|(_, stem, _)| stem.0);
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        let stems = [least, a ^ b ^ c ^ least ^ most, most];
        occurrence(Clue::Shingle, run[0].0, stems.map(u32::to_le_bytes).as_flattened())
    }));

    let skeletons = stop_words.array_windows().map(|run: &[_; SKELETON_WORDS + 1]| {
        let bones: [_; SKELETON_WORDS] = std::array::from_fn(|at| {
            let gap = (run[at + 1].0 - run[at].0 - 1).min(2);
            (run[at].1.0 ^ gap).to_le_bytes()
        });
        occurrence(Clue::Skeleton, run[0].0, bones.as_flattened())
    });
    found.extend(skeletons.filter(|skeleton| skeleton.term.0.is_multiple_of(SKELETON_SAMPLING)));

    let rare = content_words.iter().filter(|&&(_, _, rarity)| rarity >= RARE);
    found.extend(
        rare.map(|&(position, stem, _)| {
            occurrence(Clue::RareStem, position, &stem.0.to_le_bytes())
        }),
    );
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(content: &str, clue: Clue) -> Vec<Term> {
        let found = occurrences(Text::new(content).tokens());
        found.iter().filter(|found| found.clue == clue).map(|found| found.term).collect()
    }

    #[test]
    fn a_shingle_ignores_order_inflection_and_stop_words() {
        let shingle = terms("The glacier carved the valley", Clue::Shingle);
        assert_eq!(shingle.len(), 1);
        assert_eq!(terms("valleys carved by glaciers", Clue::Shingle), shingle);
        assert_ne!(terms("valleys carved by rivers", Clue::Shingle), shingle);
    }

    #[test]
    fn skeletons_survive_the_change_of_every_content_word() {
        let frame = "It was in the X of a X that we X to X with her, and X for his X as if they had not \
                     been X by an X from which our X would X on its own X or at their X";
        let skeletons = terms(&frame.replace('X', "ice"), Clue::Skeleton);
        assert!(!skeletons.is_empty());
        assert_eq!(terms(&frame.replace('X', "fire"), Clue::Skeleton), skeletons);
    }
}
