//! Grows a chain into the core of a passage by joining its neighbours, nearest first. The gaps
//! that can be crossed grow with the passage, so one of many pages stays whole.

use super::bag::{Bag, Overlap};
use super::chains::{self, Chain};
use super::network::{Decision, Judge, Proposal, share, squeeze};
use super::pair::{Area, Pair, Pause, sentence_breaks};
use super::parameters::Parameters;
use crate::detect::{Kind, Passage};
use crate::text::{Span, Text, TokenSpan};

/// The widest gap in the suspicious text, for a short passage and for the longest.
const GAP_HERE: (u32, u32) = (60, 250);
/// The same in the source, where rewriters skip and move more.
const GAP_THERE: (u32, u32) = (150, 3000);
/// Neighbours that are asked about before a core is taken as whole.
const NEIGHBOURS_TRIED: usize = 8;
/// Chains that start before a core's reach, but are looked at in case they end inside it.
const LOOK_BACK: usize = 48;

/// Passages that are tried together as the pieces of one, at most.
const PIECES_TRIED: usize = 100;
/// The share of content words that both sides of such a whole have in common, and its gaps too.
const WHOLE_SHARE: f32 = 0.6;

/// The longest run of pieces at the start of `passages` that is one long shuffled passage, which
/// no single join can tell. Gives their number and the area of the whole.
pub(super) fn whole_of(passages: &[Passage], bag: &mut Bag) -> Option<(usize, Area)> {
    let area = |passage: &Passage| Area { here: passage.here, there: passage.there };
    let (mut whole, mut in_pieces, mut longest) = (area(passages.first()?), 0, None);
    for (count, passage) in (1..).zip(passages).take(PIECES_TRIED) {
        if passage.here.distance(whole.here) > GAP_HERE.1 {
            break;
        }
        if passage.there.distance(whole.there) > GAP_THERE.1.min(whole.there.len() * 4) {
            continue;
        }
        whole = whole.hull(area(passage));
        in_pieces += passage.here.len();
        if count > 1
            && whole.here.len() > GAP_HERE.1 * 2
            && whole.there.len() * 4 < whole.here.len() * 5
        {
            // Where pieces leave gaps, the words in those must be shared as well.
            let explained = in_pieces as f32 / whole.here.len() as f32;
            let wanted = WHOLE_SHARE.max(explained + (1.0 - explained) * WHOLE_SHARE - 0.15);
            let pieces_are_exact =
                passages[..count].iter().all(|passage| passage.kind == Kind::Verbatim);
            if !pieces_are_exact && bag.overlap(whole).shares().iter().all(|&share| share >= wanted)
            {
                longest = Some((count, whole));
            }
        }
    }
    longest
}

/// Passages this near in both texts, in tokens, read as one.
const TOUCHING: (u32, u32) = (8, 30);

/// The two as one passage, if they touch and neither is an exact copy.
pub(super) fn fused(a: &Passage, b: &Passage) -> Option<Passage> {
    let kind = a.kind.max(b.kind);
    let is_repeat =
        kind != Kind::Summary && a.there.overlap(b.there) * 2 > a.there.len().min(b.there.len());
    let touch = a.here.distance(b.here) <= TOUCHING.0 && a.there.distance(b.there) <= TOUCHING.1;
    let here = a.here.hull(b.here);
    let score = (a.score * a.here.len() as f32 + b.score * b.here.len() as f32) / here.len() as f32;
    let is_reworded = a.kind.min(b.kind) != Kind::Verbatim;
    (touch && is_reworded && !is_repeat).then(|| Passage {
        here,
        there: a.there.hull(b.there),
        score,
        kind,
    })
}

/// The core, and the areas of the chains in it.
pub(super) fn grow(
    mut core: Chain,
    chains: &[Chain],
    pair: &Pair,
    bag: &mut Bag,
    parameters: &Parameters,
    judge: &dyn Judge,
) -> (Chain, Vec<Area>) {
    let mut members = vec![core.area];
    loop {
        let neighbours = neighbours(core.area, chains, pair.bounds.here);
        if neighbours.is_empty() {
            break;
        }
        let overlap = bag.overlap(core.area);
        let belongs = |chain: &Chain| {
            let proposal = propose(&core, overlap, chain, pair, bag);
            judge.choose(Decision::Join, core.area, &[proposal]).1 > parameters.joining_odds
        };
        let Some(chain) = neighbours.into_iter().find(belongs) else { break };
        members.push(chain.area);
        core.area = core.area.hull(chain.area);
        core.score += chain.score;
        core.anchors.extend(chain.anchors);
    }

    members.sort_unstable_by_key(|area| (area.here, area.there));
    let is_member = |area: Area| {
        members.binary_search_by_key(&(area.here, area.there), |a| (a.here, a.there)).is_ok()
    };
    let mut enclosed: Vec<&Chain> =
        chains[chains::starting_in(chains, core.area.here)].iter().collect();
    enclosed.retain(|chain| core.area.hull(chain.area) == core.area && !is_member(chain.area));
    enclosed.sort_by(|a, b| b.score.total_cmp(&a.score));
    for chain in enclosed {
        members.push(chain.area);
        core.anchors.extend(&chain.anchors);
    }
    (core, members)
}

