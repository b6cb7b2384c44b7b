//! Each window of a suspicious text votes for the chunks that share its terms.
//!
//! Votes are local, so one copied paragraph surfaces beside a source that explains all the rest.
//! They are summed in order of position, so they never depend on where storage put a chunk.

use rustc_hash::FxHashMap;

use super::terms::{self, Clue, Occurrence, Term};
use super::{Address, Hits, Postings, Result};
use crate::text::{Span, Text, TokenSpan};

/// Tokens between the starts of windows, each of which is twice as long.
const STRIDE: u32 = 64;

/// Chunks above which a term of each [`Clue`] does not vote: more is thorough, fewer is quick.
const CAPS: [usize; 3] = [256, 64, 128];

/// What each [`Clue`]'s rarity counts for. Words of one topic come together, so stems count least.
const TRUST: [f32; 3] = [1.0, 1.0, 0.6];

/// Added to a collection's size when rarity is taken, so that terms count in a tiny one too.
const SMOOTHING_CHUNKS: f32 = 2000.0;

/// What a shingle weighs at least when the one before it is shared too: a run of them is a copy,
/// however many chunks hold it.
const RUN_WEIGHT: f32 = 9.0;

/// A run of this many shingles over the cap is text that is stored very many times.
const COMMON_RUN: usize = 3;

/// A chunk with this many votes is always analysed.
const STRONG: f32 = 34.0;

/// A chunk with fewer than this is never analysed.
const WEAK: f32 = 14.5;

/// Except in a small collection, where chance gives fewer: this many times the log of its size.
const WEAK_IF_SMALL: f32 = 1.7;

/// The best chunk of a window needs only this share of that.
const WEAK_IF_BEST: f32 = 0.8;

/// Between the two, the best few of each window are.
const RUNNERS_UP: usize = 4;

/// A chunk that one window voted for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vote {
    pub address: Address,
    pub window: TokenSpan,
    pub score: f32,
}

/// The votes that count, window by window. Chunks that are `unwanted` take no other's place.
pub(super) fn votes(
    postings: &(impl Postings + ?Sized),
    text: &Text,
    unwanted: impl Fn(Address) -> Result<bool>,
) -> Result<Vec<Vote>> {
    let occurrences = terms::occurrences(text.tokens());
    let mut lookups = Vec::new();
    for of_one_clue in occurrences.chunk_by(|a, b| a.clue == b.clue) {
        lookups.push(Lookup::new(postings, of_one_clue, CAPS[of_one_clue[0].clue as usize])?);
    }
    let common = lookups.first().map_or(Vec::new(), Lookup::common_runs);
    let common = Lookup::new(postings, &common, usize::MAX)?;

    let size = postings.chunk_count() as f32 + SMOOTHING_CHUNKS;
    let weak = WEAK.min(WEAK_IF_SMALL * (postings.chunk_count() as f32).ln());
    let mut tallies = FxHashMap::<Address, Tally>::default();
    let mut votes = Vec::new();
    for start in (0..text.whole().end.saturating_sub(STRIDE).max(1)).step_by(STRIDE as usize) {
        let window = Span::new(start, (start + 2 * STRIDE).min(text.whole().end));
        for lookup in &lookups {
            for Hit { number, clue, is_repeat, chunks } in lookup.within(window) {
                let rarity = if is_repeat { 0.0 } else { (size / chunks.len() as f32).ln() };
                let weight = TRUST[clue as usize] * rarity;
                for &address in chunks {
                    tallies.entry(address).or_default().add(number, clue, weight);
                }
            }
        }
        for hit in common.within(window) {
            for &address in hit.chunks {
                tallies.entry(address).or_default().score += STRONG / COMMON_RUN as f32 + 0.1;
            }
        }

        let scored =
            tallies.drain().map(|(address, tally)| Vote { address, window, score: tally.score });
        let mut ranked: Vec<Vote> =
            scored.filter(|vote| vote.score >= weak * WEAK_IF_BEST).collect();
        ranked.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        let (mut taken, mut last_score) = (0, f32::MAX);
        for vote in ranked {
            // Equal scores stand or fall together, since their order is an accident.
            let places = if vote.score < weak { 1 } else { RUNNERS_UP };
            if taken >= places && vote.score < STRONG && vote.score < last_score {
                break;
            }
            if !unwanted(vote.address)? {
                (taken, last_score) = (taken + 1, vote.score);
                votes.push(vote);
            }
        }
    }
    Ok(votes)
}

