//! How close two English words are in meaning, for pairs that no synset joins: "puppy" and "dog".
//! `data/fit_word_vectors.py` writes the table.

use std::sync::LazyLock;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::Lexicon;
use crate::text::Stem;

const DIMENSIONS: usize = 64;
const LENGTH: f32 = 127.0;

/// The hash of each stem, and then the vector of each.
static FILE: &[u8] = include_bytes!("../../data/word-vectors.bin");
const WORDS: usize = FILE.len() / (4 + DIMENSIONS);

/// The row of each stem. It is kept small, since look-ups wait on memory.
static ROWS: LazyLock<FxHashMap<Stem, u32>> = LazyLock::new(|| {
    let stems = FILE[..WORDS * 4].as_chunks().0.iter().map(|&hash| Stem(u32::from_le_bytes(hash)));
    stems.zip(0..).collect()
});

/// A word's place among meanings.
#[derive(Clone, Copy, Debug)]
pub struct WordVector(&'static [u8; DIMENSIONS]);

impl WordVector {
    /// Close to nothing.
    pub const UNKNOWN: Self = Self(&[0; DIMENSIONS]);

    /// Its cosine with each of `others`: about 0 for unrelated words, and 0.7 for near synonyms.
    pub fn closeness(self, others: &[Self], cosines: &mut [f32]) {
        closeness(self, others, cosines);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn closeness(ours: WordVector, others: &[WordVector], cosines: &mut [f32]) {
    for (cosine, theirs) in cosines.iter_mut().zip(others) {
        let mut sum = 0;
        for at in 0..DIMENSIONS {
            sum += i32::from(ours.0[at] as i8) * i32::from(theirs.0[at] as i8);
        }
        *cosine = sum as f32 * (1.0 / (LENGTH * LENGTH));
    }
}

impl Lexicon {
    /// The vector of a common English stem. An [empty](Self::empty) lexicon has none.
    #[inline]
    pub fn vector(&self, stem: Stem) -> Option<WordVector> {
        let &row = ROWS.get(&stem).filter(|_| !self.tables.is_empty())?;
        Some(WordVector(&FILE[WORDS * 4..].as_chunks().0[row as usize]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Word;

    #[test]
    fn related_words_are_close_and_others_are_not() {
        let vector = |word| Lexicon::builtin().vector(Word::of(word).stem).unwrap();
        let mut cosines = [0.0; 2];
        vector("puppies").closeness(&["dog", "mortgage"].map(vector), &mut cosines);
        assert!(cosines[0] > 0.6 && cosines[1] < 0.3, "{cosines:?}");
        assert!(Lexicon::empty().vector(Word::of("dog").stem).is_none());
    }
}
