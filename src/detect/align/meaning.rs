//! Alignment by meaning, for passages in which most words were replaced. From one anchor it works
//! outward through the content words, scoring each pairing by how close the two words are. Text on
//! the same topic has close words too, but not in the same order.

use std::ops::Range;

use super::anchors::{Anchor, Anchors};
use super::network::{share, squeeze};
use super::pair::{Area, Pair};
use super::parameters::Parameters;
use super::senses::{Probe, Senses};
use crate::lexicon::{Lexicon, WordVector};
use crate::text::{Language, Span, Stem};

/// Diagonals followed, half on each side of the anchor's.
const BAND: usize = 40;
const CENTRE: usize = BAND / 2;

/// Content words followed in each direction.
pub(super) const DEPTH: usize = 100;

/// What moving by one, two and three diagonals costs, and by more. A matching word scores about 1.
const SHIFT_COSTS: [f32; 3] = [0.14, 0.22, 0.28];
const JUMP_COST: f32 = 0.55;

/// Closeness counts from the first of these, and counts fully from the second.
const CLOSE: (f32, f32) = (0.35, 0.9);

const UNREACHED: f32 = -99.0;

/// The alignment on both sides of an anchor.
pub(super) struct Trail {
    before: Sweep,
    after: Sweep,
}

impl Trail {
    pub(super) fn follow(
        origin: Anchor,
        pair: &Pair,
        anchors: &Anchors,
        lexicon: &Lexicon,
        parameters: &Parameters,
    ) -> Self {
        let (here, there) = (pair.bounds.here, pair.bounds.there);
        let context = Context { pair, anchors, lexicon, parameters };
        Self {
            before: context
                .sweep((here.start..=origin.here).rev(), (there.start..=origin.there).rev()),
            after: context.sweep(origin.here..here.end, origin.there..there.end),
        }
    }

    /// The best-scoring area, and its score.
    pub(super) fn best(&self) -> (Area, f32) {
        let (first, last) = (self.before.best, self.after.best);
        let area = Area {
            here: Span::new(first.here, last.here + 1),
            there: Span::new(first.there, last.there + 1),
        };
        (area, first.score + last.score)
    }

    /// The score of the best alignment that runs from one corner of `area` to the other.
    pub(super) fn score(&self, area: Area) -> f32 {
        self.before.score_at(|here| here >= area.here.start, |there| there >= area.there.start)
            + self.after.score_at(|here| here < area.here.end, |there| there < area.there.end)
    }

    /// What a network is told about `area`.
    pub(super) fn features(&self, area: Area, content_words: f32) -> [f32; 4] {
        let score = self.score(area);
        let rows = self
            .before
            .rows
            .iter()
            .chain(&self.after.rows)
            .filter(|row| area.here.contains(row.position));
        let in_any_order: f32 = rows.map(|row| row.closest).sum();
        [
            score.clamp(-8.0, 16.0) / 4.0,
            squeeze(self.best().1 * 8.0),
            share(score, content_words) * 4.0,
            share(in_any_order, content_words) * 2.0,
        ]
    }
}

#[derive(Clone, Copy, Default)]
struct Peak {
    here: u32,
    there: u32,
    score: f32,
}

/// One word of the suspicious text.
struct Row {
    position: u32,
    /// The best score of an alignment that pairs it with the source word on each diagonal.
    scores: [f32; BAND],
    /// Its match with the closest of those words.
    closest: f32,
}

/// The source's words in the order in which a sweep meets them.
struct Columns {
    positions: Vec<u32>,
    stems: Vec<Stem>,
    vectors: Vec<WordVector>,
    /// Synsets stand in for the words that have no vector, such as all Marathi ones.
    senses: Senses,
}

struct Context<'a> {
    pair: &'a Pair<'a>,
    anchors: &'a Anchors,
    lexicon: &'a Lexicon,
    parameters: &'a Parameters,
}

