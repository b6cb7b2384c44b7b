//! PAN's macro-averaged measures over characters (Potthast et al. 2010).

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Annotation;
use crate::text::CharSpan;

/// How well some detections match some cases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Measures {
    /// `f1`, discounted for cases found in pieces.
    pub plagdet: f64,
    /// The mean share of a case that detections cover.
    pub recall: f64,
    /// The mean share of a detection that cases cover.
    pub precision: f64,
    /// The harmonic mean of recall and precision.
    pub f1: f64,
    /// The mean number of detections for each case that has any.
    pub granularity: f64,
    /// How many cases there are.
    pub cases: usize,
    /// How many distinct detections were judged.
    pub detections: usize,
}

/// The measures overall and for each kind of case.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// Every case against every detection.
    pub all: Measures,
    /// A kind's cases against the detections in their pairs of documents, except detections of
    /// cases of other kinds.
    pub kinds: BTreeMap<String, Measures>,
}

/// Scores `detections` against `cases`. A detection that is given twice counts once.
pub fn evaluate(cases: &[Annotation], detections: &[Annotation]) -> Evaluation {
    let cases: Vec<_> = cases.iter().collect();
    let detections: Vec<_> = BTreeSet::from_iter(detections).into_iter().collect();
    let of_kind = |kind: &str| {
        let (these, others): (Vec<_>, Vec<_>) = cases.iter().partition(|case| case.kind == kind);
        let (these_by_pair, others) = (ByPair::new(&these), ByPair::new(&others));
        let concerns_kind = |detection: &&Annotation| {
            !these_by_pair.beside(detection).is_empty() && others.touching(detection).is_empty()
        };
        let relevant: Vec<_> = detections.iter().copied().filter(concerns_kind).collect();
        (kind.to_owned(), measures(&these, &relevant))
    };
    let kinds: BTreeSet<_> = cases.iter().map(|case| case.kind.as_str()).collect();
    Evaluation {
        all: measures(&cases, &detections),
        kinds: kinds.into_iter().filter(|kind| !kind.is_empty()).map(of_kind).collect(),
    }
}

fn measures(cases: &[&Annotation], detections: &[&Annotation]) -> Measures {
    let (labelled, found) = (ByPair::new(cases), ByPair::new(detections));
    let recall = mean(cases.iter().map(|case| found.coverage(case))).unwrap_or(0.0);
    let precision = mean(detections.iter().map(|it| labelled.coverage(it))).unwrap_or(0.0);
    let pieces = cases.iter().map(|case| found.touching(case).len() as f64);
    let granularity = mean(pieces.filter(|&pieces| pieces > 0.0)).unwrap_or(1.0);
    let f1 = if recall > 0.0 { 2.0 * recall * precision / (recall + precision) } else { 0.0 };
    let plagdet = f1 / (1.0 + granularity).log2();
    let (cases, detections) = (cases.len(), detections.len());
    Measures { plagdet, recall, precision, f1, granularity, cases, detections }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

struct ByPair<'a>(FxHashMap<(&'a str, &'a str), Vec<&'a Annotation>>);

impl<'a> ByPair<'a> {
    fn new(annotations: &[&'a Annotation]) -> Self {
        let mut pairs: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &annotation in annotations {
            pairs.entry((&*annotation.document, &*annotation.source)).or_default().push(annotation);
        }
        Self(pairs)
    }

    /// Those between the same two documents.
    fn beside(&self, other: &'a Annotation) -> &[&'a Annotation] {
        self.0.get(&(&*other.document, &*other.source)).map_or(&[], Vec::as_slice)
    }

    /// Those that overlap `other` in both documents.
    fn touching(&self, other: &'a Annotation) -> Vec<&'a Annotation> {
        let touches =
            |it: &&Annotation| it.here.overlap(other.here).min(it.there.overlap(other.there)) > 0;
        self.beside(other).iter().copied().filter(touches).collect()
    }

    /// The share of the characters of `other`, on both sides, inside those that touch it.
    fn coverage(&self, other: &'a Annotation) -> f64 {
        let touching = self.touching(other);
        let inside = covered(other.here, touching.iter().map(|it| it.here).collect())
            + covered(other.there, touching.iter().map(|it| it.there).collect());
        inside / (f64::from(other.here.len()) + f64::from(other.there.len())).max(1.0)
    }
}

fn covered(mut rest: CharSpan, mut others: Vec<CharSpan>) -> f64 {
    others.sort_unstable();
    let mut total = 0;
    for other in others {
        total += rest.overlap(other);
        rest.start = rest.start.max(other.end);
    }
    total.into()
}
