//! A packed table of words and hypernym links, read where it lies.
//!
//! All numbers are little-endian:
//!
//! | Part | Holds |
//! |---|---|
//! | header | xxh3 of all that follows it (u64), then the table's length, buckets and links (u32) |
//! | buckets | where each bucket's entries start, and where the last ends (u32) |
//! | links | child and parent synsets (u32 each), ascending |
//! | entries | word length, payload length, flags (u8), uses (u16), word, payload |
//!
//! The flags are the parts of speech and [`IRREGULAR`]. The payload is synsets (u32), or the lemma
//! of an irregular form.

use std::borrow::Cow;
use std::{fmt, iter, slice};

use xxhash_rust::xxh3::xxh3_64;

use super::SynsetId;
use super::synset::Parts;

/// Large enough that a table is some tens of rows in a store, each of them cheap to read.
const PAGE_BYTES: usize = 64 * 1024;

pub(super) const CHECKSUM_BYTES: usize = 8;
pub(super) const HEADER_BYTES: usize = CHECKSUM_BYTES + 12;
pub(super) const IRREGULAR: u8 = 0x80;

static WORDNET: &[u8] = include_bytes!("../../data/wordnet-words.table");

/// Words with their synsets, and synsets with their hypernyms.
#[derive(Clone, PartialEq, Eq)]
pub struct Table(pub(super) Cow<'static, [u8]>);

/// What a table says of one word in some parts of speech.
pub(super) struct Entry<'a> {
    pub word: &'a [u8],
    pub parts: Parts,
    /// How often a sense-tagged corpus has the word; 0 if nobody counted.
    pub uses: u16,
    pub meaning: Meaning<'a>,
}

pub(super) enum Meaning<'a> {
    Senses(Senses<'a>),
    /// The word is an irregular form of this lemma.
    FormOf(&'a [u8]),
}

#[derive(Clone)]
pub(super) struct Senses<'a> {
    stored: slice::Iter<'a, [u8; 4]>,
    position: u8,
}

impl Iterator for Senses<'_> {
    type Item = SynsetId;

    fn next(&mut self) -> Option<SynsetId> {
        self.stored.next().map(|&id| SynsetId(u32::from_le_bytes(id)).in_lexicon(self.position))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.stored.size_hint()
    }
}

pub(super) fn hash(word: &str) -> u32 {
    xxh3_64(word.as_bytes()) as u32
}

pub(super) fn bucket_of(hash: u32, buckets: usize) -> usize {
    ((u64::from(hash) * buckets as u64) >> 32) as usize
}

fn number_at(bytes: &[u8], at: usize) -> usize {
    bytes[at..].first_chunk().map_or(0, |&number| u32::from_le_bytes(number) as usize)
}

impl Table {
    /// Changes whenever the same imported files would give another table. Part of a stored
    /// import's key.
    pub const VERSION: u32 = 1;

    /// The tables that ship in the binary: English words, English hypernyms and Marathi words.
    pub fn builtin() -> Vec<Self> {
        let tables: [&'static [u8]; 3] = [
            WORDNET,
            include_bytes!("../../data/wordnet-hypernyms.table"),
            include_bytes!("../../data/marathi-synonyms.table"),
        ];
        tables.map(|bytes| Self(bytes.into())).into()
    }

    /// A hash of the content, which costs nothing to read.
    pub fn key(&self) -> u64 {
        self.0.first_chunk().map_or(0, |&checksum| u64::from_le_bytes(checksum))
    }

    /// Whether it has any word. Without one it serves only [`Lexicon::ancestry`](super::Lexicon).
    fn has_words(&self) -> bool {
        self.entries_start() < self.0.len()
    }

    /// Whether it is worth searching for `word`. Princeton's table is large, and all ASCII.
    pub(super) fn may_have(&self, word: &str) -> bool {
        self.has_words()
            && (word.is_ascii() || self.0[..CHECKSUM_BYTES] != WORDNET[..CHECKSUM_BYTES])
    }

    /// The table cut into pages, for a store to keep under their numbers, counted from 0.
    pub fn pages(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.chunks(PAGE_BYTES)
    }

