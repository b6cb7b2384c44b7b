//! A word into the common English and Marathi stems that may mean the same.
//!
//! The model's table of word pieces already puts translations near each other, so a word costs a
//! few look-ups, and no pass through the layers. The stems are those of the rarity tables: a fixed
//! list, so glosses never depend on what an index holds.

use ndarray::ArrayView1;
use rustc_hash::{FxHashMap, FxHashSet};

use super::encoder::Encoder;
use super::pieces::Pieces;
use super::vectors::{add_scaled, length, make_unit, rows};
use crate::lexicon::{Lexicon, SynsetId};
use crate::text::{Language, Rarity, Stem, Word};

/// Stems kept in each language: more finds loose translations, fewer saves look-ups.
const NEAREST: usize = 10;

/// A cosine with a stem of another language counts from the first, and fully from the second.
const ACROSS_FROM: f32 = 0.14;
const ACROSS_FULL: f32 = 0.45;

/// Likewise within a language, where words lie closer.
const WITHIN_FROM: f32 = 0.18;
const WITHIN_FULL: f32 = 0.8;

/// How fast trust falls as a stem's cosine trails the best one's.
const TRAILING: f32 = 8.0;

/// What a piece counts for beside the one before it, since endings say less than roots.
const ENDING: f32 = 0.5;

/// The trust that a lexicon's translations of a word share.
const LISTED_TRUST: f32 = 1.0;

/// A stem that a word may stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gloss {
    pub stem: Stem,
    pub rarity: Rarity,
    /// Roughly the chance that a faithful translation or rewrite has it.
    pub trust: f32,
}

/// The stems of one language, each as one or more spellings.
struct Vocabulary {
    language: Language,
    words: Vec<(String, Word)>,
    /// What all the words' vectors share, which tells nothing but the language.
    centre: Vec<f32>,
    vectors: Vec<f32>,
}

pub(super) struct Glossary([Vocabulary; 2]);

/// The glossary's words, by the synsets that one lexicon gives them.
pub(super) struct Members(FxHashMap<SynsetId, Vec<Word>>);

impl Glossary {
    pub fn new(pieces: &Pieces, encoder: &Encoder) -> Self {
        let whole: Vec<_> = pieces.words().map(|spelling| (spelling, Word::of(spelling))).collect();
        Self([Language::English, Language::Marathi].map(|language| {
            let is_wanted = |(spelling, word): &(&str, Word)| {
                word.language == language
                    && word.rarity < Rarity::UNLISTED
                    && !word.is_stop
                    && !word.is_number
                    && spelling.chars().nth(2).is_some()
            };
            let mut words: Vec<_> = whole.iter().copied().filter(is_wanted).collect();
            let covered: FxHashSet<_> = words.iter().map(|(_, word)| word.stem).collect();
            let listed = listed(language).map(|(spelling, rarity)| {
                let mut word = Word::of(spelling);
                (word.stem, word.rarity) = (Stem::of(spelling), rarity);
                (spelling, word)
            });
            words.extend(listed.filter(is_wanted).filter(|(_, w)| !covered.contains(&w.stem)));
            words.retain(|(spelling, _)| pieces.can_begin(spelling));

            let mut vectors = Vec::with_capacity(words.len() * encoder.width());
            let mut centre = vec![0.0; encoder.width()];
            for (spelling, _) in &words {
                let vector = vector(spelling, pieces, encoder);
                add_scaled(&mut centre, &vector, 1.0 / words.len() as f32);
                vectors.extend(vector);
            }
            vectors.chunks_mut(centre.len()).for_each(|vector| recentre(vector, &centre));
            let words = words.into_iter().map(|(spelling, word)| (spelling.into(), word)).collect();
            Vocabulary { language, words, centre, vectors }
        }))
    }