#[derive(Default)]
struct Tally {
    score: f32,
    /// The number of the shingle that would continue a run.
    next_shingle: Option<u32>,
}

impl Tally {
    fn add(&mut self, number: u32, clue: Clue, weight: f32) {
        let continues =
            clue == Clue::Shingle && self.next_shingle.replace(number + 1) == Some(number);
        self.score += if continues { RUN_WEIGHT } else { weight };
    }
}

/// An occurrence of a term that some chunks hold.
struct Hit<'a> {
    /// Its place among the occurrences of its clue.
    number: u32,
    clue: Clue,
    /// Whether the window had the term already.
    is_repeat: bool,
    chunks: &'a [Address],
}

/// Occurrences of one [`Clue`] in order of position, with the chunks that hold each.
struct Lookup<'a> {
    occurrences: &'a [Occurrence],
    /// For each occurrence, its term's place in `hits`, and where the term last occurred before it.
    terms: Vec<(u32, Option<u32>)>,
    hits: Hits,
}

impl<'a> Lookup<'a> {
    fn new(
        postings: &(impl Postings + ?Sized),
        occurrences: &'a [Occurrence],
        cap: usize,
    ) -> Result<Self> {
        let mut by_term: Vec<(Term, u32)> =
            occurrences.iter().map(|found| found.term).zip(0..).collect();
        by_term.sort_unstable();
        let (mut distinct, mut terms) = (Vec::new(), vec![(0, None); occurrences.len()]);
        for of_one_term in by_term.chunk_by(|a, b| a.0 == b.0) {
            let mut earlier = None;
            for &(_, number) in of_one_term {
                terms[number as usize] = (distinct.len() as u32, earlier);
                earlier = Some(occurrences[number as usize].position);
            }
            distinct.push(of_one_term[0].0);
        }
        drop(by_term);
        Ok(Self { occurrences, terms, hits: postings.hits(&distinct, cap)? })
    }

    fn chunks(&self, number: usize) -> Option<&[Address]> {
        self.hits.get(self.terms[number].0 as usize)
    }

    fn within(&self, window: TokenSpan) -> impl Iterator<Item = Hit<'_>> {
        let before = |position| self.occurrences.partition_point(|found| found.position < position);
        (before(window.start)..before(window.end)).filter_map(move |number| {
            let chunks = self.chunks(number).filter(|chunks| !chunks.is_empty())?;
            let is_repeat = self.terms[number].1.is_some_and(|earlier| earlier >= window.start);
            Some(Hit {
                number: number as u32,
                clue: self.occurrences[number].clue,
                is_repeat,
                chunks,
            })
        })
    }

    /// A few shingles from every stretch in which all are over the cap, so that no rarer evidence
    /// can lead to its sources.
    fn common_runs(&self) -> Vec<Occurrence> {
        let is_common = |&number: &usize| {
            self.occurrences[number].clue == Clue::Shingle && self.chunks(number).is_none()
        };
        let numbers: Vec<usize> = (0..self.occurrences.len()).filter(is_common).collect();
        let runs = numbers.chunk_by(|&a, &b| a + 1 == b);
        let stretches = runs.flat_map(|run| run.chunks(STRIDE as usize / 2));
        let samples = stretches.filter_map(|stretch| stretch.get(..COMMON_RUN));
        samples.flatten().map(|&number| self.occurrences[number]).collect()
    }
}
