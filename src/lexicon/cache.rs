//! Each thread's memory of the words that it has looked up.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::tagger::Profile;
use super::{Lexicon, SynsetId};
use crate::text::Token;

/// Words remembered by each thread: more saves look-ups, fewer saves memory.
const LIMIT: usize = 200_000;

#[derive(Default)]
pub(super) struct Cache {
    lexicon: u64,
    synset_ranges: FxHashMap<u64, (u32, u32)>,
    synsets: Vec<SynsetId>,
    profiles: FxHashMap<u64, Profile>,
    pub depths: FxHashMap<SynsetId, u8>,
}

/// A form's hash alone collides in a large vocabulary, and answers would depend on what came first.
fn key(token: &Token) -> u64 {
    u64::from(token.word.form.0) << 32 | u64::from(token.word.stem.0)
}

impl Cache {
    /// Lends this thread's cache, emptied if another lexicon filled it.
    #[inline]
    pub fn with<T>(lexicon: &Lexicon, work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static CACHE: RefCell<Cache> = RefCell::default());
        CACHE.with_borrow_mut(|cache| {
            let words = cache.synset_ranges.len().max(cache.profiles.len());
            if cache.lexicon != lexicon.fingerprint || words > LIMIT {
                *cache = Self { lexicon: lexicon.fingerprint, ..Self::default() };
            }
            work(cache)
        })
    }

    #[inline]
    pub fn synsets(&mut self, token: &Token, find: impl FnOnce() -> Vec<SynsetId>) -> &[SynsetId] {
        let &mut (start, end) = self.synset_ranges.entry(key(token)).or_insert_with(|| {
            let start = self.synsets.len() as u32;
            self.synsets.extend(find());
            (start, self.synsets.len() as u32)
        });
        &self.synsets[start as usize..end as usize]
    }

    pub fn profile(&mut self, token: &Token, find: impl FnOnce() -> Profile) -> Profile {
        *self.profiles.entry(key(token)).or_insert_with(find)
    }
}
