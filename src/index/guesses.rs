//! Retrieval for a text that may share no word with its source. Each of its words comes with the
//! terms that the source may have had, and votes once for a part of a chunk, by the best of them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidates::{Candidate, gather};
use super::terms::{PARTS, Term};
use super::{Address, ContentHash, Hits, Place, Postings, Result};
use crate::text::{Language, Span, Text, TokenSpan};

/// Tokens between the starts of windows, each of which is twice as long.
const STRIDE: u32 = 20;

/// Windows whose terms are looked up together: more repeats fewer look-ups, fewer saves memory.
const WINDOWS_AT_ONCE: usize = 100;

/// Chunks above which a term does not vote: more is thorough, fewer is quick.
const CAP: usize = 2500;

/// Added to a collection's size when rarity is taken, so that terms count in a tiny one too.
const SMOOTHING_CHUNKS: f32 = 500.0;

/// Scales every term's trust. Lower favours many fair guesses over a few rare ones.
const DOUBT: f32 = 0.5;

/// The best chunks of each window that are screened.
const CHUNKS_A_WINDOW: usize = 8;

/// Up to this many more are, if they tie with the last of those.
const MOST_TIES: usize = 200;

/// An index barely holds a language if others have this many times its chunks.
const BARELY: usize = 20;

/// A language with more chunks than this is held, however large the index.
const PLENTY: usize = 2000;

/// A stem or sound that a source may hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    /// Its term in each part of a chunk.
    pub terms: [Term; PARTS],
    /// Roughly the chance that a true source has it.
    pub trust: f32,
}

/// The regions that `text` may have drawn on. `wanted` gives the guesses for each word of a window.
pub(crate) fn candidates(
    postings: &(impl Postings + ?Sized),
    text: &Text,
    wanted: impl Fn(TokenSpan) -> Vec<Vec<Wanted>> + Sync,
    except: Option<ContentHash>,
) -> Result<Vec<Candidate>> {
    let end = text.whole().end;
    let starts = (0..end.saturating_sub(STRIDE).max(1)).step_by(STRIDE as usize);
    let windows = Vec::from_iter(starts.map(|at| Span::new(at, (at + 2 * STRIDE).min(end))));
    let mut chosen = Vec::new();
    for windows in windows.chunks(WINDOWS_AT_ONCE) {
        let guesses = windows.iter().flat_map(|&window| wanted(window)).flatten();
        let holders = Holders::new(postings, guesses.flat_map(|guess| guess.terms).collect())?;
        let choose = |&window: &TokenSpan| {
            let best = best_chunks(postings, holders.scores(wanted(window)), except)?;
            Ok(Vec::from_iter(best.into_iter().map(|(place, score)| (place, window, score))))
        };
        chosen.extend(windows.par_iter().map(choose).collect::<Result<Vec<_>>>()?.concat());
    }
    Ok(gather(chosen, text))
}

/// The chunks that hold each of some terms.
struct Holders {
    terms: Vec<Term>,
    hits: Hits,
    /// The parts of chunks in the collection, smoothed.
    size: f32,
}

impl Holders {
    fn new(postings: &(impl Postings + ?Sized), mut terms: Vec<Term>) -> Result<Self> {
        terms.sort_unstable();
        terms.dedup();
        let size = (postings.chunk_count() as f32 + SMOOTHING_CHUNKS) * PARTS as f32;
        Ok(Self { hits: postings.hits(&terms, CAP)?, terms, size })
    }

    /// For each part, the chunks that have a guess there, unless it is too common.
    fn of(&self, guess: &Wanted) -> Option<Vec<&[Address]>> {
        guess.terms.iter().map(|term| self.hits.get(self.terms.binary_search(term).ok()?)).collect()
    }

    /// The score of each chunk's best part, from the guesses for each of a window's words.
    fn scores(&self, words: Vec<Vec<Wanted>>) -> Vec<(f32, Address)> {
        let mut votes = Vec::new();
        for (word, guesses) in (1u32..).zip(words) {
            votes.extend(guesses.iter().filter_map(|guess| {
                let parts = self.of(guess)?;
                let count: usize = parts.iter().map(|chunks| chunks.len()).sum();
                let weight = (DOUBT * guess.trust * self.size / count as f32).ln_1p();
                (count > 0).then_some((word, weight, guess.terms, parts))
            }));
        }
        // A guess that several words make votes once, too.
        votes.sort_by(|a, b| a.2.cmp(&b.2).then(b.1.total_cmp(&a.1)));
        votes.dedup_by_key(|vote| vote.2);
        votes.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));

        // Each part's score, and the last word that voted for it.
        let mut tallies = FxHashMap::<Address, [(f32, u32); PARTS]>::default();
        for (word, weight, _, parts) in votes {
            for (part, chunks) in parts.into_iter().enumerate() {
                for &address in chunks {
                    let tally = &mut tallies.entry(address).or_default()[part];
                    if tally.1 != word {
                        *tally = (tally.0 + weight, word);
                    }
                }
            }
        }
        let best = |parts: [(f32, u32); PARTS]| parts.iter().fold(0.0, |best, it| it.0.max(best));
        tallies.into_iter().map(|(address, parts)| (best(parts), address)).collect()
    }
}

/// The chunks to screen for one window, with their scores.
fn best_chunks(
    postings: &(impl Postings + ?Sized),
    mut scores: Vec<(f32, Address)>,
    except: Option<ContentHash>,
) -> Result<Vec<(Place, f32)>> {
    let mut best = Vec::new();
    for &(score, address) in leading(&mut scores) {
        if best.get(CHUNKS_A_WINDOW - 1).is_some_and(|&(_, last)| score < last) {
            break;
        }
        let place = postings.place(address)?;
        best.extend((Some(place.content) != except).then_some((place, score)));
    }
    best.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    best.truncate(CHUNKS_A_WINDOW + MOST_TIES);
    Ok(best)
}

/// The best [`MOST_TIES`] scores and any that equal the last of them, best first.
fn leading(ranked: &mut Vec<(f32, Address)>) -> &[(f32, Address)] {
    let by_score = |a: &(f32, Address), b: &(f32, Address)| b.0.total_cmp(&a.0);
    if ranked.len() > MOST_TIES {
        let least = ranked.select_nth_unstable_by(MOST_TIES, by_score).1.0;
        ranked.retain(|&(score, _)| score >= least);
    }
    ranked.sort_unstable_by(by_score);
    ranked
}

/// Whether nearly all of a collection is in other languages than `text`.
pub(crate) fn barely_holds_language_of(
    postings: &(impl Postings + ?Sized),
    text: &Text,
) -> Result<bool> {
    let few = (postings.chunk_count() as usize / BARELY).min(PLENTY);
    let term = Term::of_language(Language::of_most(text.tokens()));
    Ok(!text.tokens().is_empty() && postings.hits(&[term], few)?.get(0).is_some())
}
