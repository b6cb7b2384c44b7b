//! One text against a collection: retrieval, then the detailed analysis on the hits only.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::detect::papers::ShingleSet;
use crate::detect::{Detector, Passage, Retrieval, Settings};
use crate::index::candidates::{
    Candidate, Candidates, MOST_CHUNKS_A_WINDOW, candidates, sharing_shingles,
};
use crate::index::{Collection, ContentHash, Owner, Region, Result};
use crate::lexicon::Lexicon;
use crate::text::{Text, TokenSpan};

/// A passage this near, in tokens, to the edge of what was analysed may go on beyond it.
const EDGE: u32 = 80;

/// What a search found.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The texts that share a passage with the suspicious one, in order of hash.
    pub sources: Vec<FoundSource>,
    /// Limits that the search ran into, a sentence each.
    pub warnings: Vec<String>,
}

/// A stored text that shares at least one passage with the suspicious text.
#[derive(Clone, Debug)]
pub struct FoundSource {
    /// Its hash.
    pub content: ContentHash,
    /// The documents that hold it, in order of id.
    pub owners: Vec<Owner>,
    /// Its parts that hold passages, in order.
    pub regions: Vec<FoundRegion>,
}

/// Part of a source, and the passages that came from it.
#[derive(Clone, Debug)]
pub struct FoundRegion {
    /// The part.
    pub region: Arc<Region>,
    /// The passages; their source side counts the tokens of `region`.
    pub passages: Vec<Passage>,
}

/// Finds the passages of `text` that came from `collection`, leaving out the content `except`.
pub fn search(
    collection: &(impl Collection + ?Sized),
    text: &Text,
    lexicon: &Lexicon,
    settings: &Settings,
    except: Option<ContentHash>,
) -> Result<Found> {
    let candidates = match settings.retrieval {
        Retrieval::Local => candidates(collection, text, except)?,
        Retrieval::Jaccard { threshold } => by_jaccard(collection, text, threshold, except)?,
    };
    let analysis = Analysis { collection, text, detector: Detector::new(text, lexicon, settings) };
    let of_each_source = candidates.list.par_chunk_by(|a, b| a.content == b.content);
    let sources = of_each_source.filter_map(|candidates| analysis.source(candidates).transpose());
    let capped = candidates.is_capped.then(|| {
        format!("A passage matches more than {MOST_CHUNKS_A_WINDOW} places in the index; only that many were examined.")
    });
    let mut sources = sources.collect::<Result<_>>()?;
    if let Some(aligner) = analysis.detector.sentence_aligner() {
        super::semantic::add_passages(&mut sources, collection, text, aligner, except)?;
    }
    Ok(Found { sources, warnings: Vec::from_iter(capped) })
}

/// The 2010 paper's candidates. The index rules out most texts; the rest are loaded and measured.
fn by_jaccard(
    collection: &(impl Collection + ?Sized),
    text: &Text,
    threshold: f64,
    except: Option<ContentHash>,
) -> Result<Candidates> {
    let ours = ShingleSet::of(text);
    let mut list = Vec::new();
    for candidate in sharing_shingles(collection, text, (threshold * ours.count() as f64) as usize)?
    {
        if Some(candidate.content) != except {
            let source = collection.region(candidate.content, candidate.chunks.clone())?;
            list.extend(
                (ours.jaccard(&ShingleSet::of(&source.text)) >= threshold).then_some(candidate),
            );
        }
    }
    Ok(Candidates { list, is_capped: false })
}

struct Analysis<'a, C: ?Sized> {
    collection: &'a C,
    text: &'a Text,
    detector: Detector<'a>,
}

impl<C: Collection + ?Sized> Analysis<'_, C> {
    fn source(&self, candidates: &[Candidate]) -> Result<Option<FoundSource>> {
        let mut analysed: Vec<Candidate> = Vec::new();
        let mut regions = Vec::new();
        for candidate in candidates {
            if !analysed.iter().take(64).any(|done| done.holds(candidate)) {
                let (grown, region) = self.region(candidate.clone())?;
                analysed.push(grown);
                regions.extend((!region.passages.is_empty()).then_some(region));
            }
        }
        if regions.is_empty() {
            return Ok(None);
        }
        drop_repeats(&mut regions);
        let content = candidates[0].content;
        Ok(Some(FoundSource { content, owners: self.collection.owners(content)?, regions }))
    }

    /// Analyses a candidate, doubling it in every direction in which a passage nears its edge.
    fn region(&self, mut candidate: Candidate) -> Result<(Candidate, FoundRegion)> {
        candidate.here = self.detector.scope(candidate.here);
        loop {
            let region = self.collection.region(candidate.content, candidate.chunks.clone())?;
            let passages = self.detector.passages_within(&region.text, candidate.here);
            let growth = |side: fn(&Passage) -> TokenSpan, bounds: TokenSpan, step: u32| {
                let reach = passages.iter().map(side).reduce(TokenSpan::hull);
                let nears =
                    |gap: Option<u32>| if gap.is_some_and(|gap| gap < EDGE) { step } else { 0 };
                (
                    nears(reach.map(|r| r.start - bounds.start)),
                    nears(reach.map(|r| bounds.end - r.end)),
                )
            };
            let Candidate { here, ref chunks, chunk_count, .. } = candidate;
            let (back, on) = growth(|passage| passage.here, here, here.len());
            let here = TokenSpan::new(
                here.start.saturating_sub(back),
                (here.end + on).min(self.text.whole().end),
            );
            let (back, on) =
                growth(|passage| passage.there, region.text.whole(), chunks.len() as u32);
            let chunks = chunks.start.saturating_sub(back)..(chunks.end + on).min(chunk_count);
            let grown = Candidate { here, chunks, ..candidate };
            if grown == candidate {
                return Ok((candidate, FoundRegion { region, passages }));
            }
            candidate = grown;
        }
    }
}

/// Regions of one source can overlap, or repeat each other. Of the passages that they give for the
/// same words, only the one with the most matching words stays.
fn drop_repeats(regions: &mut Vec<FoundRegion>) {
    if regions.len() < 2 {
        return;
    }
    let numbered = regions.iter_mut().enumerate();
    let mut passages: Vec<(usize, Passage)> = numbered
        .flat_map(|(at, region)| region.passages.drain(..).map(move |passage| (at, passage)))
        .collect();
    let matching = |passage: &Passage| passage.score.sqrt() * passage.here.len() as f32;
    passages.sort_by(|a, b| matching(&b.1).total_cmp(&matching(&a.1)));

    let mut kept = BTreeMap::<u32, (usize, TokenSpan)>::new();
    for (at, passage) in passages {
        let earlier = kept.range(..passage.here.end).rev().map(|(_, kept)| kept);
        let overlapping = earlier.take_while(|(_, span)| span.end > passage.here.start);
        let of_others = overlapping.filter(|(other, _)| *other != at);
        if of_others.map(|(_, span)| span.overlap(passage.here)).sum::<u32>() * 2
            <= passage.here.len()
        {
            kept.insert(passage.here.start, (at, passage.here));
            regions[at].passages.push(passage);
        }
    }
    regions.retain(|region| !region.passages.is_empty());
    regions
        .iter_mut()
        .for_each(|region| region.passages.sort_by_key(|passage| (passage.here, passage.there)));
    regions.sort_by_key(|region| (region.region.origin.chars, region.passages[0].here));
}
