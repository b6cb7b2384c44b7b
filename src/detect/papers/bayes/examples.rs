//! Labelled pairs of segments to fit a classifier on.

use rustc_hash::FxHashMap;

use super::features::{Features, features};
use super::{MEMBERSHIP, gate};
use crate::detect::papers::gate::Suspicious;
use crate::detect::papers::segments::Segmented;
use crate::detect::papers::similarity::Pair;
use crate::detect::papers::{Segmentation, Similarity};
use crate::lexicon::Lexicon;
use crate::text::{Text, TokenSpan};

/// Past this many a random sample is kept: more fits finer, fewer saves time and memory.
const MOST_EXAMPLES: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Example {
    pub features: Features,
    pub is_match: bool,
}

/// Training data for one segmentation. The same calls always give the same examples.
#[derive(Clone, Debug)]
pub struct Examples {
    segments: Segmentation,
    pub(super) kept: Vec<Example>,
    offered: usize,
    random: fastrand::Rng,
}

impl Examples {
    /// No examples yet.
    pub fn new(segments: Segmentation) -> Self {
        Self { segments, kept: Vec::new(), offered: 0, random: fastrand::Rng::with_seed(0) }
    }

    /// The segmentation that they are for.
    pub fn segments(&self) -> Segmentation {
        self.segments
    }

    /// How many are kept.
    pub fn count(&self) -> usize {
        self.kept.len()
    }

    /// Adds two texts, each taken as one segment.
    pub fn add_pair(&mut self, texts: [&Text; 2], is_match: bool, lexicon: &Lexicon) {
        self.offer(is_match, || Pair::of_texts(texts, lexicon, MEMBERSHIP, features));
    }

    /// Adds the pairs of segments that pass the gate in a suspicious text and a source, given the
    /// tokens of each labelled case in both.
    ///
    /// A segment inside a case matches the likest segment on the case's other side. Its other
    /// pairs in the case are left out, since the labels do not tell. All other pairs do not match.
    pub fn add_documents(
        &mut self,
        texts: [&Text; 2],
        cases: &[[TokenSpan; 2]],
        lexicon: &Lexicon,
    ) {
        let segments = self.segments;
        let [here, there] = texts.map(|text| Segmented::new(text, lexicon, MEMBERSHIP, segments));
        let mut likest: FxHashMap<usize, (f32, Features)> = FxHashMap::default();
        Suspicious::new(here).each_pair(&there, gate(segments), |pair| {
            let [here, there] = [pair.here, pair.there].map(|side| side.segment().tokens);
            let holds =
                |case: &[TokenSpan; 2]| case[0].overlap(here).min(case[1].overlap(there)) > 0;
            if !cases.iter().any(holds) {
                return self.offer(false, || features(pair));
            }
            let likeness = pair.similarities(Similarity::Idf).iter().sum();
            if likest.get(&pair.here.number).is_none_or(|best| likeness > best.0) {
                likest.insert(pair.here.number, (likeness, features(pair)));
            }
        });
        for (_, features) in likest.into_values() {
            self.offer(true, || features);
        }
    }

    fn offer(&mut self, is_match: bool, features: impl FnOnce() -> Features) {
        self.offered += 1;
        if self.kept.len() < MOST_EXAMPLES {
            self.kept.push(Example { features: features(), is_match });
        } else if let Some(replaced) = self.kept.get_mut(self.random.usize(..self.offered)) {
            *replaced = Example { features: features(), is_match };
        }
    }
}
