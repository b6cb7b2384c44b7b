//! Alignment by meaning, for passages in which most words were replaced. From one anchor it works
//! outward through the content words, scoring each pairing by how close the two words are. Text on
//! the same topic has close words too, but not in the same order.

use super::anchors::{Anchor, Anchors};
use super::network::{share, squeeze};
use super::pair::{Area, Pair};
use super::parameters::Parameters;
use crate::lexicon::{Lexicon, WordVector};
use crate::text::{Span, Stem, Text};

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
        let (suspicious, source) = (pair.suspicious, pair.source);
        let before = Sweep::run(
            content_words(suspicious, (here.start..=origin.here).rev(), lexicon),
            content_words(source, (there.start..=origin.there).rev(), lexicon),
            anchors,
            parameters,
        );
        let after = Sweep::run(
            content_words(suspicious, origin.here..here.end, lexicon),
            content_words(source, origin.there..there.end, lexicon),
            anchors,
            parameters,
        );
        Self { before, after }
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

struct ContentWord {
    position: u32,
    stem: Stem,
    vector: Option<WordVector>,
}

fn content_words(
    text: &Text,
    positions: impl Iterator<Item = u32>,
    lexicon: &Lexicon,
) -> impl Iterator<Item = ContentWord> {
    let words = positions.map(|position| (position, text.tokens()[position as usize].word));
    let content = words.filter(|(_, word)| !word.is_stop);
    content.map(|(position, word)| ContentWord {
        position,
        stem: word.stem,
        vector: lexicon.vector(word.stem),
    })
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

/// The alignment in one direction.
struct Sweep {
    rows: Vec<Row>,
    columns: Vec<ContentWord>,
    best: Peak,
}

impl Sweep {
    fn run(
        here: impl Iterator<Item = ContentWord>,
        mut there: impl Iterator<Item = ContentWord>,
        anchors: &Anchors,
        parameters: &Parameters,
    ) -> Self {
        let mut sweep = Self {
            rows: Vec::with_capacity(DEPTH),
            columns: Vec::with_capacity(DEPTH + CENTRE),
            best: Peak { score: UNREACHED, ..Peak::default() },
        };
        sweep.columns.extend(there.by_ref().take(CENTRE - 1));
        let mut reachable = [UNREACHED; BAND];
        reachable[CENTRE] = 0.0;
        for (depth, word) in here.take(DEPTH).enumerate() {
            sweep.columns.extend(there.next());
            let same = (anchors.surprise(word.position) / parameters.most_surprise).max(0.4)
                * parameters.same_word_meaning;
            let mut row = Row { position: word.position, scores: [UNREACHED; BAND], closest: 0.0 };
            let first_diagonal = CENTRE.saturating_sub(depth);
            let columns = sweep.columns.iter().skip(depth.saturating_sub(CENTRE));
            for (diagonal, other) in (first_diagonal..BAND).zip(columns) {
                let matched = match (&word.vector, &other.vector) {
                    _ if word.stem == other.stem => same,
                    (Some(ours), Some(theirs)) => {
                        ((ours.closeness(theirs) - CLOSE.0) * (1.0 / (CLOSE.1 - CLOSE.0))).max(0.0)
                    }
                    _ => 0.0,
                };
                row.closest = row.closest.max(matched);
                row.scores[diagonal] = reachable[diagonal] + matched - parameters.meaning_word_cost;
                if row.scores[diagonal] > sweep.best.score {
                    sweep.best = Peak {
                        here: word.position,
                        there: other.position,
                        score: row.scores[diagonal],
                    };
                }
            }
            let highest = row.scores.iter().copied().fold(UNREACHED, f32::max);
            reachable = spread(&row.scores, highest);
            sweep.rows.push(row);
            if highest < sweep.best.score - parameters.meaning_drop {
                break;
            }
        }
        sweep
    }

    /// The score of the best alignment that ends with the last words that the two tests keep.
    fn score_at(&self, keeps_here: impl Fn(u32) -> bool, keeps_there: impl Fn(u32) -> bool) -> f32 {
        let depth = self.rows.partition_point(|row| keeps_here(row.position)).saturating_sub(1);
        let column =
            self.columns.partition_point(|word| keeps_there(word.position)).saturating_sub(1);
        let diagonal = (CENTRE + column).saturating_sub(depth).min(BAND - 1);
        self.rows[depth].scores[diagonal].max(-8.0)
    }
}

/// The best score with which each diagonal can be reached from a row.
fn spread(scores: &[f32; BAND], highest: f32) -> [f32; BAND] {
    // Unlike `f32::max`, this compiles to one vector instruction.
    let larger = |a: f32, b: f32| if a > b { a } else { b };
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
