//! Two texts into the passages that they share. Everything here is a pure function.

#[doc(hidden)]
pub mod align;
mod evidence;
pub mod papers;
pub(crate) mod sentences;
mod settings;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub use evidence::{Evidence, WordMatch, evidence};
pub use settings::{Method, Retrieval, Settings};

use crate::lexicon::Lexicon;
use crate::text::{Text, TokenSpan};
use sentences::SentenceAligner;

static NO_SYNONYMS: LazyLock<Lexicon> = LazyLock::new(Lexicon::empty);

/// How a passage differs from its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The same words in the same order.
    Verbatim,
    /// Words changed, added, dropped or moved.
    Paraphrase,
    /// Much shorter than the text that it draws on.
    Summary,
    /// In another language.
    Translation,
}

/// A stretch of the suspicious text and the stretch of a source that it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    /// Its tokens in the suspicious text.
    pub here: TokenSpan,
    /// Its tokens in the source.
    pub there: TokenSpan,
    /// How alike the two sides are, from 0 to 1.
    pub score: f32,
    /// How it differs from the source.
    pub kind: Kind,
}

/// A suspicious text, made ready to be compared with any number of sources.
pub struct Detector<'a> {
    whole: TokenSpan,
    min_words: u32,
    prepared: Prepared<'a>,
    sentences: Option<SentenceAligner<'a>>,
}

enum Prepared<'a> {
    Align(align::Aligner<'a>),
    Published(Box<papers::Matcher<'a>>),
}

impl<'a> Detector<'a> {
    /// Does the work on `suspicious` that all its comparisons share.
    pub fn new(suspicious: &'a Text, lexicon: &'a Lexicon, settings: &'a Settings) -> Self {
        let prepared = match &settings.method {
            Method::Align => {
                let lexicon = if settings.synonyms { lexicon } else { &NO_SYNONYMS };
                Prepared::Align(align::Aligner::new(suspicious, lexicon))
            }
            Method::Published(method) => {
                Prepared::Published(papers::Matcher::new(suspicious, lexicon, method).into())
            }
        };
        let min_words = settings.min_words;
        let model = settings.semantic.as_deref();
        let sentences =
            model.map(|model| SentenceAligner::new(suspicious, model, lexicon, min_words));
        Self { whole: suspicious.whole(), min_words, prepared, sentences }
    }

    /// What adds to the method's passages under [`Settings::semantic`].
    pub(crate) fn sentence_aligner(&self) -> Option<&SentenceAligner<'a>> {
        self.sentences.as_ref()
    }

    /// The passages that came from `source`, in order of position.
    pub fn passages(&self, source: &Text) -> Vec<Passage> {
        let mut passages = self.passages_within(source, self.whole);
        self.sentences.iter().for_each(|aligner| aligner.add_to(&mut passages, source));
        passages
    }

    /// What the method looks at when it is asked about `here`: that, or the whole text.
    pub fn scope(&self, here: TokenSpan) -> TokenSpan {
        if matches!(self.prepared, Prepared::Align(_)) { here } else { self.whole }
    }

    /// The passages in the [scope](Self::scope) of `here` that the method alone finds in `source`.
    pub fn passages_within(&self, source: &Text, here: TokenSpan) -> Vec<Passage> {
        let mut passages = match &self.prepared {
            Prepared::Align(aligner) => aligner.passages(source, here),
            Prepared::Published(matcher) => matcher.passages(source, self.min_words),
        };
        passages.retain(|passage| passage.here.len() >= self.min_words);
        passages.sort_by_key(|passage| (passage.here, passage.there));
        passages
    }
}
