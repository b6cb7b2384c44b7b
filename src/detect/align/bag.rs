//! The content words that the two sides of an area share, in any order.

use super::anchors::{Anchors, Stems};
use super::network::share;
use super::pair::Area;
use crate::text::{Span, TokenSpan};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Overlap {
    /// Content words here and there.
    pub words: [f32; 2],
    /// How many can be paired with the same word on the other side.
    pub shared: f32,
    /// The surprise of those pairs.
    pub weight: f32,
}

impl Overlap {
    pub(super) fn minus(self, other: Self) -> Self {
        Self {
            words: [self.words[0] - other.words[0], self.words[1] - other.words[1]],
            shared: self.shared - other.shared,
            weight: self.weight - other.weight,
        }
    }

    /// The shared share of each side.
    pub(super) fn shares(self) -> [f32; 2] {
        self.words.map(|words| share(self.shared, words))
    }
}

/// Remembers the last area that it measured, so that a similar one costs only the difference.
pub(super) struct Bag<'a> {
    anchors: &'a Anchors,
    spans: [Option<TokenSpan>; 2],
    /// For each stem, its count here and there.
    counts: Vec<[u32; 2]>,
    shared: i64,
    /// Fixed-point, so that the sum does not depend on the areas measured before.
    weight: i64,
}

const WEIGHT_UNIT: f32 = 16.0;

impl<'a> Bag<'a> {
    pub(super) fn new(anchors: &'a Anchors) -> Self {
        Self {
            anchors,
            spans: [None; 2],
            counts: vec![[0; 2]; anchors.surprises.len()],
            shared: 0,
            weight: 0,
        }
    }

    pub(super) fn overlap(&mut self, area: Area) -> Overlap {
        let here = self.move_side::<0>(&self.anchors.here, area.here);
        let there = self.move_side::<1>(&self.anchors.there, area.there);
        Overlap {
            words: [here, there],
            shared: self.shared as f32,
            weight: self.weight as f32 / WEIGHT_UNIT,
        }
    }

    /// Returns how many content words `new` holds.
    fn move_side<const SIDE: usize>(&mut self, stems: &Stems, new: TokenSpan) -> f32 {
        let old = self.spans[SIDE].replace(new).unwrap_or(Span::new(new.start, new.start));
        for (from, other, change) in [(new, old, 1), (old, new, -1)] {
            let (before, after) =
                (other.start.clamp(from.start, from.end), other.end.clamp(from.start, from.end));
            for part in [Span::new(from.start, before), Span::new(after, from.end)] {
                for &stem in stems.of(part) {
                    let counts = &mut self.counts[stem as usize];
                    let pairs = counts[0].min(counts[1]);
                    counts[SIDE] = counts[SIDE].wrapping_add_signed(change);
                    let gained = i64::from(counts[0].min(counts[1])) - i64::from(pairs);
                    self.shared += gained;
                    self.weight +=
                        gained * (self.anchors.surprises[stem as usize] * WEIGHT_UNIT) as i64;
                }
            }
        }
        stems.of(new).len() as f32
    }
}
