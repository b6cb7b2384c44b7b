//! Anchors into chains: paths that go forward in the suspicious text and stay close together in
//! the source. A path may step backwards there, so shuffled words and swapped sentences chain too.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use super::anchors::Anchor;
use super::pair::Area;
use super::parameters::Parameters;
use crate::text::{Span, TokenSpan};

const NONE: u32 = u32::MAX;

/// Source positions that share a list of recent anchors.
const BUCKET: u32 = 32;

/// Predecessors tried in each bucket, which bounds the work in repetitive text.
const TRIES: usize = 12;

static LOGARITHMS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|shift| (shift as f32).ln_1p()));

#[derive(Clone, Debug)]
pub(super) struct Chain {
    pub area: Area,
    pub score: f32,
    pub anchors: Vec<Anchor>,
}

impl Chain {
    fn of(anchors: Vec<Anchor>, score: f32) -> Option<Self> {
        Some(Self { area: anchors.iter().map(area_of).reduce(Area::hull)?, score, anchors })
    }

    pub(super) fn middle(&self) -> Anchor {
        self.anchors[self.anchors.len() / 2]
    }

    /// The part that lies in `here`, with its share of the score.
    pub(super) fn clipped(&self, here: TokenSpan) -> Option<Self> {
        let anchors: Vec<_> =
            self.anchors.iter().filter(|anchor| here.contains(anchor.here)).copied().collect();
        let score = self.score * anchors.len() as f32 / self.anchors.len() as f32;
        Self::of(anchors, score)
    }
}

#[derive(Clone, Copy)]
struct Step {
    score: f32,
    peak: f32,
    previous: u32,
    earlier_in_bucket: u32,
}

/// Chains that share no anchor, in order of position in the suspicious text.
pub(super) fn find(anchors: &[Anchor], there: TokenSpan, parameters: &Parameters) -> Vec<Chain> {
    let (steps, weakest) = (best_steps(anchors, there, parameters), parameters.weakest_chain);
    let mut ends: Vec<usize> = (0..steps.len()).filter(|&at| steps[at].score >= weakest).collect();
    ends.sort_unstable_by(|&a, &b| steps[b].score.total_cmp(&steps[a].score).then(a.cmp(&b)));

    let mut used = vec![false; anchors.len()];
    let mut chains = Vec::new();
    let mut path = Vec::new();
    for end in ends {
        // A path that runs into a better chain keeps only the part after its lowest point.
        let (mut at, mut lowest, mut length) = (end, steps[end].score, 0);
        path.clear();
        while used.get(at) == Some(&false) {
            used[at] = true;
            path.push(at);
            at = steps[at].previous as usize;
            let before = steps.get(at).map_or(0.0, |step| step.score);
            if before < lowest {
                (lowest, length) = (before, path.len());
            }
        }
        let score = steps[end].score - lowest;
        if score >= weakest {
            path.truncate(length);
            path.reverse();
            let pieces = firm_pieces(&path, anchors, &steps, parameters);
            if pieces.iter().any(|piece| piece.score >= parameters.firm_chain) {
                chains.extend(pieces);
            } else {
                chains.extend(Chain::of(path.iter().map(|&at| anchors[at]).collect(), score));
            }
        }
    }
    chains.sort_by_key(|chain| chain.area.here);
    chains
}

/// The parts of a path that hold when unmatched words cost more. A path is found leniently, so that
/// a deep rewrite has one; but where there are firm parts, what trails from them is mostly chance.
fn firm_pieces(
    path: &[usize],
    anchors: &[Anchor],
    steps: &[Step],
    parameters: &Parameters,
) -> Vec<Chain> {
    let mut pieces = Vec::new();
    let mut close = |part: &[usize], score: f32| {
        if score >= parameters.weakest_chain {
            pieces.extend(Chain::of(part.iter().map(|&at| anchors[at]).collect(), score));
        }
    };
    let opening = |at: usize| anchors[at].weight - parameters.opening_cost;
    let (mut first, mut score, mut peak) = (0, opening(path[0]), (1, opening(path[0])));
    for (place, &[before, at]) in (1..).zip(path.array_windows()) {
        let skipped = (anchors[at].rank - anchors[before].rank).saturating_sub(1) as f32;
        score += steps[at].score - steps[before].score - parameters.firm_skip_cost * skipped;
        if score < opening(at) || score < peak.1 - parameters.firm_drop {
            close(&path[first..peak.0], peak.1);
            (first, score, peak) = (place, opening(at), (place + 1, opening(at)));
        } else if score > peak.1 {
            peak = (place + 1, score);
        }
    }
    close(&path[first..peak.0], peak.1);
    pieces
}

fn area_of(anchor: &Anchor) -> Area {
    let at = |position| Span::new(position, position + 1);
    Area { here: at(anchor.here), there: at(anchor.there) }
}

fn best_steps(anchors: &[Anchor], there: TokenSpan, parameters: &Parameters) -> Vec<Step> {
    let logarithms = &*LOGARITHMS;
    let (longest_step, step_back) =
        (parameters.longest_step as u32, parameters.longest_step_back as u32);
    let mut latest = vec![NONE; (there.len() / BUCKET + 1) as usize];
    let mut steps: Vec<Step> = Vec::with_capacity(anchors.len());
    for (number, anchor) in (0..).zip(anchors) {
        let place = anchor.there - there.start;
        let (mut best, mut previous) = (-parameters.opening_cost, NONE);
        let last_bucket = (((place + step_back) / BUCKET) as usize).min(latest.len() - 1);
        for &head in &latest[(place.saturating_sub(longest_step) / BUCKET) as usize..=last_bucket] {
            let mut at = head;
            for _ in 0..TRIES {
                let Some(earlier) = anchors.get(at as usize) else { break };
                let forward = anchor.here - earlier.here;
                if forward > longest_step {
                    break;
                }
                let step = &steps[at as usize];
                let across = anchor.there as i32 - earlier.there as i32;
                let shift = (across - forward as i32).unsigned_abs().min(255);
                let score = step.score
                    - parameters.step_cost
                    - parameters.skip_cost * (anchor.rank - earlier.rank).saturating_sub(1) as f32
                    - parameters.shift_cost * logarithms[shift as usize]
                    - parameters.backward_cost * f32::from(across < 0);
                let is_better = (score > best)
                    & (forward > 0)
                    & (across != 0)
                    & (across.wrapping_add(step_back as i32) as u32 <= step_back + longest_step)
                    & (score > step.peak - parameters.greatest_drop);
                (best, previous) = select_unpredictable(is_better, (score, at), (best, previous));
                at = step.earlier_in_bucket;
            }
        }
        let score = best + anchor.weight;
        let peak = steps.get(previous as usize).map_or(score, |step| step.peak.max(score));
        let earlier_in_bucket = std::mem::replace(&mut latest[(place / BUCKET) as usize], number);
        steps.push(Step { score, peak, previous, earlier_in_bucket });
    }
    steps
}

/// Where in `chains` those that start inside `here` stand.
pub(super) fn starting_in(chains: &[Chain], here: TokenSpan) -> std::ops::Range<usize> {
    let before = |position| chains.partition_point(|chain| chain.area.here.start < position);
    before(here.start)..before(here.end)
}
