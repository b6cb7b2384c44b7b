//! The two texts under comparison, and stretches of both.

use crate::text::{Span, Text, Token, TokenSpan};

/// A stretch of the suspicious text together with a stretch of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Area {
    /// Tokens of the suspicious text.
    pub here: TokenSpan,
    /// Tokens of the source.
    pub there: TokenSpan,
}

impl Area {
    pub(super) fn hull(self, other: Self) -> Self {
        Self { here: self.here.hull(other.here), there: self.there.hull(other.there) }
    }

    /// The area with `margin` more tokens on every side, as far as `bounds` allow.
    pub(super) fn widened(self, margin: u32, bounds: Self) -> Self {
        Self {
            here: self.here.widened(margin, bounds.here),
            there: self.there.widened(margin, bounds.there),
        }
    }
}

/// How strongly a text pauses between two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pause {
    None,
    Punctuation,
    Sentence,
    Paragraph,
}

impl Pause {
    /// The pause before the token at `position`. Both ends of a text count as paragraph breaks.
    pub(super) fn before(text: &Text, position: u32) -> Self {
        let tokens = text.tokens();
        let (Some(before), Some(after)) =
            (tokens.get((position as usize).wrapping_sub(1)), tokens.get(position as usize))
        else {
            return Self::Paragraph;
        };
        let gap = &text.as_str().as_bytes()[before.bytes.end as usize..after.bytes.start as usize];
        let count = |line_end| gap.iter().filter(|&&byte| byte == line_end).count();
        if gap.iter().all(u8::is_ascii_whitespace) && gap.len() == 1 {
            Self::None
        } else if count(b'\n').max(count(b'\r')) > 1 {
            Self::Paragraph
        } else if text.sentence_starts().binary_search(&position).is_ok() {
            Self::Sentence
        } else if gap.iter().all(u8::is_ascii_whitespace) {
            Self::None
        } else {
            Self::Punctuation
        }
    }

    pub(super) fn features(self) -> [f32; 3] {
        [Self::Punctuation, Self::Sentence, Self::Paragraph].map(|level| f32::from(self >= level))
    }
}

/// A suspicious text, a source, and the part of each that is compared.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    /// The suspicious text.
    pub suspicious: &'a Text,
    /// The source.
    pub source: &'a Text,
    /// Nothing outside this is looked at.
    pub bounds: Area,
}

impl Pair<'_> {
    pub(super) fn here(&self, span: TokenSpan) -> &[Token] {
        &self.suspicious.tokens()[span.range()]
    }

    pub(super) fn there(&self, span: TokenSpan) -> &[Token] {
        &self.source.tokens()[span.range()]
    }
}

/// The places from `span.start` to `span.end`, both included, where a sentence starts or ends.
pub(super) fn sentence_breaks(
    text: &Text,
    span: TokenSpan,
) -> impl DoubleEndedIterator<Item = u32> + Clone {
    let starts = text.sentence_starts();
    let within: Span<()> = Span::of(
        starts.partition_point(|&at| at < span.start)..starts.partition_point(|&at| at <= span.end),
    );
    starts[within.range()].iter().copied().chain((span.end == text.whole().end).then_some(span.end))
}
