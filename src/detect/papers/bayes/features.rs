//! What the classifier sees of a pair of segments. Swapping the two changes no feature.

use std::cmp::Ordering;

use crate::detect::papers::segments::Side;
use crate::detect::papers::similarity::{Fit, Pair, Similarity};
use crate::text::Token;

pub(super) const NAMES: [&str; 24] = [
    "fuzzy-lesser",
    "fuzzy-greater",
    "idf-lesser",
    "idf-greater",
    "stems-lesser",
    "stems-greater",
    "letters-lesser",
    "letters-greater",
    "unmatched-rarity-lesser",
    "unmatched-rarity-greater",
    "unmatched-run-lesser",
    "unmatched-run-greater",
    "unmatched-numbers-lesser",
    "unmatched-numbers-greater",
    "rarest-unmatched-lesser",
    "rarest-unmatched-greater",
    "words-lesser",
    "words-greater",
    "length-ratio",
    "matched-rarity",
    "spellings",
    "bigrams",
    "trigrams",
    "in-order",
];

pub(super) type Features = [f32; NAMES.len()];

pub(in crate::detect::papers) fn features(pair: &Pair) -> Features {
    let sides = [pair.here, pair.there];
    let tokens = sides.map(Side::tokens);
    let lengths = tokens.map(|tokens| tokens.len() as f32);
    let [here, there] = pair.sides().map(|(side, fits)| Tally::of(side, fits));
    let grams = |length| shares(tokens.map(|tokens| stem_grams(tokens, length)));
    let two_sided = [
        pair.similarities(Similarity::Product),
        pair.similarities(Similarity::Idf),
        grams(1),
        shares(sides.map(Side::letter_trigrams)),
        [here.unmatched_rarity, there.unmatched_rarity],
        [here.longest_unmatched_run, there.longest_unmatched_run],
        [here.unmatched_numbers, there.unmatched_numbers],
        [here.rarest_unmatched, there.rarest_unmatched],
        lengths,
    ];
    let mean = |[a, b]: [f32; 2]| (a + b) / 2.0;
    let longer = lengths[0].max(lengths[1]).max(1.0);
    let joint = [
        lengths[0].min(lengths[1]) / longer,
        here.matched_rarity.min(there.matched_rarity),
        mean(shares(tokens.map(spellings))),
        mean(grams(2)),
        mean(grams(3)),
        longest_common_subsequence(tokens) as f32 / longer,
    ];
    let mut values = two_sided.into_iter().flat_map(|[a, b]| [a.min(b), a.max(b)]).chain(joint);
    std::array::from_fn(|_| values.next().expect("there is a value for each name"))
}

/// What one segment's content words found in the other, and what they did not.
#[derive(Default)]
struct Tally {
    matched_rarity: f32,
    unmatched_rarity: f32,
    rarest_unmatched: f32,
    unmatched_numbers: f32,
    longest_unmatched_run: f32,
}

impl Tally {
    fn of(side: Side, fits: &[Fit]) -> Self {
        let (mut tally, mut run) = (Self::default(), 0.0);
        for (term, fit) in side.terms().zip(fits) {
            if fit.best > 0.0 {
                tally.matched_rarity += term.idf();
                run = 0.0;
                continue;
            }
            run += 1.0;
            tally.longest_unmatched_run = tally.longest_unmatched_run.max(run);
            tally.unmatched_rarity += term.idf();
            tally.rarest_unmatched = tally.rarest_unmatched.max(term.idf());
            let spelling = side.segmented.text.spelling(&term.token);
            tally.unmatched_numbers += f32::from(spelling.starts_with(char::is_numeric));
        }
        tally
    }
}

fn sorted(items: impl Iterator<Item = u128>) -> Vec<u128> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items
}

fn spellings(tokens: &[Token]) -> Vec<u128> {
    sorted(tokens.iter().map(|token| token.word.form.0.into()))
}

fn stem_grams(tokens: &[Token], length: usize) -> Vec<u128> {
    let pack = |packed: u128, token: &Token| packed << 32 | u128::from(token.word.stem.0);
    sorted(tokens.windows(length).map(|gram| gram.iter().fold(0, pack)))
}

/// The share of each of two sorted lists that the other has too.
fn shares<T: Ord>(lists: [impl AsRef<[T]>; 2]) -> [f32; 2] {
    let (mut these, mut those, mut shared) = (lists[0].as_ref(), lists[1].as_ref(), 0.0);
    while let ([this, later @ ..], [that, others @ ..]) = (these, those) {
        match this.cmp(that) {
            Ordering::Less => these = later,
            Ordering::Greater => those = others,
            Ordering::Equal => (these, those, shared) = (later, others, shared + 1.0),
        }
    }
    lists.map(|list| shared / list.as_ref().len().max(1) as f32)
}

fn longest_common_subsequence([these, those]: [&[Token]; 2]) -> u32 {
    let mut row = vec![0; those.len()];
    for this in these {
        let (mut diagonal, mut left) = (0, 0);
        for (that, cell) in those.iter().zip(&mut row) {
            left = if this.word.stem == that.word.stem { diagonal + 1 } else { left.max(*cell) };
            diagonal = std::mem::replace(cell, left);
        }
    }
    row.last().copied().unwrap_or(0)
}
