//! Runs of sentences whose words, translated one by one, turn up in a run of the source's.
//! This is cheap, and decides which sentences are worth the model's time.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::probe::{Key, Probe};
use super::side::Side;
use crate::text::{Sound, TokenSpan};

/// The logarithm of the words in a sentence, which turns a word's rarity into a sentence's.
const SENTENCE_NATS: f32 = 3.5;

/// Added to a source's sentences when a key's share of them is taken. Fewer discounts the words
/// of its topic more.
const SMOOTHING_SENTENCES: f32 = 100.0;

/// A key in more sentences of one source than this points to none of them.
const MOST_SENTENCES: usize = 64;

/// What a pair of sentences pays for each word, against the evidence that chance brings.
const WORD_COST: f32 = 0.1;

/// What a run pays for each sentence that it passes over, on either side.
const SKIP_COST: f32 = 1.5;

/// How many sentences ahead, on either side, a run may continue.
const REACH: usize = 3;

/// The least score of a seed across languages, where a passage without names gives little, and
/// within one. Lower finds more, higher runs the model less.
const WEAKEST_ACROSS: f32 = 4.0;
const WEAKEST_WITHIN: f32 = 10.0;

/// Across languages, most seeds below this score are chance.
const FAINT_ACROSS: f32 = 14.0;

/// A pair of sentences by number: the suspicious one, then the source's.
pub(super) type Cell = (usize, usize);

/// A run of sentences that may have come from a source.
#[derive(Clone, Debug)]
pub(crate) struct Seed {
    /// Its tokens in the suspicious text.
    pub here: TokenSpan,
    /// The evidence for it, in nats.
    pub score: f32,
    /// Whether it is worth the model's time only if its words have no better seed.
    pub is_faint: bool,
    /// Its pairs of sentences, best first.
    pub(super) cells: Vec<Cell>,
}

/// A source, with the sentences that hold each key.
pub(super) struct Source<'a> {
    pub side: Side<'a>,
    holders: FxHashMap<Key, Vec<usize>>,
}

impl<'a> Source<'a> {
    pub fn new(side: Side<'a>) -> Self {
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for number in 0..side.sentences.len() {
            for token in side.tokens(number..number + 1).iter().filter(|t| !t.word.is_stop) {
                let sounds = Sound::of(side.text.spelling(token), &token.word).map(Key::Sound);
                for key in sounds.chain([Key::Stem(token.word.stem)]) {
                    let holders = holders.entry(key).or_default();
                    holders.extend((holders.last() != Some(&number)).then_some(number));
                }
            }
        }
        Self { side, holders }
    }

    /// The evidence of one sentence's words for each of the source's sentences that has any, in
    /// order. A word counts once for a sentence, by its best guess, and so does a key.
    pub fn evidence(&self, ours: &Side, probe: &Probe, number: usize) -> Vec<(usize, f32)> {
        let sentences = self.side.sentences.len() as f32 + SMOOTHING_SENTENCES;
        let mut matches = Vec::new();
        for (word, guesses) in probe.guesses(ours.tokens(number..number + 1)).enumerate() {
            for guess in guesses {
                let holders = self.holders.get(&guess.key).filter(|h| h.len() <= MOST_SENTENCES);
                let Some(holders) = holders else { continue };
                let in_prose = (guess.rarity.nats() - SENTENCE_NATS).exp();
                let odds = in_prose.min(sentences / holders.len() as f32);
                let weight = (guess.trust * odds).ln_1p();
                matches.extend(holders.iter().map(|&theirs| (theirs, weight, word, guess.key)));
            }
        }
        matches.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let mut used = Vec::new();
        let total = |matches: &[(usize, f32, usize, Key)]| {
            let mut total = 0.0;
            used.clear();
            for &(_, weight, word, key) in matches {
                if used.iter().all(|&(other, other_key)| other != word && other_key != key) {
                    used.push((word, key));
                    total += weight;
                }
            }
            (matches[0].0, total)
        };
        matches.chunk_by(|a, b| a.0 == b.0).map(total).collect()
    }

    /// The seeds among some of our sentences, best first. No two share one of those.
    pub fn seeds(&self, ours: &Side, probe: &Probe, numbers: Range<usize>) -> Vec<Seed> {
        let mut links = FxHashMap::<Cell, Link>::default();
        for here in numbers {
            for (there, evidence) in self.evidence(ours, probe, here) {
                let words = ours.sentences[here].len() + self.side.sentences[there].len();
                let own = evidence - WORD_COST * words as f32;
                if own > 0.0 && ours.can_pair(here..here + 1, &self.side, there..there + 1) {
                    links.insert((here, there), Link::best((here, there), own, &links));
                }
            }
        }
        let ends = links.iter().filter(|(_, link)| link.total >= WEAKEST_ACROSS);
        let mut ends: Vec<_> = ends.map(|(&cell, link)| (link.total, cell)).collect();
        ends.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let (mut seeds, mut is_taken) = (Vec::new(), vec![false; ours.sentences.len()]);
        for (total, end) in ends {
            let run = std::iter::successors(Some(end), |cell| links[cell].before);
            let mut cells: Vec<_> = run.take_while(|cell| !is_taken[cell.0]).collect();
            let Some(&first) = cells.last() else { continue };
            let score = total - links[&first].total + links[&first].own;
            let is_across = ours.language(end.0..end.0 + 1) != self.side.language(end.1..end.1 + 1);
            if score >= if is_across { WEAKEST_ACROSS } else { WEAKEST_WITHIN } {
                is_taken[first.0..=end.0].fill(true);
                cells.sort_by(|a, b| links[b].own.total_cmp(&links[a].own));
                let is_faint = is_across && score < FAINT_ACROSS;
                seeds.push(Seed { here: ours.span(first.0..end.0 + 1), score, is_faint, cells });
            }
        }
        seeds
    }
}

/// The best run that ends in a cell.
#[derive(Clone, Copy)]
struct Link {
    own: f32,
    total: f32,
    before: Option<Cell>,
}

impl Link {
    fn best((here, there): Cell, own: f32, links: &FxHashMap<Cell, Self>) -> Self {
        let mut best = Self { own, total: own, before: None };
        for back in 1..=REACH.min(here) {
            for aside in 1..=REACH.min(there) {
                let before = (here - back, there - aside);
                let Some(link) = links.get(&before) else { continue };
                let total = link.total + own - SKIP_COST * (back + aside - 2) as f32;
                if total > best.total {
                    best = Self { own, total, before: Some(before) };
                }
            }
        }
        best
    }
}
