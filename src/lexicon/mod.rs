//! What words mean: synsets, lemmas, parts of speech and relatedness.

use crate::text::{Text, Token};

/// One meaning. Two words are synonyms when they share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SynsetId(pub u32);

/// The synset tables in force: the built-in ones and any that were imported.
#[derive(Debug, Default)]
pub struct Lexicon {}

impl Lexicon {
    /// The tables that ship in the binary.
    pub fn builtin() -> Self {
        Self {}
    }

    /// A lexicon that knows no word.
    pub fn empty() -> Self {
        Self {}
    }

    /// Appends the synsets of every sense of every lemma that `token` can be a form of.
    pub fn synsets_into(&self, _text: &Text, _token: &Token, _synsets: &mut Vec<SynsetId>) {}
}
