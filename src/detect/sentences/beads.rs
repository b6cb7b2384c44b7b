//! Aligns sentences outward from a seed, by the model's vectors. A bead pairs up to three
//! sentences of one text with those of the other, since translators split and join them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::probe::Probe;
use super::seeds::{Cell, Seed, Source};
use super::side::Side;
use crate::semantic::Model;
use crate::semantic::vectors::{add_scaled, dot, make_unit};

/// The cosine at which a bead counts neither for nor against a translation, and a rewrite.
/// Sentences on one topic lie closer within a language than across two.
const ACROSS_NEUTRAL: f32 = 0.42;
const WITHIN_NEUTRAL: f32 = 0.48;

/// What a bead gains for each nat a word of evidence from its words, and the most that it can.
const WORDS_GAIN: f32 = 0.25;
const MOST_WORDS_GAIN: f32 = 0.2;

/// What a bead pays for the squared logarithm of the ratio of its two lengths.
const LENGTH_COST: f32 = 0.35;

/// What a bead pays for each sentence beyond a pair.
const JOIN_COST: f32 = 0.06;

/// A bead whose shorter side has this many letters counts once; longer ones count more.
const ORDINARY_LETTERS: f32 = 100.0;

/// Beads of lengths more unequal than this are not shown to the model.
const MOST_UNEQUAL: f32 = 2.6;

/// What a sentence without a partner costs.
const GAP_COST: f32 = 0.15;

/// How far an alignment may fall below its best: more bridges weak sentences, less embeds fewer.
const DROP: f32 = 0.25;

/// Sentences of each side in a bead.
const SHAPES: [Cell; 8] = [(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (1, 0), (0, 1)];

/// A run of beads.
#[derive(Clone, Debug)]
pub(super) struct Alignment {
    pub here: Range<usize>,
    pub there: Range<usize>,
    /// The sum of the beads' scores.
    pub merit: f32,
    /// The mean cosine of the beads, with 0 for a sentence without a partner.
    pub cosine: f32,
}

#[derive(Clone, Copy, Default)]
struct Path {
    merit: f32,
    cosines: f32,
    beads: f32,
}

pub(super) struct Beads<'a> {
    pub model: &'a Model,
    pub probe: &'a Probe,
    pub ours: &'a Side<'a>,
    pub source: &'a Source<'a>,
}

impl Beads<'_> {
    /// The wording of the pair of sentences by which a seed is first judged.
    pub fn trial(&self, seed: &Seed) -> [String; 2] {
        let (here, there) = seed.cells[0];
        [self.ours.wording(here), self.source.side.wording(there)]
    }

    /// The best alignment around a seed, if one of its two best pairs of sentences holds up.
    pub fn align(&self, seed: &Seed) -> Option<Alignment> {
        let holds = |&&(here, there): &&Cell| {
            self.bead(here..here + 1, there..there + 1).is_some_and(|(merit, _)| merit > 0.0)
        };
        let &anchor = seed.cells.iter().take(2).find(holds)?;
        let near = seed.cells.iter().filter(|cell| cell.0.abs_diff(anchor.0) < 6);
        let near =
            near.flat_map(|cell| [self.ours.wording(cell.0), self.source.side.wording(cell.1)]);
        self.model.embed(&Vec::from_iter(near));

        let (end, _) = self.sweep(anchor, true);
        let (start, path) = self.sweep(end, false);
        let Path { merit, cosines, beads } = path;
        let (here, there) = (start.0..end.0, start.1..end.1);
        (merit > 0.0).then(|| Alignment { here, there, merit, cosine: cosines / beads })
    }

    /// Where the best alignment from `origin` ends. Cells here are the gaps between sentences.
    fn sweep(&self, origin: Cell, is_forward: bool) -> (Cell, Path) {
        let step = |from: usize, count: usize, side: &Side| match is_forward {
            true => (from + count <= side.sentences.len()).then_some(from..from + count),
            false => Some(from.checked_sub(count)?..from),
        };
        let far = |range: &Range<usize>| if is_forward { range.end } else { range.start };
        let mut best = (origin, Path::default());
        // By the sentences that they have used, so that each is final when its turn comes.
        let mut open = BTreeMap::from([((0, origin), Path::default())]);
        while let Some(((used, at), path)) = open.pop_first() {
            if path.merit > best.1.merit {
                best = (at, path);
            } else if path.merit < best.1.merit - DROP {
                continue;
            }
            let steps = SHAPES.into_iter().filter_map(|(ours, theirs)| {
                Some((step(at.0, ours, self.ours)?, step(at.1, theirs, &self.source.side)?))
            });
            for (here, there) in steps {
                let place = (used + here.len() + there.len(), (far(&here), far(&there)));
                let bead = match here.is_empty() || there.is_empty() {
                    true => Some((-GAP_COST, 0.0)),
                    false => self.bead(here, there),
                };
                let Some((merit, cosine)) = bead else { continue };
                let (merit, cosines) = (path.merit + merit, path.cosines + cosine);
                if open.get(&place).is_none_or(|other| merit > other.merit) {
                    open.insert(place, Path { merit, cosines, beads: path.beads + 1.0 });
                }
            }
        }
        best
    }

    /// A bead's score and cosine, unless its lengths or languages rule it out.
    fn bead(&self, here: Range<usize>, there: Range<usize>) -> Option<(f32, f32)> {
        let theirs = &self.source.side;
        let wordings: Vec<_> = (here.clone().map(|number| self.ours.wording(number)))
            .chain(there.clone().map(|number| theirs.wording(number)))
            .collect();
        let letters: Vec<_> = wordings.iter().map(|text| text.chars().count() as f32).collect();
        let sides = [0..here.len(), here.len()..wordings.len()];
        let [a, b] = sides.clone().map(|side| letters[side].iter().sum::<f32>());
        let ratio = (a.max(b) + 20.0) / (a.min(b) + 20.0);
        if ratio > MOST_UNEQUAL || !self.ours.can_pair(here.clone(), theirs, there.clone()) {
            return None;
        }

        let vectors = self.model.embed(&wordings);
        let [our_sum, their_sum] = sides.map(|side| {
            let mut sum = vec![0.0; vectors[0].len()];
            side.for_each(|at| add_scaled(&mut sum, &vectors[at], letters[at]));
            make_unit(&mut sum);
            sum
        });
        let cosine = dot(&our_sum, &their_sum);

        let evidence = here.clone().flat_map(|at| self.source.evidence(self.ours, self.probe, at));
        let evidence: f32 = evidence.filter(|(at, _)| there.contains(at)).map(|pair| pair.1).sum();
        let words = self.ours.span(here.clone()).len() + theirs.span(there.clone()).len();
        let joins = wordings.len() - 2;
        let is_across = self.ours.language(here) != theirs.language(there);
        let likeness = cosine - if is_across { ACROSS_NEUTRAL } else { WITHIN_NEUTRAL }
            + (WORDS_GAIN * evidence / words as f32).min(MOST_WORDS_GAIN)
            - LENGTH_COST * ratio.ln().powi(2);
        Some((likeness * (a.min(b) / ORDINARY_LETTERS).sqrt() - JOIN_COST * joins as f32, cosine))
    }
}
