//! A method's working for two sentences, word by word.

use serde::Serialize;

use super::bayes;
use super::segments::{Side, Term};
use super::similarity::{Fit, Pair, Similarity};
use super::{Judge, Segmentation};
use crate::lexicon::{Lexicon, PartOfSpeech};
use crate::text::Text;

/// Everything that a method works out about two sentences. Arrays hold the first, then the second.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// Each sentence's content words.
    pub words: [Vec<WordWorking>; 2],
    /// Each sentence's [`Similarity::Product`] to the other.
    pub similarity: [f32; 2],
    /// Each sentence's [`Similarity::Idf`] to the other. Equation 1 is their mean.
    pub idf_similarity: [f32; 2],
    /// The classifier's prior log odds and what each feature adds; empty for other methods.
    pub features: Vec<FeatureWorking>,
    /// Whether the sentences share enough to be judged in a document.
    pub passes_gate: bool,
    /// The score that the method gives.
    pub score: f32,
    /// Whether the method would report the pair.
    pub is_match: bool,
}

/// One content word, and what the other sentence has for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WordWorking {
    /// The word as it is written.
    pub word: String,
    /// Its dictionary form.
    pub lemma: String,
    /// Its part of speech.
    pub part: PartOfSpeech,
    /// Its weight in equation 1.
    pub idf: f32,
    /// The related words of the other sentence.
    pub partners: Vec<Partner>,
    /// 1 − ∏(1 − degree) over its partners.
    pub membership: f32,
}

/// A related word in the other sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Partner {
    /// The word as it is written.
    pub word: String,
    /// How closely it is related, up to 1.
    pub degree: f32,
}

/// One term of the classifier's sum.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FeatureWorking {
    /// The feature's name, or `prior`.
    pub name: &'static str,
    /// Its value for these sentences.
    pub value: Option<f32>,
    /// What it adds to the log odds of a match.
    pub log_odds: f32,
}

/// Works through two texts, each taken as one sentence.
pub fn explain(sentences: [&Text; 2], lexicon: &Lexicon, judge: &Judge) -> Explanation {
    Pair::of_texts(sentences, lexicon, judge.membership(), |pair| {
        let [here, there] = pair.sides();
        let passes_gate = judge.gate(Segmentation::S2s).admits(pair);
        let (score, is_match) = judge.verdict(pair, Segmentation::S2s);
        let features = match judge {
            Judge::NaiveBayes(settings) => {
                settings.classifier(pair, Segmentation::S2s).working(&bayes::features(pair))
            }
            _ => Vec::new(),
        };
        Explanation {
            words: [
                words(here, pair.there, |this, that| pair.links.degree(this, that)),
                words(there, pair.here, |this, that| pair.links.degree(that, this)),
            ],
            similarity: pair.similarities(Similarity::Product),
            idf_similarity: pair.similarities(Similarity::Idf),
            features,
            passes_gate,
            score,
            is_match: passes_gate && is_match,
        }
    })
}

fn words(
    (side, fits): (Side, &[Fit]),
    other: Side,
    degree: impl Fn(u32, u32) -> f32,
) -> Vec<WordWorking> {
    let spelling = |side: Side, term: &Term| side.segmented.text.spelling(&term.token).to_owned();
    let working = |((&this, term), fit): ((&u32, &Term), &Fit)| {
        let degrees = other.words().iter().map(|&that| degree(this, that));
        let related = other.terms().zip(degrees).filter(|&(_, degree)| degree > 0.0);
        let partner = |(term, degree)| Partner { word: spelling(other, term), degree };
        let word = spelling(side, term);
        WordWorking {
            lemma: side.segmented.lexicon.lemma(&word, term.tag.part),
            word,
            part: term.tag.part,
            idf: term.idf(),
            partners: related.map(partner).collect(),
            membership: fit.membership,
        }
    };
    side.words().iter().zip(side.terms()).zip(fits).map(working).collect()
}
