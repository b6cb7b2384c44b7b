//! Which words of one passage the document's zones excuse.

use rustc_hash::FxHashSet;

use super::coverage::gaps;
use super::zones::opens_quotation;
use super::{Exclusion, Zone};
use crate::text::{Span, Stem, Text, Token, TokenSpan};

/// A passage that is mostly excused may keep this many other words without counting: the
/// "As Rao writes," that came along with the quotation. More hides short copies beside quotations.
const LONGEST_FRAME: u32 = 11;

/// A quotation's frame in which this many words come from the source was itself copied.
const COPIED_FRAME: u32 = 4;

/// A quotation is of a source that has this share of it, within this many words of the passage.
const QUOTED_SHARE: f32 = 0.8;
const LONGEST_ELLIPSIS: u32 = 500;

/// Alignment steps over a short answer that lies between two questions. An answer of up to this
/// many words is therefore judged on its own: it counts if the source has enough of it.
const LONGEST_BRIDGED_ANSWER: u32 = 40;
const COPIED_ANSWER_SHARE: f32 = 0.4;

/// The zones that apply to the passage `here`, cut to fit it.
pub(super) fn excuse(
    zones: &[Zone],
    (document, here): (&Text, TokenSpan),
    (source, there): (&Text, TokenSpan),
) -> Vec<Zone> {
    let first = zones.partition_point(|zone| zone.span.end <= here.start);
    let cut = |zone: &Zone| Zone {
        span: Span::new(zone.span.start.max(here.start), zone.span.end.min(here.end)),
        ..*zone
    };
    let touching = zones[first..].iter().take_while(|zone| zone.span.start < here.end);
    let applies = |zone: &&Zone| {
        let is_around = zone.span.start < here.start && here.end < zone.span.end;
        !(zone.reason == Exclusion::Quotation && is_around)
            || is_quoted_from((document, zone.span), (source, there))
    };
    let mut excused: Vec<Zone> = touching.filter(applies).map(cut).collect();
    let Some(reason) = main_reason(&excused) else { return excused };

    let shared: FxHashSet<_> = bigrams(&source.tokens()[there.range()]).collect();
    let copied = |span: TokenSpan| copied_words(&document.tokens()[span.range()], &shared);
    let mut rest: Vec<_> = gaps(here, excused.iter().map(|zone| zone.span)).collect();
    if excused.iter().any(|zone| zone.reason == Exclusion::Template) {
        let is_own = |span: &mut TokenSpan| {
            span.len() <= LONGEST_BRIDGED_ANSWER
                && (copied(*span) as f32) < COPIED_ANSWER_SHARE * span.len() as f32
        };
        let own = rest.extract_if(.., is_own);
        excused.extend(own.map(|span| Zone { span, reason: Exclusion::Template }));
    }

    let is_frame_copied = rest.iter().map(|&span| copied(span)).sum::<u32>() >= COPIED_FRAME;
    let is_frame = rest.iter().map(|span| span.len()).sum::<u32>() <= LONGEST_FRAME;
    if is_frame && !(reason == Exclusion::Quotation && is_frame_copied) {
        excused.extend(rest.into_iter().map(|span| Zone { span, reason }));
    } else if is_frame_copied {
        // Quotation marks that were copied along with the words around them credit nobody.
        let quoted: FxHashSet<Stem> = (there.start..there.end)
            .filter(|&position| opens_quotation(source, position))
            .map(|position| source.tokens()[position as usize].word.stem)
            .collect();
        excused.retain(|zone| {
            let opening = document.tokens()[zone.span.start as usize].word.stem;
            zone.reason != Exclusion::Quotation || !quoted.contains(&opening)
        });
    }
    excused.sort_by_key(|zone| zone.span);
    excused
}

/// Whether the source has most of a quotation near `there`. If not, the marks credit someone else,
/// or nobody, and a passage in the middle of it is a copy like any other.
fn is_quoted_from(
    (document, quotation): (&Text, TokenSpan),
    (source, there): (&Text, TokenSpan),
) -> bool {
    let near = there.widened(LONGEST_ELLIPSIS, source.whole());
    let shared = bigrams(&source.tokens()[near.range()]).collect();
    let copied = copied_words(&document.tokens()[quotation.range()], &shared);
    copied as f32 >= QUOTED_SHARE * quotation.len() as f32
}

/// The reason of the longest zone.
pub(super) fn main_reason(zones: &[Zone]) -> Option<Exclusion> {
    zones.iter().max_by_key(|zone| zone.span.len()).map(|zone| zone.reason)
}

fn bigrams(tokens: &[Token]) -> impl Iterator<Item = [Stem; 2]> + '_ {
    tokens.windows(2).map(|pair| [pair[0].word.stem, pair[1].word.stem])
}

/// How many of `tokens` stand in a pair of words that is among `shared`.
fn copied_words(tokens: &[Token], shared: &FxHashSet<[Stem; 2]>) -> u32 {
    let mut previous = false;
    let added = bigrams(tokens).map(|bigram| {
        let is_shared = shared.contains(&bigram);
        let continues = std::mem::replace(&mut previous, is_shared);
        u32::from(is_shared) * if continues { 1 } else { 2 }
    });
    added.sum()
}
