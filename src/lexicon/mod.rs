//! What words mean: synsets, lemmas, parts of speech and relatedness.
//!
//! A [`Lexicon`] is a list of [`Table`]s, which are searched where they lie, so making one costs
//! nothing. Tables hold single words only, since a token never equals a phrase.

mod builder;
mod cache;
mod clues;
mod english;
mod hierarchy;
mod import;
mod lemmas;
mod synset;
mod table;
mod tagger;
mod vectors;

pub use builder::TableBuilder;
pub use clues::Clues;
pub use hierarchy::{Ancestor, Ancestry};
pub use import::{Import, ImportError, ImportFormat};
pub use lemmas::Reading;
pub use synset::{PartOfSpeech, SynsetId};
pub use table::Table;
pub use tagger::{LemmaId, Tag};
pub use vectors::WordVector;

use crate::text::{Text, Token, normalise};
use cache::Cache;
use table::{Entry, Meaning};

/// The synset tables in force: the built-in ones and any that were imported.
#[derive(Debug)]
pub struct Lexicon {
    tables: Vec<Table>,
    fingerprint: u64,
}

impl Lexicon {
    /// The most tables that one lexicon uses, the built-in ones included.
    pub const MOST_TABLES: usize = 200;

    /// The tables that ship in the binary.
    pub fn builtin() -> Self {
        Self::from_tables(Table::builtin())
    }

    /// A lexicon that knows no word.
    pub fn empty() -> Self {
        Self::from_tables(Vec::new())
    }

    /// A lexicon of these tables alone: usually [`Table::builtin`], then each import in order.
    pub fn from_tables(mut tables: Vec<Table>) -> Self {
        tables.truncate(Self::MOST_TABLES);
        let keys: Vec<u8> = tables.iter().flat_map(|table| table.key().to_le_bytes()).collect();
        Self { tables, fingerprint: xxhash_rust::xxh3::xxh3_64(&keys) }
    }

    /// A lexicon that knows only these groups of synonyms, in every part of speech.
    ///
    /// ```
    /// let lexicon = cribcheck::lexicon::Lexicon::from_groups(&[&["oil", "petrol"]]);
    /// assert_eq!(lexicon.synsets_of("Oils"), lexicon.synsets_of("petrol"));
    /// ```
    pub fn from_groups(groups: &[&[&str]]) -> Self {
        let mut builder = TableBuilder::default();
        for (group, number) in groups.iter().zip(0..) {
            for word in *group {
                builder.add_sense(word, None, SynsetId::local(number), 0);
            }
        }
        Self::from_tables(vec![builder.pack()])
    }

    /// Equal for lexicons with the same tables, so it can key a cache.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Appends, in ascending order, the synsets of every sense of every lemma that `token` can be
    /// a form of. Stop words have some too: "in" is also an inch.
    #[inline]
    pub fn synsets_into(&self, text: &Text, token: &Token, synsets: &mut Vec<SynsetId>) {
        Cache::with(self, |cache| {
            synsets
                .extend_from_slice(cache.synsets(token, || self.synsets_of(text.spelling(token))))
        })
    }

    /// What [`Lexicon::synsets_into`] gives for a word as it is written, without the cache.
    pub fn synsets_of(&self, spelling: &str) -> Vec<SynsetId> {
        let mut synsets = Vec::new();
        self.each_match(&normalise(spelling), |found| synsets.extend(found.senses.clone()));
        synsets.sort_unstable();
        synsets.dedup();
        synsets
    }

    /// The synsets of a normalised lemma in one part of speech, commonest first in each table.
    pub fn synsets(&self, lemma: &str, part: PartOfSpeech) -> Vec<SynsetId> {
        let mut synsets = Vec::new();
        for entry in self.entries(lemma).filter(|entry| entry.parts.contains(part)) {
            if let Meaning::Senses(senses) = entry.meaning {
                synsets.extend(senses);
            }
        }
        synsets
    }

    /// The words of each of `synsets`, in alphabetical order. This reads every table through.
    pub fn members(&self, synsets: &[SynsetId]) -> Vec<Vec<String>> {
        let mut members = vec![Vec::new(); synsets.len()];
        for (table, position) in self.positioned_tables() {
            for entry in table.all_entries(position) {
                let Meaning::Senses(senses) = entry.meaning else { continue };
                for sense in senses {
                    for (words, _) in members.iter_mut().zip(synsets).filter(|(_, s)| **s == sense)
                    {
                        words.push(String::from_utf8_lossy(entry.word).into_owned());
                    }
                }
            }
        }
        for words in &mut members {
            words.sort_unstable();
            words.dedup();
        }
        members
    }

    fn positioned_tables(&self) -> impl Iterator<Item = (&Table, u8)> {
        self.tables.iter().zip(0..)
    }

    fn entries<'a>(&'a self, word: &'a str) -> impl Iterator<Item = Entry<'a>> {
        let hash = table::hash(word);
        let tables = self.positioned_tables().filter(|(table, _)| table.may_have(word));
        tables.flat_map(move |(table, at)| table.entries(word, hash, at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub(super) fn are_synonyms(lexicon: &Lexicon, a: &str, b: &str) -> bool {
        let [a, b] = [a, b].map(|word| {
            let (text, mut synsets) = (Text::new(word), Vec::new());
            lexicon.synsets_into(&text, &text.tokens()[0], &mut synsets);
            synsets
        });
        a.iter().any(|synset| b.contains(synset))
    }

    #[test]
    fn inflected_synonyms_meet_in_any_sense() {
        let lexicon = Lexicon::builtin();
        for (a, b) in [("taught", "Instructs"), ("texts", "textbook's"), ("bigger", "largest")] {
            assert!(are_synonyms(&lexicon, a, b), "{a} {b}");
        }
        assert!(!are_synonyms(&lexicon, "oil", "petrol"));
    }

    #[test]
    fn lexicons_on_one_thread_keep_their_own_answers() {
        let fixture = Lexicon::from_groups(&[&["oil", "petrol"]]);
        for _ in 0..2 {
            assert!(are_synonyms(&fixture, "oil", "petrol"));
            assert!(!are_synonyms(&Lexicon::builtin(), "oil", "petrol"));
            assert!(!are_synonyms(&Lexicon::empty(), "oil", "oil"));
        }
    }

    #[test]
    fn groups_of_different_tables_stay_apart() {
        let tables = [["oil", "petrol"], ["cat", "moggy"]]
            .map(|group| Lexicon::from_groups(&[&group]).tables.remove(0));
        let lexicon = Lexicon::from_tables(tables.into());
        assert!(are_synonyms(&lexicon, "cat", "moggy"));
        assert!(!are_synonyms(&lexicon, "cat", "oil"));
        assert_eq!(lexicon.members(&lexicon.synsets_of("cats")), [["cat", "moggy"]]);
    }
}
