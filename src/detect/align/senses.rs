//! The synsets of a run of words, laid out so that synonyms are found quickly.

use std::ops::Range;

use crate::lexicon::{Lexicon, SynsetId};
use crate::text::{Text, Token};

const FILTER_BITS: u32 = 10;

/// The synsets of some words of one text, one word after another.
pub(super) struct Senses {
    synsets: Vec<SynsetId>,
    /// Where each word's synsets end.
    ends: Vec<u32>,
}

impl Senses {
    pub(super) fn with_room(words: usize) -> Self {
        Self { synsets: Vec::with_capacity(words * 4), ends: Vec::with_capacity(words) }
    }

    /// Adds a word, with no synsets unless it is `wanted`.
    pub(super) fn push(&mut self, text: &Text, token: &Token, wanted: bool, lexicon: &Lexicon) {
        if wanted {
            lexicon.synsets_into(text, token, &mut self.synsets);
        }
        self.ends.push(self.synsets.len() as u32);
    }

    fn start(&self, word: usize) -> usize {
        word.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    /// Which of `words` share a synset with the probe's word. One may come more than once.
    pub(super) fn synonyms<'a>(
        &'a self,
        probe: &'a Probe,
        words: Range<usize>,
    ) -> impl Iterator<Item = usize> + 'a {
        let start = self.start(words.start);
        let synsets = (start..).zip(&self.synsets[start..self.start(words.end)]);
        let shared = synsets.filter(|(_, synset)| probe.has(**synset));
        shared.map(|(at, _)| self.ends.partition_point(|&end| end as usize <= at))
    }
}

/// One word's synsets, behind a filter that turns most others away with a single test.
pub(super) struct Probe {
    synsets: Vec<SynsetId>,
    filter: [bool; 1 << FILTER_BITS],
}

impl Probe {
    pub(super) fn new() -> Self {
        Self { synsets: Vec::with_capacity(64), filter: [false; 1 << FILTER_BITS] }
    }

    /// Aims at another word, and says whether that has any synsets.
    pub(super) fn aim(&mut self, text: &Text, token: &Token, lexicon: &Lexicon) -> bool {
        self.synsets.drain(..).for_each(|synset| self.filter[slot(synset)] = false);
        lexicon.synsets_into(text, token, &mut self.synsets);
        self.synsets.iter().for_each(|&synset| self.filter[slot(synset)] = true);
        !self.synsets.is_empty()
    }

    fn has(&self, synset: SynsetId) -> bool {
        self.filter[slot(synset)] && self.synsets.contains(&synset)
    }
}

fn slot(synset: SynsetId) -> usize {
    (synset.0.wrapping_mul(0x9e37_79b1) >> (u32::BITS - FILTER_BITS)) as usize
}
