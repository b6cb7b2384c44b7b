//! Which regions of a collection deserve the detailed analysis, against which part of the text.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::terms::{self, Clue, Term};
use super::votes::votes;
use super::{Address, ContentHash, Place, Postings, Result};
use crate::text::{Text, TokenSpan};

/// Chunks analysed for one window of a text. Only boilerplate comes near it, and a warning says so.
pub const MOST_CHUNKS_A_WINDOW: usize = 2_000;

/// Tokens of the suspicious text analysed on each side of a hit.
const MARGIN: u32 = 200;

/// A text of this many chunks is loaded whole, since a summary can draw on all of it.
const SHORT_TEXT: u32 = 5;

/// A stretch of the suspicious text, and consecutive chunks of one stored text.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The stored text.
    pub content: ContentHash,
    /// The chunks.
    pub chunks: Range<u32>,
    /// How many chunks the stored text has.
    pub chunk_count: u32,
    /// The tokens of the suspicious text.
    pub here: TokenSpan,
    /// The best vote that led here.
    pub score: f32,
}

impl Candidate {
    fn around(place: Place, here: TokenSpan, score: f32) -> Self {
        let Place { content, ordinal, chunk_count } = place;
        let chunks = match chunk_count {
            ..=SHORT_TEXT => 0..chunk_count,
            _ => ordinal.saturating_sub(1)..(ordinal + 2).min(chunk_count),
        };
        Self { content, chunks, chunk_count, here, score }
    }

    /// Whether analysing this covers `other` too.
    pub fn holds(&self, other: &Self) -> bool {
        self.here.hull(other.here) == self.here
            && self.chunks.start <= other.chunks.start
            && other.chunks.end <= self.chunks.end
    }

    /// Takes in `other` if the two touch in both texts.
    fn absorb(&mut self, other: &Self) -> bool {
        let touches = self.here.distance(other.here) == 0
            && self.chunks.start <= other.chunks.end
            && other.chunks.start <= self.chunks.end;
        if touches {
            self.here = self.here.hull(other.here);
            self.chunks =
                self.chunks.start.min(other.chunks.start)..self.chunks.end.max(other.chunks.end);
            self.score = self.score.max(other.score);
        }
        touches
    }
}

/// What retrieval found.
#[derive(Clone, Debug, Default)]
pub struct Candidates {
    /// In order of content, then best first.
    pub list: Vec<Candidate>,
    /// Whether some window had more than [`MOST_CHUNKS_A_WINDOW`].
    pub is_capped: bool,
}

/// The regions that `text` may have drawn on, leaving out the content `except`.
pub fn candidates(
    postings: &(impl Postings + ?Sized),
    text: &Text,
    except: Option<ContentHash>,
) -> Result<Candidates> {
    let unwanted =
        |address| Ok(except.is_some() && except == Some(postings.place(address)?.content));
    let mut found = Candidates::default();
    let mut hits = Vec::new();
    for of_one_window in votes(postings, text, unwanted)?.chunk_by(|a, b| a.window == b.window) {
        let first = hits.len();
        for vote in of_one_window {
            hits.push((postings.place(vote.address)?, vote.window, vote.score));
        }
        if of_one_window.len() > MOST_CHUNKS_A_WINDOW {
            hits[first..].sort_unstable_by(|a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0)));
            hits.truncate(first + MOST_CHUNKS_A_WINDOW);
            found.is_capped = true;
        }
    }

    Ok(Candidates { list: gather(hits, text), ..found })
}

/// Chunks, each with the window that voted for it and its score, into [`Candidates::list`].
pub(super) fn gather(mut hits: Vec<(Place, TokenSpan, f32)>, text: &Text) -> Vec<Candidate> {
    let mut list = Vec::new();
    hits.sort_unstable_by_key(|&(place, window, _)| (place.content, window, place.ordinal));
    for of_one_text in hits.chunk_by(|a, b| a.0.content == b.0.content) {
        let first = list.len();
        let mut open: Vec<Candidate> = Vec::new();
        for &(place, window, score) in of_one_text {
            let mut candidate =
                Candidate::around(place, window.widened(MARGIN, text.whole()), score);
            list.extend(open.extract_if(.., |earlier| earlier.here.end < candidate.here.start));
            open.retain(|earlier| !candidate.absorb(earlier));
            open.push(candidate);
        }
        list.append(&mut open);
        list[first..].sort_by(|a, b| b.score.total_cmp(&a.score));
    }
    list
}

/// Every stored text, whole, that may hold at least `least` of the shingles of `text`.
pub fn sharing_shingles(
    postings: &(impl Postings + ?Sized),
    text: &Text,
    least: usize,
) -> Result<Vec<Candidate>> {
    let shingles =
        terms::occurrences(text.tokens()).into_iter().filter(|found| found.clue == Clue::Shingle);
    let mut shingles: Vec<Term> = shingles.map(|found| found.term).collect();
    shingles.sort_unstable();
    // One term stands for every order of its stems, so each occurrence counts.
    let (distinct, counts): (Vec<_>, Vec<_>) =
        shingles.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).unzip();
    let mut by_chunk = FxHashMap::<Address, usize>::default();
    for (chunks, count) in postings.hits(&distinct, usize::MAX)?.iter().zip(counts) {
        chunks
            .into_iter()
            .flatten()
            .for_each(|&address| *by_chunk.entry(address).or_default() += count);
    }
    let mut by_text = BTreeMap::<_, usize>::new();
    for (address, count) in by_chunk {
        let place = postings.place(address)?;
        *by_text.entry((place.content, place.chunk_count)).or_default() += count;
    }
    let whole = |((content, chunk_count), shared)| Candidate {
        content,
        chunks: 0..chunk_count,
        chunk_count,
        here: text.whole(),
        score: shared as f32,
    };
    Ok(by_text.into_iter().filter(|&(_, shared)| shared >= least).map(whole).collect())
}
