//! Translations and deep rewrites, aligned sentence by sentence with a [`Model`].
//!
//! Each suspicious word gets guesses at what it was in the source (`probe`). Runs of sentences in
//! which the guesses come true are `seeds`. Only around those does the model run, to string
//! sentences into `beads`. The `verdict` tells a run of those from text on the same topic.

mod beads;
mod probe;
mod seeds;
mod side;
mod verdict;

pub(crate) use probe::{Guess, Key, Probe};
pub(crate) use seeds::Seed;

use super::{Kind, Passage};
use crate::lexicon::Lexicon;
use crate::semantic::Model;
use crate::text::{Text, TokenSpan};
use beads::Beads;
use seeds::Source;
use side::Side;

/// The share of a span that known passages must hold for the model to have nothing to add.
const EXPLAINED: f32 = 0.9;

/// A known passage is joined only if its source side is within this many tokens of the new one's.
const NEAR: u32 = 40;

/// A known passage with this score ends where its words stop matching. A rewrite that goes on from
/// there has most likely taken in honest sentences on the same topic.
const FIRM: f32 = 0.4;

/// A suspicious text, made ready to be aligned with any number of sources.
pub(crate) struct SentenceAligner<'a> {
    model: &'a Model,
    ours: Side<'a>,
    probe: Probe,
    min_words: u32,
}

impl<'a> SentenceAligner<'a> {
    pub fn new(text: &'a Text, model: &'a Model, lexicon: &Lexicon, min_words: u32) -> Self {
        Self { model, ours: Side::new(text), probe: Probe::new(text, model, lexicon), min_words }
    }

    pub fn probe(&self) -> &Probe {
        &self.probe
    }

    /// Where, within `here`, the text may have come from `source`; best first.
    pub fn seeds(&self, source: &Text, here: TokenSpan) -> Vec<Seed> {
        Source::new(Side::new(source)).seeds(&self.ours, &self.probe, self.ours.touching(here))
    }

    /// The passages that grow from `seeds` of `source`, beyond what `known` spans explain.
    pub fn passages(&self, source: &Text, seeds: &[Seed], known: &[TokenSpan]) -> Vec<Passage> {
        let source = Source::new(Side::new(source));
        let beads =
            Beads { model: self.model, probe: &self.probe, ours: &self.ours, source: &source };
        let seeds: Vec<_> = seeds.iter().filter(|seed| !explains(known, seed.here)).collect();
        self.model.embed(&Vec::from_iter(seeds.iter().flat_map(|seed| beads.trial(seed))));

        let (mut passages, mut known) = (Vec::new(), known.to_vec());
        for seed in seeds {
            let found = (!explains(&known, seed.here)).then(|| beads.align(seed)).flatten();
            let Some(found) = found else { continue };
            let Some(kind) = beads.verdict(&found) else { continue };
            let (here, there) = (self.ours.span(found.here), source.side.span(found.there));
            if here.len() >= self.min_words && !explains(&known, here) {
                known.push(here);
                passages.push(Passage { here, there, score: found.cosine.clamp(0.0, 1.0), kind });
            }
        }
        passages
    }

    /// Adds what the model finds in `source` to the passages that were found without it.
    pub fn add_to(&self, passages: &mut Vec<Passage>, source: &Text) {
        let seeds = self.seeds(source, self.ours.text.whole());
        let known: Vec<_> = passages.iter().map(|passage| passage.here).collect();
        for new in self.passages(source, &seeds, &known) {
            let overlaps = |old: &Passage| old.here.overlap(new.here) > 0;
            if let Some(joined) = join(new, passages.iter().copied().filter(overlaps)) {
                passages.retain(|old| !overlaps(old));
                passages.push(joined);
            }
        }
        passages.sort_by_key(|passage| (passage.here, passage.there));
    }
}

/// One passage in place of `new` and the known ones that it overlaps, so that none of those is
/// lost or split. There is none if they disagree on where the words came from, or if a rewrite
/// would take the place of a firm match.
pub(crate) fn join(new: Passage, known: impl IntoIterator<Item = Passage>) -> Option<Passage> {
    known.into_iter().try_fold(new, |joined, old| {
        let (here, there) = (joined.here.hull(old.here), joined.there.hull(old.there));
        let is_settled = new.kind == Kind::Paraphrase && old.score >= FIRM;
        (old.there.distance(new.there) <= NEAR && !is_settled).then_some(Passage {
            here,
            there,
            ..new
        })
    })
}

fn explains(known: &[TokenSpan], span: TokenSpan) -> bool {
    let held: u32 = known.iter().map(|known| known.overlap(span)).sum();
    held as f32 >= EXPLAINED * span.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_passage_swallows_known_ones_whole_or_gives_way() {
        let passage = |[here, there]: [[u32; 2]; 2]| Passage {
            here: TokenSpan::new(here[0], here[1]),
            there: TokenSpan::new(there[0], there[1]),
            score: 0.3,
            kind: Kind::Paraphrase,
        };
        let new = passage([[10, 60], [110, 160]]);
        let joined = join(new, [passage([[5, 30], [100, 130]])]);
        assert_eq!(joined, Some(passage([[5, 60], [100, 160]])));
        assert_eq!(join(new, [passage([[5, 30], [400, 430]])]), None);
        let copy = Passage { score: 1.0, kind: Kind::Verbatim, ..passage([[5, 30], [100, 130]]) };
        assert_eq!(join(new, [copy]), None);
    }
}