    /// Joins stored pages, or gives `None` if any is missing or damaged.
    pub fn from_pages<Page: AsRef<[u8]>>(
        mut page: impl FnMut(u32) -> Option<Page>,
    ) -> Option<Self> {
        let mut bytes = page(0)?.as_ref().to_vec();
        let length = number_at(bytes.get(..HEADER_BYTES)?, CHECKSUM_BYTES);
        bytes.try_reserve_exact(length.checked_sub(bytes.len())?).ok()?;
        for number in 1..length.div_ceil(PAGE_BYTES) as u32 {
            bytes.extend_from_slice(page(number)?.as_ref());
        }
        let table = Self(bytes.into());
        (table.key() == xxh3_64(&table.0[CHECKSUM_BYTES..])).then_some(table)
    }

    /// The entries for `word`, in a table that is at `position` in its lexicon.
    pub(super) fn entries<'a>(
        &'a self,
        word: &'a str,
        hash: u32,
        position: u8,
    ) -> impl Iterator<Item = Entry<'a>> {
        let at = HEADER_BYTES + 4 * bucket_of(hash, self.bucket_count());
        let bucket = number_at(&self.0, at)..number_at(&self.0, at + 4);
        read_entries(&self.0[self.entries_start()..][bucket], position)
            .filter(move |entry| entry.word == word.as_bytes())
    }

    pub(super) fn all_entries(&self, position: u8) -> impl Iterator<Item = Entry<'_>> {
        read_entries(&self.0[self.entries_start()..], position)
    }

    pub(super) fn hypernyms(&self, of: SynsetId, position: u8) -> impl Iterator<Item = SynsetId> {
        let (links, _) = self.0[self.links_start()..self.entries_start()].as_chunks::<8>();
        let end = |link: &[u8; 8], at| SynsetId(number_at(link, at) as u32);
        of.in_table(position).into_iter().flat_map(move |child| {
            links[links.partition_point(|link| end(link, 0) < child)..]
                .iter()
                .take_while(move |link| end(link, 0) == child)
                .map(move |link| end(link, 4).in_lexicon(position))
        })
    }

    fn bucket_count(&self) -> usize {
        number_at(&self.0, CHECKSUM_BYTES + 4)
    }

    fn links_start(&self) -> usize {
        HEADER_BYTES + 4 * (self.bucket_count() + 1)
    }

    fn entries_start(&self) -> usize {
        self.links_start() + 8 * number_at(&self.0, CHECKSUM_BYTES + 8)
    }
}

fn read_entries(mut bytes: &[u8], position: u8) -> impl Iterator<Item = Entry<'_>> {
    iter::from_fn(move || {
        let (&[word_length, payload_length, flags, low, high], rest) = bytes.split_first_chunk()?;
        let (word, rest) = rest.split_at_checked(word_length.into())?;
        let (payload, rest) = rest.split_at_checked(payload_length.into())?;
        bytes = rest;
        let meaning = match flags & IRREGULAR {
            0 => Meaning::Senses(Senses { stored: payload.as_chunks().0.iter(), position }),
            _ => Meaning::FormOf(payload),
        };
        let (parts, uses) = (Parts(flags & !IRREGULAR), u16::from_le_bytes([low, high]));
        Some(Entry { word, parts, uses, meaning })
    })
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Table({:016x}, {} bytes)", self.key(), self.0.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_give_the_table_back_unless_one_is_missing_or_damaged() {
        let restore = |pages: &[Vec<u8>]| Table::from_pages(|number| pages.get(number as usize));
        for table in Table::builtin() {
            let mut pages: Vec<Vec<u8>> = table.pages().map(Vec::from).collect();
            assert_eq!(restore(&pages), Some(table));
            assert_eq!(restore(&pages[..pages.len() - 1]), None);
            *pages.last_mut().unwrap().last_mut().unwrap() ^= 1;
            assert_eq!(restore(&pages), None);
            pages[0].truncate(10);
            assert_eq!(restore(&pages), None);
        }
    }
}
