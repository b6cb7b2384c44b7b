//! Parts of speech and lemmas for words in their sentences.
//!
//! A linear model scores each part of speech from [`Clues`] about the word and its neighbours. A
//! word's share of every score is summed once and cached, so tagging is a few additions a token.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::cache::Cache;
use super::{Clues, Lexicon, PartOfSpeech};
use crate::text::{Text, Token};

/// One number for each part of speech.
type Scores = [i16; 4];

/// Each line has a clue and its scores; `examples/treebank.rs` fits them.
static WEIGHTS: LazyLock<FxHashMap<&str, Scores>> = LazyLock::new(|| {
    let weight = |line: &'static str| {
        let mut fields = line.split(' ');
        let clue = fields.next()?;
        Some((clue, [(); 4].map(|()| fields.next().and_then(|n| n.parse().ok()).unwrap_or(0))))
    };
    include_str!("../../data/tagger.txt").lines().filter_map(weight).collect()
});

/// The hash of a lemma's spelling, the same in every part of speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LemmaId(pub u32);

impl LemmaId {
    /// The hash of a lemma that is spelled out.
    pub fn of(lemma: &str) -> Self {
        Self(xxh3_64(lemma.as_bytes()) as u32)
    }
}

/// What a token is in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag {
    /// The hash of what [`Lexicon::lemma`] gives for it.
    pub lemma: LemmaId,
    /// Its part of speech. Function words get the nearest of the four.
    pub part: PartOfSpeech,
}

/// What one spelling adds to the scores around it, and its lemma in each part of speech.
#[derive(Clone, Copy)]
pub(super) struct Profile {
    own: Scores,
    /// For a word that has it as each of [`Clues::NEIGHBOURS`].
    as_neighbour: [Scores; Clues::NEIGHBOURS.len()],
    /// For itself, when it lacks each of them.
    without_neighbour: [Scores; Clues::NEIGHBOURS.len()],
    lemmas: [LemmaId; 4],
}

impl Lexicon {
    /// One tag for each token of `text`. Each depends only on the clause that the token is in.
    pub fn tag(&self, text: &Text) -> Vec<Tag> {
        let (mut tags, mut profiles) = (Vec::with_capacity(text.tokens().len()), Vec::new());
        Cache::with(self, |cache| {
            for clause in Clues::clauses(text) {
                let profile =
                    |token: &Token| cache.profile(token, || self.profile(text.spelling(token)));
                profiles.clear();
                profiles.extend(clause.iter().map(profile));
                tags.extend((0..clause.len()).map(|at| tag_in_clause(&profiles, at)));
            }
        });
        tags
    }

    fn profile(&self, spelling: &str) -> Profile {
        let clues = self.clues(spelling);
        Profile {
            own: score(clues.own()),
            as_neighbour: Clues::NEIGHBOURS.map(|offset| score(&clues.as_neighbour(offset))),
            without_neighbour: Clues::NEIGHBOURS.map(|at| score(&[clues.without_neighbour(at)])),
            lemmas: self.lemmas(spelling).map(|lemma| LemmaId::of(&lemma)),
        }
    }
}

fn tag_in_clause(clause: &[Profile], at: usize) -> Tag {
    let word = &clause[at];
    let context = Clues::NEIGHBOURS.iter().enumerate().map(|(role, &offset)| {
        let neighbour = at.checked_add_signed(offset).and_then(|at| clause.get(at));
        neighbour.map_or(word.without_neighbour[role], |neighbour| neighbour.as_neighbour[role])
    });
    let scores = context.fold(word.own, add);
    let best = (1..4).fold(0, |best, part| if scores[part] > scores[best] { part } else { best });
    Tag { lemma: word.lemmas[best], part: PartOfSpeech::ALL[best] }
}

fn score(clues: &[String]) -> Scores {
    clues.iter().filter_map(|clue| WEIGHTS.get(clue.as_str()).copied()).fold([0; 4], add)
}

fn add(a: Scores, b: Scores) -> Scores {
    std::array::from_fn(|part| a[part].saturating_add(b[part]))
}

#[cfg(test)]
mod tests {
    use super::PartOfSpeech::*;
    use super::*;

    #[test]
    fn the_sentence_decides() {
        let lexicon = Lexicon::builtin();
        for (sentence, at, lemma, part) in [
            ("She wrote a book.", 3, "book", Noun),
            ("We will book a room.", 2, "book", Verb),
            ("The leaves of the tree", 1, "leaf", Noun),
            ("He leaves the house", 1, "leave", Verb),
            ("The older students walked slowly", 1, "old", Adjective),
            ("The older students walked slowly", 4, "slowly", Adverb),
            ("मुले मोठ्या घरांमध्ये राहिली.", 1, "मोठा", Adjective),
            ("मुले मोठ्या घरांमध्ये राहिली.", 2, "घर", Noun),
            ("मुले मोठ्या घरांमध्ये राहिली.", 3, "राहणे", Verb),
        ] {
            let tag = lexicon.tag(&Text::new(sentence))[at];
            assert_eq!(tag, Tag { lemma: LemmaId::of(lemma), part }, "{sentence}");
        }
    }
}