impl Context<'_> {
    fn sweep(&self, here: impl Iterator<Item = u32>, there: impl Iterator<Item = u32>) -> Sweep {
        let (suspicious, source) = (self.pair.suspicious.tokens(), self.pair.source.tokens());
        let here = here.filter(|&at| !suspicious[at as usize].word.is_stop);
        let mut there = there.filter(|&at| !source[at as usize].word.is_stop);
        let room = DEPTH + CENTRE;
        let mut columns = Columns {
            positions: Vec::with_capacity(room),
            stems: Vec::with_capacity(room),
            vectors: Vec::with_capacity(room),
            senses: Senses::with_room(room),
        };
        there
            .by_ref()
            .take(CENTRE - 1)
            .for_each(|position| self.add_column(position, &mut columns));

        let (mut rows, mut probe) = (Vec::with_capacity(DEPTH), Probe::new());
        let mut best = Peak { score: UNREACHED, ..Peak::default() };
        let mut reachable = [UNREACHED; BAND];
        reachable[CENTRE] = 0.0;
        for (depth, position) in here.take(DEPTH).enumerate() {
            there.by_ref().take(1).for_each(|position| self.add_column(position, &mut columns));
            let band = depth.saturating_sub(CENTRE).min(columns.stems.len())..columns.stems.len();
            let first_diagonal = CENTRE.saturating_sub(depth);
            let mut matches = [UNREACHED; BAND];
            self.compare(
                position,
                &columns,
                band.clone(),
                &mut probe,
                &mut matches[first_diagonal..][..band.len()],
            );

            let scores = std::array::from_fn(|at| {
                reachable[at] + matches[at] - self.parameters.meaning_word_cost
            });
            let highest = largest(&scores);
            if highest > best.score
                && let Some(diagonal) = scores.iter().position(|&score| score == highest)
            {
                let there = columns.positions[band.start + diagonal - first_diagonal];
                best = Peak { here: position, there, score: highest };
            }
            reachable = spread(&scores, highest);
            rows.push(Row { position, scores, closest: largest(&matches).max(0.0) });
            if highest < best.score - self.parameters.meaning_drop {
                break;
            }
        }
        Sweep { rows, columns: columns.positions, best }
    }

    fn add_column(&self, position: u32, columns: &mut Columns) {
        let token = &self.pair.source.tokens()[position as usize];
        let vector = self.lexicon.vector(token.word.stem);
        columns.senses.push(
            self.pair.source,
            token,
            token.word.language != Language::English,
            self.lexicon,
        );
        columns.positions.push(position);
        columns.stems.push(token.word.stem);
        columns.vectors.push(vector.unwrap_or(WordVector::UNKNOWN));
    }

    /// Scores one suspicious word against a band of source words.
    fn compare(
        &self,
        position: u32,
        columns: &Columns,
        band: Range<usize>,
        probe: &mut Probe,
        matches: &mut [f32],
    ) {
        let token = &self.pair.suspicious.tokens()[position as usize];
        matches.fill(0.0);
        if let Some(ours) = self.lexicon.vector(token.word.stem) {
            ours.closeness(&columns.vectors[band.clone()], matches);
            for matched in &mut *matches {
                *matched = larger((*matched - CLOSE.0) * (1.0 / (CLOSE.1 - CLOSE.0)), 0.0);
            }
        } else if token.word.language != Language::English
            && probe.aim(self.pair.suspicious, token, self.lexicon)
        {
            columns
                .senses
                .synonyms(probe, band.clone())
                .for_each(|at| matches[at - band.start] = 1.0);
        }
        let surprise = self.anchors.surprise(position) / self.parameters.most_surprise;
        let same = surprise.max(0.4) * self.parameters.same_word_meaning;
        for (matched, &stem) in matches.iter_mut().zip(&columns.stems[band]) {
            *matched = if stem == token.word.stem { same } else { *matched };
        }
    }
}

/// The alignment in one direction.
struct Sweep {
    rows: Vec<Row>,
    /// The positions of the source's words.
    columns: Vec<u32>,
    best: Peak,
}

impl Sweep {
    /// The score of the best alignment that ends with the last words that the two tests keep.
    fn score_at(&self, keeps_here: impl Fn(u32) -> bool, keeps_there: impl Fn(u32) -> bool) -> f32 {
        let depth = self.rows.partition_point(|row| keeps_here(row.position)).saturating_sub(1);
        let column =
            self.columns.partition_point(|&position| keeps_there(position)).saturating_sub(1);
        let diagonal = (CENTRE + column).saturating_sub(depth).min(BAND - 1);
        self.rows[depth].scores[diagonal].max(-8.0)
    }
}

/// The best score with which each diagonal can be reached from a row.
fn spread(scores: &[f32; BAND], highest: f32) -> [f32; BAND] {
    let mut padded = [UNREACHED; BAND + 6];
    padded[3..BAND + 3].copy_from_slice(scores);
    let mut reachable = scores.map(|score| larger(score, highest - JUMP_COST));
    for (shift, cost) in (1..).zip(SHIFT_COSTS) {
        for (diagonal, score) in reachable.iter_mut().enumerate() {
            *score = larger(
                *score,
                larger(padded[diagonal + 3 - shift], padded[diagonal + 3 + shift]) - cost,
            );
        }
    }
    reachable
}

/// Unlike `f32::max`, this compiles to one vector instruction.
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn largest(scores: &[f32; BAND]) -> f32 {
    let lanes = scores.as_chunks::<4>().0.iter();
    let lanes = lanes
        .fold([UNREACHED; 4], |most, lane| std::array::from_fn(|at| larger(most[at], lane[at])));
    lanes.into_iter().fold(UNREACHED, larger)
}
