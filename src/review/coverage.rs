//! Sets of words, in which each word counts once.

use crate::text::{Span, TokenSpan};

/// A set of token positions, as ascending spans that do not touch.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Coverage(Vec<TokenSpan>);

impl FromIterator<TokenSpan> for Coverage {
    fn from_iter<I: IntoIterator<Item = TokenSpan>>(spans: I) -> Self {
        let mut spans: Vec<_> = spans.into_iter().filter(|span| !span.is_empty()).collect();
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                *kept = kept.hull(*next);
            }
            touches
        });
        Self(spans)
    }
}

impl Coverage {
    /// The positions that at least `depth` of `spans` hold.
    pub(crate) fn at_depth(spans: impl IntoIterator<Item = TokenSpan>, depth: usize) -> Self {
        let edges = spans.into_iter().flat_map(|span| [(span.start, 1), (span.end, -1)]);
        let mut edges: Vec<(u32, isize)> = edges.collect();
        edges.sort_unstable();
        let mut open = 0;
        let deep = edges.windows(2).filter_map(|pair| {
            open += pair[0].1;
            (open >= depth as isize).then(|| Span::new(pair[0].0, pair[1].0))
        });
        deep.collect()
    }

    pub(crate) fn spans(&self) -> impl Iterator<Item = TokenSpan> + '_ {
        self.0.iter().copied()
    }

    pub(crate) fn words(&self) -> u32 {
        self.spans().map(Span::len).sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The parts of `span` that are in the set.
    pub(crate) fn inside(&self, span: TokenSpan) -> impl Iterator<Item = TokenSpan> + '_ {
        let first = self.0.partition_point(|held| held.end <= span.start);
        let touching = self.0[first..].iter().take_while(move |held| held.start < span.end);
        touching.map(move |held| Span::new(held.start.max(span.start), held.end.min(span.end)))
    }

    /// The parts of `span` that are not in the set.
    pub(crate) fn outside(&self, span: TokenSpan) -> impl Iterator<Item = TokenSpan> + '_ {
        gaps(span, self.inside(span))
    }

    /// How many words of `span` are in the set.
    pub(crate) fn words_in(&self, span: TokenSpan) -> u32 {
        self.inside(span).map(Span::len).sum()
    }
}

/// What is left of `whole` without `holes`, which ascend inside it.
pub(super) fn gaps(
    whole: TokenSpan,
    holes: impl Iterator<Item = TokenSpan>,
) -> impl Iterator<Item = TokenSpan> {
    let mut from = whole.start;
    holes.chain([Span::new(whole.end, whole.end)]).filter_map(move |hole| {
        let gap = Span::new(from, hole.start);
        from = hole.end;
        (!gap.is_empty()).then_some(gap)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_each_word_once() {
        let spans = [Span::new(5, 9), Span::new(0, 2), Span::new(7, 12), Span::new(8, 10)];
        let coverage: Coverage = spans.into_iter().collect();
        assert_eq!((coverage.words(), coverage.words_in(Span::new(1, 6))), (9, 2));
        let outside: Vec<_> = coverage.outside(Span::new(1, 14)).collect();
        assert_eq!(outside, [Span::new(2, 5), Span::new(12, 14)]);
        assert_eq!(Coverage::at_depth(spans, 2).0, [Span::new(7, 10)]);
    }
}
