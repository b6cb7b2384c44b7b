//! Half-open ranges whose unit is part of their type.

use std::marker::PhantomData;
use std::ops::Range;

/// Bytes of UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes;

/// Unicode code points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chars;

/// Token positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tokens;

/// A range of bytes, for slicing text.
pub type ByteSpan = Span<Bytes>;
/// A range of code points, as reports give them.
pub type CharSpan = Span<Chars>;
/// A range of token positions, as detection works in them.
pub type TokenSpan = Span<Tokens>;

/// A half-open range counted in `Unit`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span<Unit> {
    /// The first position inside.
    pub start: u32,
    /// The first position after.
    pub end: u32,
    unit: PhantomData<Unit>,
}

impl<Unit: Copy> Span<Unit> {
    /// The span `start..end`.
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end, unit: PhantomData }
    }

    /// The span of a slice range.
    pub const fn of(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }

    /// The span as a slice range.
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// How many positions it holds.
    pub const fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }

    /// Whether it holds none.
    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether it holds `position`.
    pub const fn contains(self, position: u32) -> bool {
        self.start <= position && position < self.end
    }

    /// How many positions both spans hold.
    pub fn overlap(self, other: Self) -> u32 {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
    }

    /// How many positions lie between the spans.
    pub fn distance(self, other: Self) -> u32 {
        self.start.max(other.start).saturating_sub(self.end.min(other.end))
    }

    /// The span with `margin` more positions on each side, as far as `bounds` allow.
    pub fn widened(self, margin: u32, bounds: Self) -> Self {
        let start = self.start.saturating_sub(margin).max(bounds.start);
        Self::new(start, self.end.saturating_add(margin).min(bounds.end))
    }

    /// The shortest span that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }
}
