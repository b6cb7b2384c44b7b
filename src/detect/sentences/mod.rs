//! Translations and deep rewrites, aligned sentence by sentence with a [`Model`].
//!
//! Each suspicious word gets guesses at what it was in the source (`probe`). Runs of sentences in
//! which the guesses come true are `seeds`. Only around those does the model run, to string
//! sentences into `beads`. Text on the same topic has some close sentences, but not a run of them.

mod beads;
mod probe;
mod seeds;
mod side;

pub(crate) use probe::{Guess, Key, Probe};
pub(crate) use seeds::Seed;

use super::{Kind, Passage};
use crate::lexicon::Lexicon;
use crate::semantic::Model;
use crate::text::{Text, TokenSpan};
use beads::{Alignment, Beads};
use seeds::Source;
use side::Side;

/// The least merit of a translation, and of a rewrite: higher accuses less, lower finds more.
const LEAST_ACROSS: f32 = 0.7;
const LEAST_WITHIN: f32 = 0.55;

/// Added to those for each sentence, so that a long run of faint likenesses does not add up.
const LEAST_A_SENTENCE: f32 = 0.05;

/// Long sentences on one topic are as close as a translation's, but fewer of their words
/// correspond. A translation gains or loses merit for each nat of evidence beside this much a word.
const USUAL_EVIDENCE: f32 = 0.4;
const MERIT_A_NAT: f32 = 0.03;

/// The most that it gains so. One sentence gains nothing, since anyone may state the same fact.
const MOST_GAIN: f32 = 0.3;

/// The share of a span that known passages must hold for the model to have nothing to add.
const EXPLAINED: f32 = 0.9;

/// A known passage is joined only if its source side is within this many tokens of the new one's.
const NEAR: u32 = 40;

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
            let is_across =
                self.ours.language(found.here.clone()) != source.side.language(found.there.clone());
            let (kind, least) = match is_across {
                true => (Kind::Translation, LEAST_ACROSS - self.gain_by_words(&found, &source)),
                false => (Kind::Paraphrase, LEAST_WITHIN),
            };
            let least = least + LEAST_A_SENTENCE * found.here.len() as f32;
            let (here, there) = (self.ours.span(found.here), source.side.span(found.there));
            if found.merit >= least && here.len() >= self.min_words && !explains(&known, here) {
                known.push(here);
                passages.push(Passage { here, there, score: found.cosine.clamp(0.0, 1.0), kind });
            }
        }
        passages
    }

    fn gain_by_words(&self, found: &Alignment, source: &Source) -> f32 {
        let best = |number| {
            let evidence = source.evidence(&self.ours, &self.probe, number).into_iter();
            evidence.filter(|(at, _)| found.there.contains(at)).fold(0.0, |best, it| it.1.max(best))
        };
        let evidence: f32 = found.here.clone().map(best).sum();
        let words =
            self.ours.span(found.here.clone()).len() + source.side.span(found.there.clone()).len();
        let most = if found.here.len() > 1 { MOST_GAIN } else { 0.0 };
        most.min(MERIT_A_NAT * (evidence - USUAL_EVIDENCE * words as f32))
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
/// lost or split. There is none if they disagree on where the words came from.
pub(crate) fn join(new: Passage, known: impl IntoIterator<Item = Passage>) -> Option<Passage> {
    known.into_iter().try_fold(new, |joined, old| {
        let (here, there) = (joined.here.hull(old.here), joined.there.hull(old.there));
        (old.there.distance(new.there) <= NEAR).then_some(Passage { here, there, ..new })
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
            score: 0.5,
            kind: Kind::Paraphrase,
        };
        let new = passage([[10, 60], [110, 160]]);
        let joined = join(new, [passage([[5, 30], [100, 130]])]);
        assert_eq!(joined, Some(passage([[5, 60], [100, 160]])));
        assert_eq!(join(new, [passage([[5, 30], [400, 430]])]), None);
    }
}
