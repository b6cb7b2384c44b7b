//! What one word can show of the other languages: stop words, and stems where the script all but
//! names the language. A word in Latin letters does not, so it is stemmed as English.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use super::language::listed_words;

/// Lists for languages that are written in neither Latin letters nor Devanagari.
const STOP_LISTS: [&str; 8] = ["ar", "be", "bn", "el", "he", "kk", "ru", "ta"];

static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    STOP_LISTS.into_iter().filter_map(stop_words::lookup).flatten().copied().collect()
});

static LATIN_STOP_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| listed_words(include_str!("../../data/european-stop.txt")).collect());

pub(super) fn stem(word: &str) -> Cow<'_, str> {
    let algorithm = match word.chars().next() {
        Some('\u{370}'..='\u{3ff}') => Algorithm::Greek,
        Some('\u{400}'..='\u{4ff}') => Algorithm::Russian,
        Some('\u{620}'..='\u{6ff}') => Algorithm::Arabic,
        Some('\u{b80}'..='\u{bff}') => Algorithm::Tamil,
        _ => return word.into(),
    };
    Stemmer::create(algorithm).stem(word)
}

pub(super) fn is_stop_word(word: &str) -> bool {
    is_latin_stop_word(word) || STOP_WORDS.contains(word)
}

pub(super) fn is_latin_stop_word(word: &str) -> bool {
    LATIN_STOP_WORDS.contains(word)
}

#[cfg(test)]
mod tests {
    use crate::text::Word;

    #[test]
    fn inflections_share_a_stem() {
        for (a, b) in
            [("книга", "Книгами"), ("δρόμος", "δρόμοι"), ("الكتاب", "كتاب"), ("மாணவர்", "மாணவர்கள்")]
        {
            assert_eq!(Word::of(a).stem, Word::of(b).stem, "{a}");
        }
    }

    #[test]
    fn every_stop_list_exists() {
        assert!(super::STOP_LISTS.iter().all(|code| stop_words::lookup(code).is_some()));
    }

    #[test]
    fn no_word_upsets_a_stemmer() {
        let mut random = fastrand::Rng::with_seed(3);
        for block in ['\u{370}', '\u{3ac}', '\u{400}', '\u{620}', '\u{b80}'] {
            let letters = block..=char::from_u32(block as u32 + 0x50).unwrap();
            for length in (1..9).cycle().take(2000) {
                let word: String = (0..length).map(|_| random.char(letters.clone())).collect();
                assert!(super::stem(&word).len() <= 4 * word.len());
            }
        }
    }
}
