//! Retrieval for a text that may share no word with its source. Each of its words comes with the
//! terms that the source may have had, and votes once for a chunk, by the best of them.

use rustc_hash::FxHashMap;

use super::candidates::{Candidate, gather};
use super::terms::Term;
use super::{Address, ContentHash, Postings, Result};
use crate::text::{Language, Span, Text, TokenSpan};

/// Tokens between the starts of windows, each of which is twice as long.
const STRIDE: u32 = 20;

/// Chunks above which a term does not vote: more is thorough, fewer is quick.
const CAP: usize = 1500;

/// Added to a collection's size when rarity is taken, so that terms count in a tiny one too.
const SMOOTHING_CHUNKS: f32 = 500.0;

/// Scales every term's trust. Lower favours many fair guesses over a few rare ones.
const DOUBT: f32 = 0.5;

/// The best chunks of each window that are screened.
const CHUNKS_A_WINDOW: usize = 16;

/// Up to this many more are, if they tie with the last of those.
const MOST_TIES: usize = 200;

/// An index barely holds a language if others have this many times its chunks.
const BARELY: usize = 20;

/// A language with more chunks than this is held, however large the index.
const PLENTY: usize = 2000;

/// A term that a source may hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub term: Term,
    /// Roughly the chance that a true source has it.
    pub trust: f32,
}

/// The regions that `text` may have drawn on. `wanted` gives the terms for each word of a window.
pub(crate) fn candidates(
    postings: &(impl Postings + ?Sized),
    text: &Text,
    wanted: impl Fn(TokenSpan) -> Vec<Vec<Wanted>>,
    except: Option<ContentHash>,
) -> Result<Vec<Candidate>> {
    let end = text.whole().end;
    let starts = (0..end.saturating_sub(STRIDE).max(1)).step_by(STRIDE as usize);
    let windows = starts.map(|start| Span::new(start, (start + 2 * STRIDE).min(end)));
    let mut terms = Vec::from_iter(windows.clone().flat_map(&wanted).flatten().map(|w| w.term));
    terms.sort_unstable();
    terms.dedup();
    let hits = postings.hits(&terms, CAP)?;
    let size = postings.chunk_count() as f32 + SMOOTHING_CHUNKS;

    let mut chosen = Vec::new();
    // Each chunk's score, and the last word that voted for it.
    let mut tallies = FxHashMap::<Address, (f32, usize)>::default();
    for window in windows {
        let mut votes = Vec::new();
        for (word, wanted) in (1..).zip(wanted(window)) {
            votes.extend(wanted.iter().filter_map(|wanted| {
                let chunks = hits.get(terms.binary_search(&wanted.term).ok()?)?;
                let weight = (DOUBT * wanted.trust * size / chunks.len() as f32).ln_1p();
                (!chunks.is_empty()).then_some((word, weight, wanted.term, chunks))
            }));
        }
        // A term that several words want votes once, too.
        votes.sort_by(|a, b| a.2.cmp(&b.2).then(b.1.total_cmp(&a.1)));
        votes.dedup_by_key(|vote| vote.2);
        votes.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        for (word, weight, _, chunks) in votes {
            for &address in chunks {
                let tally = tallies.entry(address).or_default();
                if tally.1 != word {
                    *tally = (tally.0 + weight, word);
                }
            }
        }

        let mut ranked: Vec<_> = tallies.drain().map(|(address, t)| (t.0, address)).collect();
        let mut best = Vec::new();
        for &(score, address) in leading(&mut ranked) {
            if best.get(CHUNKS_A_WINDOW - 1).is_some_and(|&(_, _, last)| score < last) {
                break;
            }
            let place = postings.place(address)?;
            best.extend((Some(place.content) != except).then_some((place, window, score)));
        }
        best.sort_by(|a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0)));
        chosen.extend(best.into_iter().take(CHUNKS_A_WINDOW + MOST_TIES));
    }
    Ok(gather(chosen, text))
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
