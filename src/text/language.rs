//! Which language's rules apply to a word.

use std::borrow::Cow;

use super::devanagari::is_devanagari;
use super::{Stem, Text, english, marathi, other_languages, unspaced};

/// The rules that a word is analysed by. The word's own script decides, never its neighbours, so
/// one document can mix languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// Words in the Latin script, and numbers.
    English,
    /// Words in Devanagari, and any word with a Devanagari suffix.
    Marathi,
    /// Pieces of Chinese, Japanese, Thai, Lao, Khmer or Burmese, which have no spaces.
    Unspaced,
    /// Words in any other script, and the function words of other European languages.
    Other,
}

impl Language {
    /// The language of a [normalised](super::normalise()) word.
    pub fn of(word: &str) -> Self {
        match word.chars().next() {
            Some(_) if word.ends_with(is_devanagari) => Self::Marathi,
            Some(_) if other_languages::is_latin_stop_word(word) => Self::Other,
            Some('\0'..='\u{24f}') => Self::English,
            Some(c) if unspaced::is_unspaced(c) => Self::Unspaced,
            _ => Self::Other,
        }
    }

    /// The stem of a normalised word.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        match self {
            Self::English => english::stem(word),
            Self::Marathi => marathi::stem(word).into(),
            Self::Unspaced => word.into(),
            Self::Other => other_languages::stem(word),
        }
    }

    pub(super) fn is_stop_word(self, word: &str) -> bool {
        match self {
            Self::English => english::is_stop_word(word),
            Self::Marathi => marathi::is_stop_word(word),
            Self::Unspaced => unspaced::is_stop_word(word),
            Self::Other => other_languages::is_stop_word(word),
        }
    }

    /// Whether a full stop after `word` leaves the sentence open.
    pub(super) fn is_abbreviation(self, word: &str) -> bool {
        match self {
            Self::English => english::is_abbreviation(word),
            Self::Marathi => marathi::is_abbreviation(word),
            Self::Unspaced | Self::Other => false,
        }
    }
}

/// The words of a list in `data/`, which has them between spaces, and comments after `#`.
pub(super) fn listed_words(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace)
}

impl Text {
    /// This text with every inflection taken as a word of its own, to measure what stemming adds.
    pub fn unstemmed(mut self) -> Self {
        self.tokens.iter_mut().for_each(|token| token.word.stem = Stem(token.word.form.0));
        self
    }
}
