//! Whether a core deserves a closer look. Most cores are chance, and saying so from counts that
//! are at hand is far cheaper than aligning their words.

use super::bag::Bag;
use super::chains::Chain;
use super::meaning::Trail;
use super::network::{Proposal, share, squeeze};
use super::pair::Pair;

/// Margins, in tokens, of the areas around a core whose shared words are counted.
const MARGINS: [u32; 3] = [0, 15, 45];

/// Asked once before a core is followed by meaning, and once after.
pub(super) fn propose(core: &Chain, pair: &Pair, bag: &mut Bag, trail: Option<&Trail>) -> Proposal {
    let (here, there) = (core.area.here.len() as f32, core.area.there.len() as f32);
    let tokens = pair.suspicious.tokens();
    let numbers = core
        .anchors
        .iter()
        .take(50)
        .filter(|anchor| tokens[anchor.here as usize].word.is_number)
        .count();
    let own = [
        squeeze(core.score),
        squeeze(core.anchors.len() as f32 * 4.0),
        squeeze(here),
        squeeze(there),
        share(core.score, here).min(8.0) / 4.0,
        share(numbers as f32, core.anchors.len().min(50) as f32),
    ];
    let around = MARGINS.map(|margin| {
        let overlap = bag.overlap(core.area.widened(margin, pair.bounds));
        let [ours, theirs] = overlap.shares();
        [ours * 2.0, theirs * 2.0, squeeze(overlap.weight / 2.0), squeeze(overlap.shared * 2.0)]
    });
    let by_meaning = trail.map_or([0.0; 5], |trail| {
        let (area, score) = trail.best();
        let overlap = bag.overlap(area);
        [
            1.0,
            squeeze(score * 8.0),
            share(score, overlap.words[0]) * 4.0,
            squeeze(overlap.words[0]),
            overlap.shares()[0] * 2.0,
        ]
    });
    Proposal::new(core.area, &[&own, around.as_flattened(), &by_meaning])
}
