//! Whether an alignment is a translation or a rewrite, or only text on the same topic.

use std::ops::Range;

use super::beads::{Alignment, Beads};
use super::side::Side;
use crate::detect::Kind;
use crate::semantic::vectors::dot;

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

/// What a passage needs if few of its words correspond, as in any rewrite or an everyday translation.
struct Bar {
    /// Merit for each word of its two sides.
    a_word: f32,
    /// How much closer its paired sentences are than its other pairs, which only share the topic.
    contrast: f32,
}

const BAR_ACROSS: Bar = Bar { a_word: 0.006, contrast: 0.33 };
const BAR_WITHIN: Bar = Bar { a_word: 0.005, contrast: 0.28 };

/// Sentences of each side from which that is judged.
const CONTRASTED: usize = 12;

impl Beads<'_> {
    /// The kind of passage that `found` is, if it is one.
    pub fn verdict(&self, found: &Alignment) -> Option<Kind> {
        let (here, there, theirs) = (found.here.clone(), found.there.clone(), &self.source.side);
        let merit = found.merit - LEAST_A_SENTENCE * here.len() as f32;
        let words = (self.ours.span(here.clone()).len() + theirs.span(there.clone()).len()) as f32;
        let clears = |bar: Bar| {
            found.merit >= bar.a_word * words
                && self
                    .topic_cosine(found)
                    .is_some_and(|topic| found.cosine - topic >= bar.contrast)
        };
        if self.ours.language(here.clone()) == theirs.language(there) {
            return (merit >= LEAST_WITHIN && clears(BAR_WITHIN)).then_some(Kind::Paraphrase);
        }
        let gain = MERIT_A_NAT * (self.word_evidence(found) - USUAL_EVIDENCE * words);
        let gain = gain.min(if here.len() > 1 { MOST_GAIN } else { 0.0 });
        let is_translation =
            merit + gain >= LEAST_ACROSS || merit >= LEAST_ACROSS && clears(BAR_ACROSS);
        is_translation.then_some(Kind::Translation)
    }

    /// The evidence of each of our sentences for its best partner, in nats.
    fn word_evidence(&self, found: &Alignment) -> f32 {
        let best = |number| {
            let evidence = self.source.evidence(self.ours, self.probe, number).into_iter();
            evidence.filter(|(at, _)| found.there.contains(at)).fold(0.0, |best, it| it.1.max(best))
        };
        found.here.clone().map(best).sum()
    }

    fn topic_cosine(&self, found: &Alignment) -> Option<f32> {
        let embed = |side: &Side, numbers: &Range<usize>| {
            let wordings = numbers.clone().take(CONTRASTED).map(|number| side.wording(number));
            self.model.embed(&Vec::from_iter(wordings))
        };
        let (ours, theirs) =
            (embed(self.ours, &found.here), embed(&self.source.side, &found.there));
        let rows =
            ours.iter().map(|one| Vec::from_iter(theirs.iter().map(|other| dot(one, other))));
        mean_of_unpaired(&Vec::from_iter(rows))
    }
}

/// The mean of the cosines that are the highest of neither their row nor their column.
fn mean_of_unpaired(rows: &[Vec<f32>]) -> Option<f32> {
    let mut unpaired = Vec::new();
    for row in rows {
        for (column, &cosine) in row.iter().enumerate() {
            if row.iter().any(|&other| other > cosine) && rows.iter().any(|r| r[column] > cosine) {
                unpaired.push(cosine);
            }
        }
    }
    (!unpaired.is_empty()).then(|| unpaired.iter().sum::<f32>() / unpaired.len() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_topic_is_measured_on_sentences_that_are_not_partners() {
        assert_eq!(
            mean_of_unpaired(&[vec![0.9, 0.25, 0.5], vec![0.5, 0.8, 0.25]]),
            Some(1.0 / 3.0)
        );
        assert_eq!(mean_of_unpaired(&[vec![0.9, 0.4]]), None);
    }
}