/// Whatever the network says, one stray chain must not stretch a passage over pages of its source.
fn is_balanced(area: Area) -> bool {
    area.there.len() <= area.here.len() * 3 / 2 + 2 * GAP_THERE.0
}

fn neighbours(core: Area, chains: &[Chain], room: TokenSpan) -> Vec<Chain> {
    let gap_here = (GAP_HERE.0 + core.here.len() / 4).min(GAP_HERE.1);
    let gap_there = (GAP_THERE.0 + core.here.len() * 2).min(GAP_THERE.1);
    let around = |position: u32| {
        let near =
            chains::starting_in(chains, Span::new(position, position).widened(gap_here, room));
        near.start.saturating_sub(LOOK_BACK)..near.end
    };
    let (first, last) = (around(core.here.start), around(core.here.end));
    let is_neighbour = |chain: &&Chain| {
        let area = chain.area;
        area.here.distance(core.here) <= gap_here
            && area.there.distance(core.there) <= gap_there
            && is_balanced(core.hull(area))
            && room.contains(chain.middle().here)
            && core.hull(Area {
                here: Span::new(area.here.start.max(room.start), area.here.end.min(room.end)),
                ..area
            }) != core
    };
    let mut near: Vec<&Chain> = chains[first.clone()]
        .iter()
        .chain(&chains[last.start.max(first.end)..last.end])
        .filter(is_neighbour)
        .collect();
    near.sort_by_key(|chain| {
        chain.area.here.distance(core.here) * 2 + chain.area.there.distance(core.there)
    });
    let grows = |chain: &Chain| core.hull(chain.area) != core;
    near.into_iter()
        .filter_map(|chain| chain.clipped(room))
        .filter(grows)
        .take(NEIGHBOURS_TRIED)
        .collect()
}

fn propose(core: &Chain, before: Overlap, chain: &Chain, pair: &Pair, bag: &mut Bag) -> Proposal {
    let (old, new) = (core.area, chain.area);
    let joined = old.hull(new);
    let own = bag.overlap(joined);
    let added = own.minus(before);
    let growth = [joined.here.len() - old.here.len(), joined.there.len() - old.there.len()]
        .map(|n| n as f32);
    let amounts = [
        old.here.len() as f32 / 4.0,
        core.score / 8.0,
        new.here.len() as f32 / 2.0,
        chain.score / 2.0,
        old.here.distance(new.here) as f32,
        old.there.distance(new.there) as f32 / 2.0,
        growth[0] / 2.0,
        growth[1] / 2.0,
        (growth[0] - growth[1]).abs() / 2.0,
        added.shared * 2.0,
        added.weight / 4.0,
        added.words[0] - added.shared,
        added.words[1] - added.shared,
    ];
    let balance = |area: Area| {
        share(
            area.there.len() as f32 - area.here.len() as f32,
            (area.there.len() + area.here.len()) as f32,
        )
    };
    let shares = [
        share(core.score, old.here.len() as f32).min(4.0) / 2.0,
        share(chain.score, new.here.len() as f32).min(8.0) / 4.0,
        share(added.shared * 2.0, added.words[0] + added.words[1]),
        share(added.weight, added.words[0] + added.words[1]) / 2.0,
        old.here.overlap(new.here) as f32 / new.here.len() as f32,
        old.there.overlap(new.there) as f32 / new.there.len() as f32,
        f32::from((new.here.start < old.here.start) == (new.there.start < old.there.start)),
        (growth[1] / old.there.len() as f32).min(4.0) / 2.0,
        balance(old) * 2.0,
        balance(joined) * 2.0,
        balance(joined).abs() * 2.0,
    ];
    Proposal::new(
        joined,
        &[
            &amounts.map(squeeze),
            &shares,
            &before.shares(),
            &own.shares(),
            &separation(pair.suspicious, old.here, new.here),
            &separation(pair.source, old.there, new.there),
        ],
    )
}

/// Whether sentences and paragraphs end between two spans.
fn separation(text: &Text, a: TokenSpan, b: TokenSpan) -> [f32; 3] {
    let between = Span::new(a.end.min(b.end), a.start.max(b.start));
    if between.start > between.end {
        return [0.0; 3];
    }
    let breaks = sentence_breaks(text, between).take(4);
    let is_paragraph = breaks.clone().any(|at| Pause::before(text, at) == Pause::Paragraph);
    let count = breaks.count() as f32;
    [count.min(1.0), count / 4.0, f32::from(is_paragraph)]
}
