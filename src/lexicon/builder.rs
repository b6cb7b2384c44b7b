//! Packs words and links into a [`Table`].

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::synset::Parts;
use super::table::{self, CHECKSUM_BYTES, HEADER_BYTES, IRREGULAR};
use super::{PartOfSpeech, SynsetId, Table};
use crate::text::normalise;

/// More makes a table smaller and a look-up slower.
const WORDS_A_BUCKET: usize = 3;

/// An entry gives the lengths of its word and payload in one byte each.
const LONGEST_FIELD: usize = u8::MAX as usize;

/// A table being filled. The same calls always give the same bytes.
#[derive(Debug, Default)]
pub struct TableBuilder {
    lemmas: BTreeMap<(String, Parts), Lemma>,
    irregular_forms: BTreeSet<(String, Parts, String)>,
    links: BTreeSet<(SynsetId, SynsetId)>,
    phrases: usize,
    own_synsets: u32,
}

#[derive(Debug, Default)]
struct Lemma {
    uses: u16,
    synsets: Vec<SynsetId>,
}

impl TableBuilder {
    /// Gives `word` one more sense, in every part of speech if none is named. `uses` is how often
    /// a corpus has that sense. Phrases are left out.
    pub fn add_sense(
        &mut self,
        word: &str,
        part: Option<PartOfSpeech>,
        synset: SynsetId,
        uses: u16,
    ) {
        let Some(word) = single_word(word) else {
            self.phrases += 1;
            return;
        };
        let lemma = self.lemmas.entry((word, part.map_or(Parts::ALL, Parts::of))).or_default();
        lemma.uses = lemma.uses.saturating_add(uses);
        lemma.synsets.push(synset);
    }

    /// A synset that no other table has, unless the numbers have run out.
    pub fn new_synset(&mut self) -> Option<SynsetId> {
        self.own_synsets += 1;
        (self.own_synsets <= SynsetId::LARGEST_NUMBER).then(|| SynsetId::local(self.own_synsets))
    }

    /// Records a form that no rule leads back to its lemma, such as "taught".
    pub fn add_irregular_form(&mut self, form: &str, part: PartOfSpeech, lemma: &str) {
        if let (Some(form), Some(lemma)) = (single_word(form), single_word(lemma)) {
            self.irregular_forms.insert((form, Parts::of(part), lemma));
        }
    }

    /// Records that `child` is a kind of `parent`.
    pub fn add_hypernym(&mut self, child: SynsetId, parent: SynsetId) {
        self.links.insert((child, parent));
    }

    /// How many words, synsets and links it holds, and how many phrases it has left out.
    pub(super) fn counts(&self) -> [usize; 4] {
        let words: FxHashSet<_> = self.lemmas.keys().map(|(word, _)| word).collect();
        let synsets: FxHashSet<_> = self.lemmas.values().flat_map(|lemma| &lemma.synsets).collect();
        [words.len(), synsets.len(), self.links.len(), self.phrases]
    }

    /// The finished table.
    pub fn pack(&self) -> Table {
        let buckets = self.buckets();
        let mut bytes = vec![0; CHECKSUM_BYTES];
        let entry_bytes: usize = buckets.iter().map(Vec::len).sum();
        let length = HEADER_BYTES + 4 * (buckets.len() + 1) + 8 * self.links.len() + entry_bytes;
        let ends = buckets.iter().scan(0, |end, bucket| {
            *end += bucket.len();
            Some(*end)
        });
        let numbers = [length, buckets.len(), self.links.len(), 0].into_iter().chain(ends);
        let links = self.links.iter().flat_map(|(child, parent)| [child.0, parent.0]);
        bytes.extend(numbers.map(|number| number as u32).chain(links).flat_map(u32::to_le_bytes));
        bytes.extend(buckets.concat());
        let checksum = xxh3_64(&bytes[CHECKSUM_BYTES..]);
        bytes[..CHECKSUM_BYTES].copy_from_slice(&checksum.to_le_bytes());
        Table(bytes.into())
    }

    fn buckets(&self) -> Vec<Vec<u8>> {
        let count = (self.lemmas.len() + self.irregular_forms.len()) / WORDS_A_BUCKET + 1;
        let mut buckets = vec![Vec::new(); count];
        let mut write = |word: &str, flags: u8, uses: u16, payload: &[u8]| {
            let bucket = &mut buckets[table::bucket_of(table::hash(word), count)];
            bucket.extend([word.len() as u8, payload.len() as u8, flags]);
            bucket.extend([&uses.to_le_bytes(), word.as_bytes(), payload].concat());
        };
        for ((word, parts), lemma) in &self.lemmas {
            let mut seen = FxHashSet::default();
            let distinct = lemma.synsets.iter().filter(|&synset| seen.insert(synset));
            let payload: Vec<u8> = distinct.flat_map(|synset| synset.0.to_le_bytes()).collect();
            for senses in payload.chunks(LONGEST_FIELD / 4 * 4) {
                write(word, parts.0, lemma.uses, senses);
            }
        }
        for (form, parts, lemma) in &self.irregular_forms {
            write(form, parts.0 | IRREGULAR, 0, lemma.as_bytes());
        }
        buckets
    }
}

/// The normalised spelling of `word`, unless it is a phrase, an affix or too long to be a word.
fn single_word(word: &str) -> Option<String> {
    let word = word.trim();
    if word.contains(|c: char| c.is_whitespace() || c.is_ascii_punctuation() && c != '\'') {
        return None;
    }
    Some(normalise(word)).filter(|word| (1..=LONGEST_FIELD).contains(&word.len()))
}
