//! How alike two segments are, from the memberships of their words.

use super::membership::{Links, Membership, Vocabulary};
use super::segments::{Segmented, Side, Term};
use crate::lexicon::Lexicon;
use crate::text::Text;

/// How the memberships of a segment's words add up to its similarity to another segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Similarity {
    /// The mean of 1 − ∏(1 − F) over its words: equations 2 and 4 of Alzahrani and Salim.
    Product,
    /// The mean of each word's best F, weighted by idf: one half of Shenoy and Potey's equation 1.
    Idf,
}

impl Similarity {
    /// Both ways.
    pub const ALL: [Self; 2] = [Self::Product, Self::Idf];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["product", "idf"][self as usize]
    }

    pub(super) fn weight(self, term: &Term) -> f32 {
        match self {
            Self::Product => 1.0,
            Self::Idf => term.idf(),
        }
    }
}

/// How well the other segment accounts for one word.
#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    /// The highest degree to which it is related to one word there.
    pub best: f32,
    /// 1 − ∏(1 − F) over the words there.
    pub membership: f32,
}

impl Fit {
    pub fn add(&mut self, degree: f32) {
        self.best = self.best.max(degree);
        self.membership = 1.0 - (1.0 - self.membership) * (1.0 - degree);
    }
}

/// A suspicious segment and a source segment.
pub(super) struct Pair<'a> {
    pub here: Side<'a>,
    pub there: Side<'a>,
    pub links: &'a Links,
    /// The suspicious segment's words, then the source segment's.
    fits: Vec<Fit>,
}

impl<'a> Pair<'a> {
    pub fn new(here: Side<'a>, there: Side<'a>, links: &'a Links) -> Self {
        let mut fits = vec![Fit::default(); here.words().len() + there.words().len()];
        let (fits_here, fits_there) = fits.split_at_mut(here.words().len());
        for (&that, fit_there) in there.words().iter().zip(fits_there) {
            if links.of(that).is_empty() {
                continue;
            }
            for (&this, fit_here) in here.words().iter().zip(&mut *fits_here) {
                let degree = links.degree(this, that);
                if degree > 0.0 {
                    fit_here.add(degree);
                    fit_there.add(degree);
                }
            }
        }
        Self { here, there, links, fits }
    }

    /// Lends the pair that two whole texts make.
    pub fn of_texts<T>(
        texts: [&Text; 2],
        lexicon: &Lexicon,
        membership: Membership,
        work: impl FnOnce(&Pair) -> T,
    ) -> T {
        let [here, there] = texts.map(|text| Segmented::whole(text, lexicon, membership));
        let links = Vocabulary::new(&here).links(&there);
        work(&Pair::new(here.side(0), there.side(0), &links))
    }

    /// The suspicious side and the source side, each with the fits of its content words.
    pub fn sides(&self) -> [(Side<'a>, &[Fit]); 2] {
        let (here, there) = self.fits.split_at(self.here.words().len());
        [(self.here, here), (self.there, there)]
    }

    /// The similarity of the suspicious segment to the source's, and the reverse.
    pub fn similarities(&self, similarity: Similarity) -> [f32; 2] {
        self.sides().map(|(side, fits)| {
            let (mut matched, mut total) = (0.0, 0.0);
            for (term, fit) in side.terms().zip(fits) {
                let weight = similarity.weight(term);
                total += weight;
                matched += match similarity {
                    Similarity::Product => fit.membership,
                    Similarity::Idf => weight * fit.best,
                };
            }
            if total > 0.0 { matched / total } else { 0.0 }
        })
    }
}
