//! What is known about a word, worked out once for each spelling.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Language, Rarity, normalise};

/// Spellings remembered by each thread: more saves stemming, fewer saves memory.
const CACHE_LIMIT: usize = 200_000;

/// Longer tokens are not words of any language, and stemming them could take quadratic time.
const LONGEST_STEMMED: usize = 120;

/// The hash of a word's stem. It is the same in every process, so indexes can store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stem(pub u32);

impl Stem {
    /// The hash of a stem that is spelled out.
    pub fn of(stem: &str) -> Self {
        Self(xxh3_64(stem.as_bytes()) as u32)
    }
}

/// The hash of a word's normalised spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub u32);

/// A word apart from its place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// Equal for the inflections of one word.
    pub stem: Stem,
    /// Equal for the spellings of one inflection.
    pub form: Form,
    /// How rare the stem is in ordinary prose.
    pub rarity: Rarity,
    /// Whose rules analysed it.
    pub language: Language,
    /// Whether it is a function word, such as "the".
    pub is_stop: bool,
    /// Whether it starts with a digit, or is a small Roman numeral.
    pub is_number: bool,
    pub(super) is_abbreviation: bool,
}

impl Word {
    /// Analyses one word as it is written.
    pub fn of(spelling: &str) -> Self {
        let form = normalise(spelling);
        let language = Language::of(&form);
        let stem = match form.len() {
            ..=LONGEST_STEMMED => Stem::of(&language.stem(&form)),
            _ => Stem::of(&form),
        };
        // A Russian stop word such as "он" has been taken for a disguise, and is Latin in `form`.
        let is_stop = language.is_stop_word(&form)
            || !spelling.is_ascii()
                && form.is_ascii()
                && Language::Other.is_stop_word(&spelling.to_lowercase());
        Self {
            stem,
            form: Form(xxh3_64(form.as_bytes()) as u32),
            rarity: Rarity::of(stem, language, is_stop),
            language,
            is_stop,
            is_number: form.starts_with(char::is_numeric)
                || form.bytes().all(|byte| b"ivxl".contains(&byte)) && form != "ill",
            is_abbreviation: language.is_abbreviation(&form),
        }
    }
}

/// What the cache knows a spelling by: its bytes if it is short, as most are, or else their hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

impl Key {
    #[inline]
    pub(super) fn of(content: &str, word: Range<usize>) -> Self {
        let bytes = content.as_bytes();
        Self(match bytes[word.start..].first_chunk() {
            Some(&eight) if word.len() <= 8 => u64::from_be_bytes(eight) >> (64 - 8 * word.len()),
            _ => xxh3_64(&bytes[word]),
        })
    }
}

#[derive(Default)]
pub(super) struct WordCache(FxHashMap<Key, Word>);

impl WordCache {
    /// Lends this thread's cache.
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static CACHE: RefCell<WordCache> = RefCell::default());
        CACHE.with_borrow_mut(work)
    }

    #[inline]
    pub(super) fn word<'a>(&mut self, key: Key, spelling: impl FnOnce() -> &'a str) -> Word {
        match self.0.get(&key) {
            Some(&word) => word,
            None => self.learn(key, spelling()),
        }
    }

    #[cold]
    fn learn(&mut self, key: Key, spelling: &str) -> Word {
        if self.0.len() >= CACHE_LIMIT {
            self.0.clear();
        }
        *self.0.entry(key).or_insert(Word::of(spelling))
    }
}
