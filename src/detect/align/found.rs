//! The passages accepted so far. They never share a word of the suspicious text.

use std::collections::BTreeMap;

use super::chains::Chain;
use crate::detect::Passage;
use crate::text::{Span, TokenSpan};

#[derive(Default)]
pub(super) struct Found {
    by_start: BTreeMap<u32, Passage>,
    /// The end of each passage's source side, by its start.
    source_sides: BTreeMap<u32, u32>,
}

impl Found {
    pub(super) fn insert(&mut self, passage: Passage) {
        self.by_start.insert(passage.here.start, passage);
        let end = self.source_sides.entry(passage.there.start).or_default();
        *end = passage.there.end.max(*end);
    }

    /// Adds a passage in place of those that it overlaps, and stretches it over them.
    pub(super) fn replace_with(&mut self, mut passage: Passage) {
        for old in self.overlapping(passage.here) {
            self.by_start.remove(&old.here.start);
            passage.here = passage.here.hull(old.here);
        }
        self.insert(passage);
    }

    pub(super) fn overlapping(&self, here: TokenSpan) -> Vec<Passage> {
        let earlier = self.by_start.range(..here.end).rev().map(|(_, passage)| *passage);
        earlier.take_while(|passage| passage.here.end > here.start).collect()
    }

    /// The longest part of a chain that lies between passages, and the room that it has there.
    pub(super) fn unexplained(
        &self,
        chain: &Chain,
        bounds: TokenSpan,
    ) -> Option<(TokenSpan, Chain)> {
        let here = chain.area.here;
        let after = self.by_start.range(here.end..).next();
        let mut end = after.map_or(bounds.end, |(&start, _)| start);
        let earlier = self.by_start.range(..here.end).rev().map(|(_, passage)| passage.here);
        let mut best = Span::default();
        for taken in earlier.chain([Span::new(bounds.start, bounds.start)]) {
            let room = Span::new(taken.end, end);
            best = if room.overlap(here) > best.overlap(here) { room } else { best };
            end = taken.start;
            if end <= here.start {
                break;
            }
        }
        Some((best, chain.clipped(best)?))
    }

    /// The largest share of a source span that one of the passages nearest to it came from.
    pub(super) fn source_share_taken(&self, there: TokenSpan) -> f32 {
        let nearest = self.source_sides.range(..there.end).rev().take(4);
        let taken = nearest.map(|(&start, &end)| there.overlap(Span::new(start, end))).max();
        taken.unwrap_or(0) as f32 / there.len().max(1) as f32
    }

    pub(super) fn in_order(&self) -> Vec<Passage> {
        self.by_start.values().copied().collect()
    }
}