    /// The glosses of each word, which comes with its normalised spelling.
    pub fn look_up(
        &self,
        words: &[(String, Word)],
        pieces: &Pieces,
        encoder: &Encoder,
    ) -> Vec<Vec<Gloss>> {
        let mut vectors = Vec::new();
        for (spelling, word) in words {
            let mut vector = vector(spelling, pieces, encoder);
            recentre(&mut vector, &self.0[usize::from(word.language != Language::English)].centre);
            vectors.extend(vector);
        }
        let mut glosses = vec![Vec::new(); words.len()];
        for vocabulary in self.0.iter().filter(|vocabulary| !vocabulary.words.is_empty()) {
            let theirs = rows(&vocabulary.vectors, encoder.width());
            let cosines = rows(&vectors, encoder.width()).dot(&theirs.t());
            let of_each_word = cosines.rows().into_iter().zip(words);
            for (glosses, (cosines, (_, word))) in glosses.iter_mut().zip(of_each_word) {
                glosses.extend(vocabulary.nearest(word, cosines));
            }
        }
        glosses
    }

    pub fn members(&self, lexicon: &Lexicon) -> Members {
        let mut members = FxHashMap::<_, Vec<_>>::default();
        for (spelling, word) in self.0.iter().flat_map(|vocabulary| &vocabulary.words) {
            for synset in lexicon.synsets_of(spelling) {
                members.entry(synset).or_default().push(*word);
            }
        }
        Members(members)
    }
}

impl Vocabulary {
    fn nearest(&self, word: &Word, cosines: ArrayView1<f32>) -> Vec<Gloss> {
        let (from, full) = match word.language == self.language {
            true => (WITHIN_FROM, WITHIN_FULL),
            false => (ACROSS_FROM, ACROSS_FULL),
        };
        let near = cosines.iter().zip(&self.words).filter(|(cosine, _)| **cosine > from);
        let mut near: Vec<_> = near.map(|(&cosine, (_, other))| (cosine, other)).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = FxHashSet::from_iter([word.stem]);
        near.retain(|(_, other)| seen.len() <= NEAREST && seen.insert(other.stem));
        let gloss = |&(cosine, other): &(f32, &Word)| {
            let closeness = ((cosine - from) / (full - from)).min(1.0);
            let trust = closeness * (TRAILING * (cosine - near[0].0)).exp();
            Gloss { stem: other.stem, rarity: other.rarity, trust }
        };
        near.iter().map(gloss).collect()
    }
}

impl Members {
    /// The stems of another language that share a synset with a word.
    pub fn translations(&self, spelling: &str, word: &Word, lexicon: &Lexicon) -> Vec<Gloss> {
        let synsets = lexicon.synsets_of(spelling);
        let members = synsets.iter().filter_map(|synset| self.0.get(synset)).flatten();
        let mut others: Vec<_> = members.filter(|other| other.language != word.language).collect();
        others.sort_by_key(|other| other.stem);
        others.dedup_by_key(|other| other.stem);
        let trust = LISTED_TRUST / others.len() as f32;
        others.iter().map(|other| Gloss { stem: other.stem, rarity: other.rarity, trust }).collect()
    }
}

/// The stems of a rarity table, whose lines each hold a rarity and then the stems that have it.
fn listed(language: Language) -> impl Iterator<Item = (&'static str, Rarity)> {
    let table = match language {
        Language::English => include_str!("../../data/rarity-english.txt"),
        _ => include_str!("../../data/rarity-marathi.txt"),
    };
    let lines = table.lines().filter_map(|line| {
        let (rarity, stems) = line.split_once(' ')?;
        Some((Rarity(rarity.parse().ok()?), stems))
    });
    lines.flat_map(|(rarity, stems)| stems.split(' ').map(move |stem| (stem, rarity)))
}

fn vector(spelling: &str, pieces: &Pieces, encoder: &Encoder) -> Vec<f32> {
    let (mut sum, mut weight) = (vec![0.0; encoder.width()], 1.0);
    for piece in pieces.of_word(spelling) {
        let row = encoder.piece(piece.id);
        add_scaled(&mut sum, row, weight * piece.letters as f32 / length(row));
        weight *= ENDING;
    }
    make_unit(&mut sum);
    sum
}

fn recentre(vector: &mut [f32], centre: &[f32]) {
    add_scaled(vector, centre, -1.0);
    make_unit(vector);
}
