//! The default method: runs of shared words, joined across small gaps.

use rustc_hash::FxHashMap;

use super::{Kind, Passage};
use crate::lexicon::Lexicon;
use crate::text::{Span, Stem, Text, Token};

pub(super) struct Aligner<'a> {
    trigrams: FxHashMap<[Stem; 3], usize>,
    _lexicon: &'a Lexicon,
}

fn trigrams(tokens: &[Token]) -> impl Iterator<Item = ([Stem; 3], usize)> {
    tokens.windows(3).map(|w| [w[0].word.stem, w[1].word.stem, w[2].word.stem]).zip(0..)
}

impl<'a> Aligner<'a> {
    pub(super) fn new(suspicious: &'a Text, lexicon: &'a Lexicon) -> Self {
        Self { trigrams: trigrams(suspicious.tokens()).collect(), _lexicon: lexicon }
    }

    pub(super) fn passages(&self, source: &Text, _min_words: u32) -> Vec<Passage> {
        let mut runs: Vec<(Passage, u32)> = Vec::new();
        for (trigram, j) in trigrams(source.tokens()) {
            let Some(&i) = self.trigrams.get(&trigram) else { continue };
            let (here, there) = (Span::of(i..i + 3), Span::of(j..j + 3));
            let near = |p: &Passage| p.here.distance(here) < 20 && p.there.distance(there) < 20;
            match runs.iter_mut().rev().take(8).find(|(p, _)| near(p)) {
                Some((p, hits)) => {
                    (p.here, p.there, *hits) = (p.here.hull(here), p.there.hull(there), *hits + 1)
                }
                None => runs.push((Passage { here, there, score: 0.0, kind: Kind::Verbatim }, 1)),
            }
        }
        let scored = |(p, hits): (Passage, u32)| {
            let score = ((hits + 2) as f32 / p.here.len() as f32).min(1.0);
            Passage { score, kind: if score > 0.9 { p.kind } else { Kind::Paraphrase }, ..p }
        };
        runs.into_iter().filter(|&(_, hits)| hits > 6).map(scored).collect()
    }
}
