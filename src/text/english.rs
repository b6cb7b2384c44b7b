//! English stems, stop words and abbreviations.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

static STOP_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| stop_words::get(stop_words::Language::English).iter().copied().collect());

const ABBREVIATIONS: &[&str] = &[
    "mr", "mrs", "ms", "messrs", "dr", "prof", "rev", "hon", "st", "mt", "sr", "jr", "gen", "col",
    "capt", "lt", "sgt", "gov", "sen", "rep", "vs", "cf", "viz", "al", "fig", "figs", "eq", "vol",
    "pp", "approx", "dept", "inc", "ltd", "co", "corp", "jan", "feb", "aug", "sept", "oct", "nov",
    "dec", "ph", "rs",
];

pub(super) fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
}

pub(super) fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(word)
}

pub(super) fn is_abbreviation(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z']) || ABBREVIATIONS.contains(&word)
}
