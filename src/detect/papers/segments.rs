//! Shenoy and Potey's feature extraction: content words with lemmas and parts of speech, cut into
//! word k-grams or sentences.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::membership::Membership;
use crate::lexicon::{Lexicon, Tag};
use crate::text::{CharSpan, Span, Text, Token, TokenSpan, normalise};

/// A longer sentence is cut into pieces, since comparing two takes the product of their lengths.
const LONGEST_SENTENCE: usize = 250;

/// The unit of comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Segmentation {
    /// Single content words.
    W1g,
    /// Every run of three content words.
    W3g,
    /// Every run of five content words.
    W5g,
    /// Sentences.
    S2s,
}

impl Segmentation {
    /// All four, shortest first.
    pub const ALL: [Self; 4] = [Self::W1g, Self::W3g, Self::W5g, Self::S2s];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["w1g", "w3g", "w5g", "s2s"][self as usize]
    }

    fn gram_length(self) -> Option<usize> {
        [Some(1), Some(3), Some(5), None][self as usize]
    }
}

/// A content word apart from its place: one spelling in one part of speech.
pub(super) struct Term {
    /// Its first occurrence.
    pub token: Token,
    pub tag: Tag,
}

impl Term {
    /// Stands in for inverse document frequency, which `compare` has no collection to count.
    pub fn idf(&self) -> f32 {
        self.token.word.rarity.nats()
    }
}

pub(super) struct Segment {
    /// Its part of [`Segmented::words`].
    words: Range<usize>,
    pub tokens: TokenSpan,
    /// Its place, counting each run of white space as one character.
    pub chars: CharSpan,
    letter_trigrams: OnceLock<Box<[u64]>>,
}

/// A text as the papers see it.
pub(super) struct Segmented<'a> {
    pub text: &'a Text,
    pub lexicon: &'a Lexicon,
    pub membership: Membership,
    pub terms: Vec<Term>,
    /// The content words in order, as indexes of `terms`.
    words: Vec<u32>,
    /// The token position of each of `words`.
    positions: Vec<u32>,
    pub segments: Vec<Segment>,
}

impl<'a> Segmented<'a> {
    pub fn new(
        text: &'a Text,
        lexicon: &'a Lexicon,
        membership: Membership,
        segmentation: Segmentation,
    ) -> Self {
        let mut segmented = Self::unsegmented(text, lexicon, membership);
        let spans: Vec<_> = match segmentation.gram_length() {
            Some(length) => {
                let grams = segmented.positions.windows(length);
                grams.map(|gram| Span::new(gram[0], gram[length - 1] + 1)).collect()
            }
            None => text.sentences().flat_map(pieces).collect(),
        };
        let places = places(text);
        for span in spans {
            let chars = places[span.start as usize].hull(places[span.end as usize - 1]);
            let segment = segmented.segment_of(span, chars);
            if !segment.words.is_empty() {
                segmented.segments.push(segment);
            }
        }
        segmented
    }

    /// The whole text as one segment, even if it has no content word.
    pub fn whole(text: &'a Text, lexicon: &'a Lexicon, membership: Membership) -> Self {
        let mut segmented = Self::unsegmented(text, lexicon, membership);
        segmented.segments.push(segmented.segment_of(text.whole(), Span::default()));
        segmented
    }

    pub fn side(&self, number: usize) -> Side<'_> {
        Side { segmented: self, number }
    }

    fn unsegmented(text: &'a Text, lexicon: &'a Lexicon, membership: Membership) -> Self {
        let (mut terms, mut words, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        let mut known = FxHashMap::default();
        let is_stop = membership.stop_words();
        for ((position, &token), tag) in (0..).zip(text.tokens()).zip(lexicon.tag(text)) {
            if !is_stop(token.word) {
                positions.push(position);
                words.push(*known.entry((token.word.form, tag)).or_insert_with(|| {
                    terms.push(Term { token, tag });
                    terms.len() as u32 - 1
                }));
            }
        }
        Self { text, lexicon, membership, terms, words, positions, segments: Vec::new() }
    }

    fn segment_of(&self, tokens: TokenSpan, chars: CharSpan) -> Segment {
        let word = |token| self.positions.partition_point(|&position| position < token);
        let words = word(tokens.start)..word(tokens.end);
        Segment { words, tokens, chars, letter_trigrams: OnceLock::new() }
    }
}

/// One segment with the text that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub segmented: &'a Segmented<'a>,
    pub number: usize,
}

impl<'a> Side<'a> {
    pub fn segment(self) -> &'a Segment {
        &self.segmented.segments[self.number]
    }

    /// Its content words, as indexes of [`Segmented::terms`].
    pub fn words(self) -> &'a [u32] {
        &self.segmented.words[self.segment().words.clone()]
    }

    pub fn terms(self) -> impl Iterator<Item = &'a Term> {
        self.words().iter().map(|&word| &self.segmented.terms[word as usize])
    }

    /// Its words, stop words included.
    pub fn tokens(self) -> &'a [Token] {
        &self.segmented.text.tokens()[self.segment().tokens.range()]
    }

    /// Every run of three letters in its words, a word's ends counting as letters, sorted.
    pub fn letter_trigrams(self) -> &'a [u64] {
        self.segment().letter_trigrams.get_or_init(|| {
            let mut trigrams = Vec::new();
            for token in self.tokens() {
                let form = normalise(self.segmented.text.spelling(token));
                let letters = form.chars().map(u64::from).chain([0]);
                let runs = letters.scan(0, |run: &mut u64, letter| {
                    *run = (*run << 21 | letter) & (u64::MAX >> 1);
                    Some(*run)
                });
                trigrams.extend(runs.skip(1));
            }
            trigrams.sort_unstable();
            trigrams.into()
        })
    }
}

fn pieces(sentence: TokenSpan) -> impl Iterator<Item = TokenSpan> {
    let Range { start, end } = sentence.range();
    (start..end)
        .step_by(LONGEST_SENTENCE)
        .map(move |at| Span::of(at..end.min(at + LONGEST_SENTENCE)))
}

/// Each token's characters. White space is collapsed, so line ends and wrapping change no gap.
fn places(text: &Text) -> Vec<CharSpan> {
    let (mut byte, mut count) = (0, 0);
    let place = |token: &Token| {
        let mut in_space = false;
        for c in text.as_str()[byte..token.bytes.start as usize].chars() {
            count += u32::from(!(in_space && c.is_whitespace()));
            in_space = c.is_whitespace();
        }
        let start = count;
        count += text.spelling(token).chars().count() as u32;
        byte = token.bytes.end as usize;
        Span::new(start, count)
    };
    text.tokens().iter().map(place).collect()
}
