//! How close two English words are in meaning, for pairs that no synset joins: "puppy" and "dog".
//! `data/fit_word_vectors.py` writes the table.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Lexicon;
use crate::text::Stem;

const DIMENSIONS: usize = 64;
const LENGTH: f32 = 127.0;

static TABLE: LazyLock<FxHashMap<Stem, &[u8; DIMENSIONS]>> = LazyLock::new(|| {
    let bytes = include_bytes!("../../data/word-vectors.bin");
    let (hashes, vectors) = bytes.split_at(bytes.len() / (4 + DIMENSIONS) * 4);
    let stems = hashes.as_chunks().0.iter().map(|&hash| Stem(u32::from_le_bytes(hash)));
    stems.zip(vectors.as_chunks().0).collect()
});

/// A word's place among meanings.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub struct WordVector([i16; DIMENSIONS]);

impl WordVector {
    /// Close to nothing.
    pub const UNKNOWN: Self = Self([0; DIMENSIONS]);

    /// The cosine of two vectors: about 0 for unrelated words, and 0.7 for near synonyms.
    #[inline]
    pub fn closeness(&self, other: &Self) -> f32 {
        let products = self.0.iter().zip(&other.0).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.sum::<i32>() as f32 * (1.0 / (LENGTH * LENGTH))
    }
}

impl Lexicon {
    /// The vector of a common English stem. An [empty](Self::empty) lexicon has none.
    #[inline]
    pub fn vector(&self, stem: Stem) -> Option<WordVector> {
        let bytes = TABLE.get(&stem).filter(|_| !self.tables.is_empty())?;
        let mut vector = WordVector::UNKNOWN;
        vector.0.iter_mut().zip(*bytes).for_each(|(wide, &byte)| *wide = i16::from(byte as i8));
        Some(vector)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Word;

    #[test]
    fn related_words_are_close_and_others_are_not() {
        let vector = |word| Lexicon::builtin().vector(Word::of(word).stem).unwrap();
        assert!(vector("puppies").closeness(&vector("dog")) > 0.6);
        assert!(vector("puppies").closeness(&vector("mortgage")) < 0.3);
        assert!(Lexicon::empty().vector(Word::of("dog").stem).is_none());
    }
}
