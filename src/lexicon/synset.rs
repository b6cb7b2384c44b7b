//! The names of meanings and of word classes.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the four open word classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PartOfSpeech {
    /// A noun, common or proper.
    Noun,
    /// A verb.
    Verb,
    /// An adjective.
    Adjective,
    /// An adverb.
    Adverb,
}

impl PartOfSpeech {
    /// All four, in order.
    pub const ALL: [Self; 4] = [Self::Noun, Self::Verb, Self::Adjective, Self::Adverb];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["noun", "verb", "adjective", "adverb"][self as usize]
    }

    /// The part of speech that WordNet writes as `letter`.
    pub fn from_letter(letter: &str) -> Option<Self> {
        match letter {
            "n" => Some(Self::Noun),
            "v" => Some(Self::Verb),
            "a" | "s" => Some(Self::Adjective),
            "r" => Some(Self::Adverb),
            _ => None,
        }
    }
}

impl fmt::Display for PartOfSpeech {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A set of parts of speech, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Parts(pub u8);

impl Parts {
    pub const NONE: Self = Self(0);
    pub const NOUN: Self = Self::of(PartOfSpeech::Noun);
    pub const VERB: Self = Self::of(PartOfSpeech::Verb);
    pub const ADJECTIVE: Self = Self::of(PartOfSpeech::Adjective);
    pub const ALL: Self = Self(0b1111);

    pub const fn of(part: PartOfSpeech) -> Self {
        Self(1 << part as u8)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn others(self) -> Self {
        Self(Self::ALL.0 & !self.0)
    }

    pub fn shared_with(self, other: Self) -> Option<Self> {
        Some(Self(self.0 & other.0)).filter(|shared| shared.0 != 0)
    }

    pub fn contains(self, part: PartOfSpeech) -> bool {
        self.shared_with(Self::of(part)).is_some()
    }

    pub fn iter(self) -> impl Iterator<Item = PartOfSpeech> {
        PartOfSpeech::ALL.into_iter().filter(move |&part| self.contains(part))
    }
}

/// One meaning. Two words are synonyms when they share one.
///
/// The top byte names a numbering and the rest is a number in it. Princeton's and IndoWordNet's
/// numberings are shared by all tables, which lets one file give the words and another the links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SynsetId(pub u32);

impl SynsetId {
    const NUMBER_BITS: u32 = 24;
    /// Numberings below this one are Princeton's, one a part of speech.
    const INDO_WORDNET: u32 = 4;
    /// A table stores its own synsets under this numbering; a lexicon adds the table's position.
    const LOCAL: u32 = 5;

    pub(super) const LARGEST_NUMBER: u32 = (1 << Self::NUMBER_BITS) - 1;

    /// The synset at `offset` in a data file of Princeton WordNet 3.0, if a file can be that long.
    pub fn princeton(part: PartOfSpeech, offset: u32) -> Option<Self> {
        Self::numbered(part as u32, offset)
    }

    pub(super) fn indo_wordnet(number: u32) -> Option<Self> {
        Self::numbered(Self::INDO_WORDNET, number)
    }

    /// A synset that only one table knows.
    pub(super) fn local(number: u32) -> Self {
        Self(Self::LOCAL << Self::NUMBER_BITS | number & Self::LARGEST_NUMBER)
    }

    fn numbered(numbering: u32, number: u32) -> Option<Self> {
        (number <= Self::LARGEST_NUMBER).then_some(Self(numbering << Self::NUMBER_BITS | number))
    }

    fn numbering(self) -> u32 {
        self.0 >> Self::NUMBER_BITS
    }

    /// The lexicon's name for a synset that its table at `position` stores as `self`.
    pub(super) fn in_lexicon(self, position: u8) -> Self {
        match self.numbering() {
            Self::LOCAL => Self(self.0 + (u32::from(position) << Self::NUMBER_BITS)),
            _ => self,
        }
    }

    /// The inverse of [`Self::in_lexicon`], unless the synset is another table's own.
    pub(super) fn in_table(self, position: u8) -> Option<Self> {
        match self.numbering().checked_sub(Self::LOCAL) {
            Some(owner) => (owner == u32::from(position)).then_some(Self::local(self.0)),
            None => Some(self),
        }
    }
}

impl fmt::Display for SynsetId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let number = self.0 & Self::LARGEST_NUMBER;
        formatter.pad(&match self.numbering() {
            Self::INDO_WORDNET => format!("iwn-{number}"),
            table @ Self::LOCAL.. => format!("t{}-{number}", table - Self::LOCAL),
            part => format!("{number:08}-{}", ['n', 'v', 'a', 'r'][part as usize]),
        })
    }
}
