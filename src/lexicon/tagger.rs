//! Parts of speech and lemmas for words in their sentences.

use xxhash_rust::xxh3::xxh3_64;

use super::cache::Cache;
use super::{Lexicon, PartOfSpeech};
use crate::text::{Text, Token};

/// The hash of a lemma's spelling, the same in every part of speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LemmaId(pub u32);

impl LemmaId {
    /// The hash of a lemma that is spelled out.
    pub fn of(lemma: &str) -> Self {
        Self(xxh3_64(lemma.as_bytes()) as u32)
    }
}

/// What a token is in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag {
    /// The hash of what [`Lexicon::lemma`] gives for it.
    pub lemma: LemmaId,
    /// Its part of speech. Function words get the nearest of the four.
    pub part: PartOfSpeech,
}

#[derive(Clone, Copy)]
pub(super) struct Profile(Tag);

impl Lexicon {
    /// One tag for each token of `text`.
    pub fn tag(&self, text: &Text) -> Vec<Tag> {
        Cache::with(self, |cache| {
            let tag = |token: &Token| cache.profile(token, || self.profile(text.spelling(token))).0;
            text.tokens().iter().map(tag).collect()
        })
    }

    fn profile(&self, spelling: &str) -> Profile {
        let is_verb = crate::text::marathi::is_verb_form(&crate::text::normalise(spelling));
        let unknown = if is_verb { PartOfSpeech::Verb } else { PartOfSpeech::Noun };
        let part = self.readings(spelling).first().map_or(unknown, |first| first.part);
        Profile(Tag { lemma: LemmaId::of(&self.lemma(spelling, part)), part })
    }
}
