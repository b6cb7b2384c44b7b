//! Summaries: a run of sentences whose words and phrases come from all over a much longer stretch
//! of the source, so that no one chain explains them.

use std::cell::OnceCell;
use std::ops::Range;

use super::anchors::{Anchor, Anchors};
use super::chains::Chain;
use super::network::{Decision, Judge, Proposal, share, squeeze};
use super::pair::{Area, Pair, Pause, sentence_breaks};
use super::parameters::Parameters;
use crate::detect::{Kind, Passage};
use crate::text::{Span, TokenSpan};

/// A longer passage is not looked at again as part of a summary.
const LONGEST: u32 = 400;
/// How far from a chain a summary may reach in the suspicious text.
const REACH_HERE: u32 = 300;
/// The same in the source. Further, and a text has most words by chance.
const REACH_THERE: u32 = 2500;
/// How many times longer than a summary its source is, at least.
const LEAST_RATIO: f32 = 2.5;
/// Sentence breaks tried on each side of an end.
const BREAKS_TRIED: usize = 3;
/// What a word adds when the word before it comes just before it in the source too.
const PHRASE_WEIGHT: f32 = 2.0;
/// The weight from which a word says where in the source a summary draws.
const TELLING_WEIGHT: f32 = 1.0;
/// How far a run's score may fall before no more sentences are tried.
const GREATEST_DROP: f32 = 15.0;
/// Sentences on each side of a summary that show what the text shares with the source anyway.
const BACKGROUND: usize = 5;
/// Copied pieces that cover this share are better evidence than a summary would be.
const EXPLAINED_SHARE: f32 = 0.9;

/// Whether a passage explains its words so well that no summary is looked for there.
pub(super) fn rules_out(passage: &Passage) -> bool {
    let length = passage.here.len();
    passage.kind == Kind::Summary
        || length > LONGEST
        || passage.score > EXPLAINED_SHARE && length > LONGEST / 8
}

/// What the source has of some suspicious words.
#[derive(Clone, Copy, Default)]
struct Shared {
    content_words: f32,
    found: f32,
    in_phrases: f32,
    in_long_phrases: f32,
    /// Log-odds of the found words against chance.
    weight: f32,
    rare_words: f32,
    rare_found: f32,
}

impl Shared {
    fn plus(self, other: &Self) -> Self {
        Self {
            content_words: self.content_words + other.content_words,
            found: self.found + other.found,
            in_phrases: self.in_phrases + other.in_phrases,
            in_long_phrases: self.in_long_phrases + other.in_long_phrases,
            weight: self.weight + other.weight,
            rare_words: self.rare_words + other.rare_words,
            rare_found: self.rare_found + other.rare_found,
        }
    }

    fn score(&self, parameters: &Parameters) -> f32 {
        let missed = self.content_words - self.found;
        self.weight + PHRASE_WEIGHT * self.in_phrases
            - parameters.summary_miss_cost * (missed + self.content_words / 2.0)
    }

    fn rates(&self) -> [f32; 4] {
        let rate = |amount| amount / (self.content_words + 1.0);
        [
            rate(self.found),
            rate(self.in_phrases) * 2.0,
            rate(self.weight) / 2.0,
            squeeze(self.content_words),
        ]
    }
}

/// The sentences around a chain, each with what a stretch of the source has of it.
pub(super) struct Surroundings<'a> {
    pair: &'a Pair<'a>,
    anchors: &'a Anchors,
    parameters: &'a Parameters,
    there: TokenSpan,
    /// Where each sentence starts, and the last ends.
    breaks: Vec<u32>,
    sentences: Vec<OnceCell<Shared>>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn of(
        seed: Area,
        pair: &'a Pair,
        anchors: &'a Anchors,
        parameters: &'a Parameters,
    ) -> Self {
        let there = seed.there.widened(REACH_THERE, pair.bounds.there);
        let here = seed.here.widened(REACH_HERE, pair.bounds.here);
        let breaks: Vec<u32> = sentence_breaks(pair.suspicious, here).collect();
        let sentences = vec![OnceCell::new(); breaks.len().saturating_sub(1)];
        Self { pair, anchors, parameters, there, breaks, sentences }
    }

    fn sentence(&self, number: usize) -> &Shared {
        self.sentences[number].get_or_init(|| self.shared(self.here((number, number + 1))))
    }

    fn total(&self, sentences: Range<usize>) -> Shared {
        sentences.map(|number| self.sentence(number)).fold(Shared::default(), Shared::plus)
    }

    /// The log-odds that a summary has this word of the source, against any text having it.
    fn word_weight(&self, here: u32) -> f32 {
        (self.anchors.surprise(here) + 1.5 - (self.there.len() as f32).ln()).max(0.0)
    }

    /// For each word of `here` that the source stretch has, its anchors there.
    fn found(&self, here: TokenSpan) -> impl Iterator<Item = &[Anchor]> {
        let words = self.anchors.within(here).chunk_by(|a, b| a.here == b.here);
        let inside = |anchors: &'a [Anchor]| {
            let start = anchors.partition_point(|anchor| anchor.there < self.there.start);
            &anchors[start..anchors.partition_point(|anchor| anchor.there < self.there.end)]
        };
        words.map(inside).filter(|anchors| !anchors.is_empty())
    }

    fn shared(&self, here: TokenSpan) -> Shared {
        let tokens = self.pair.suspicious.tokens();
        let is_rare = |at: u32| tokens[at as usize].word.rarity.nats() > 10.0;
        let mut shared = Shared::default();
        for at in (here.start..here.end).filter(|&at| !tokens[at as usize].word.is_stop) {
            shared.content_words += 1.0;
            shared.rare_words += f32::from(is_rare(at));
        }
        let (mut before, mut was_phrase): (&[Anchor], bool) = (&[], false);
        for anchors in self.found(here) {
            let at = anchors[0].here;
            let continues = |a: &Anchor| {
                before.iter().take(16).any(|b| {
                    a.here - b.here <= 3 && (1..=3).contains(&a.there.wrapping_sub(b.there))
                })
            };
            let is_phrase = anchors.iter().take(16).any(continues);
            shared.found += 1.0;
            shared.rare_found += f32::from(is_rare(at));
            shared.weight += self.word_weight(at);
            shared.in_phrases += f32::from(is_phrase);
            shared.in_long_phrases += f32::from(is_phrase && was_phrase);
            (before, was_phrase) = (anchors, is_phrase);
        }
        shared
    }

    fn here(&self, (first, end): (usize, usize)) -> TokenSpan {
        Span::new(self.breaks[first], self.breaks[end])
    }

    /// The best run of sentences through the one that holds `position`, if it is strong enough.
    pub(super) fn best_run(&self, position: u32) -> Option<(usize, usize)> {
        let seed = self.breaks.partition_point(|&at| at <= position).checked_sub(1)?;
        let own =
            (seed < self.sentences.len()).then(|| self.sentence(seed).score(self.parameters))?;
        let best_reach = |sentences: &mut dyn Iterator<Item = usize>| {
            let (mut sum, mut best) = (0.0, (0, 0.0));
            for (count, number) in (1..).zip(sentences) {
                sum += self.sentence(number).score(self.parameters);
                best = if sum > best.1 { (count, sum) } else { best };
                if sum < best.1 - GREATEST_DROP {
                    break;
                }
            }
            best
        };
        let before = best_reach(&mut (0..seed).rev());
        let after = best_reach(&mut (seed + 1..self.sentences.len()));
        (before.1 + own + after.1 >= self.parameters.weakest_summary)
            .then_some((seed - before.0, seed + 1 + after.0))
    }

    pub(super) fn settle(&self, run: (usize, usize), judge: &dyn Judge) -> (usize, usize) {
        [true, false].into_iter().fold(run, |run, is_start| {
            let cuts = match is_start {
                true => run.0.saturating_sub(BREAKS_TRIED)..=(run.0 + BREAKS_TRIED).min(run.1 - 1),
                false => {
                    run.1.saturating_sub(BREAKS_TRIED).max(run.0 + 1)
                        ..=(run.1 + BREAKS_TRIED).min(self.sentences.len())
                }
            };
            let moved = |cut| if is_start { (cut, run.1) } else { (run.0, cut) };
            let score = |run: (usize, usize)| self.total(run.0..run.1).score(self.parameters);
            let propose = |cut: usize| {
                let before = |count| self.total(cut.saturating_sub(count)..cut).rates();
                let after =
                    |count: usize| self.total(cut..(cut + count).min(self.sentences.len())).rates();
                let mut sides = [[before(1), before(3)], [after(1), after(3)]];
                sides.rotate_left(usize::from(is_start));
                let here = self.here(moved(cut));
                let added = here.len() as f32 - self.here(run).len() as f32;
                let inner = &self.breaks[moved(cut).0 + 1..moved(cut).1];
                let paragraphs = inner
                    .iter()
                    .filter(|&&at| Pause::before(self.pair.suspicious, at) == Pause::Paragraph);
                Proposal::new(
                    Area { here, there: self.there },
                    &[
                        sides.as_flattened().as_flattened(),
                        &Pause::before(self.pair.suspicious, self.breaks[cut]).features(),
                        &[score(moved(cut)) - score(run), added, paragraphs.count() as f32 * 8.0]
                            .map(squeeze),
                        &[f32::from(is_start)],
                    ],
                )
            };
            let chosen = judge
                .choose(
                    Decision::SummaryEnd,
                    self.area(run),
                    &cuts.map(propose).collect::<Vec<_>>(),
                )
                .0
                .here;
            let number = |position| self.breaks.partition_point(|&at| at < position);
            (number(chosen.start), number(chosen.end))
        })
    }

    /// The run as a summary, if that explains it better than chance and than `passages` do.
    pub(super) fn judge(
        &self,
        run: (usize, usize),
        chains: &[Chain],
        passages: &[Passage],
        judge: &dyn Judge,
    ) -> Option<Passage> {
        let here = self.here(run);
        let length = here.len() as f32;
        let (there, spread) = self.drawn_on(here)?;
        let covered = |passage: &Passage| passage.here.overlap(here) as f32 / length;
        let explained: f32 = passages.iter().map(|passage| covered(passage) * passage.score).sum();
        let most_covered = passages.iter().map(covered).fold(0.0, f32::max);
        let is_cut_short = passages
            .iter()
            .any(|passage| covered(passage) > 0.0 && passage.here.len() > here.len() * 5 / 4);
        if (there.len() as f32) < LEAST_RATIO * length
            || explained > EXPLAINED_SHARE
            || is_cut_short
        {
            return None;
        }

        let inside = self.total(run.0..run.1);
        let outside = self
            .total(run.0.saturating_sub(BACKGROUND)..run.0)
            .plus(&self.total(run.1..self.sentences.len().min(run.1 + BACKGROUND)));
        let mut stems: Vec<_> = self
            .found(here)
            .map(|anchors| self.pair.suspicious.tokens()[anchors[0].here as usize].word.stem)
            .collect();
        stems.sort_unstable();
        stems.dedup();
        let within = |chain: &&Chain| chain.area.there.overlap(there) > 0;
        let chain_scores = || chains.iter().filter(within).map(|chain| chain.score);
        let supported =
            (run.0..run.1).filter(|&number| self.sentence(number).in_phrases > 0.0).count();
        let amounts = [
            inside.score(self.parameters) / 2.0,
            inside.in_phrases * 2.0,
            inside.in_long_phrases * 4.0,
            stems.len() as f32,
            chain_scores().sum::<f32>() / 4.0,
            chain_scores().fold(0.0, f32::max) / 4.0,
            chain_scores().count() as f32 * 8.0,
            supported as f32 * 8.0,
            spread * 4.0,
            there.len() as f32 / length * 2.0,
        ];
        let shares = [
            explained,
            most_covered,
            passages.iter().map(covered).sum(),
            share(inside.rare_found, inside.rare_words),
            share(inside.rare_words, inside.content_words) * 2.0,
            share(stems.len() as f32, inside.found),
            share(supported as f32, (run.1 - run.0) as f32),
            inside.content_words / length,
            (self.there.len() as f32).ln() - 6.0,
        ];
        let proposal = Proposal::new(
            Area { here, there },
            &[&inside.rates(), &outside.rates()[..3], &amounts.map(squeeze), &shares],
        );
        let score = share(inside.found, inside.content_words);
        let least = if passages.is_empty() || most_covered > 0.5 {
            self.parameters.summary_odds
        } else {
            self.parameters.corroborated_summary_odds
        };
        (judge.choose(Decision::Summary, proposal.area, &[proposal]).1 > least).then_some(Passage {
            here,
            there,
            score,
            kind: Kind::Summary,
        })
    }

    /// The sentences of the source from the first to the last that has a telling word of `here`,
    /// and how many sentences have a word that occurs only there.
    fn drawn_on(&self, here: TokenSpan) -> Option<(TokenSpan, f32)> {
        let telling = || {
            self.found(here).filter(|anchors| self.word_weight(anchors[0].here) >= TELLING_WEIGHT)
        };
        let places = || telling().flatten().map(|anchor| anchor.there);
        let (first, last) = (places().min()?, places().max()?);
        let source = self.pair.source;
        let start = sentence_breaks(source, Span::new(self.there.start, first))
            .next_back()
            .unwrap_or(first);
        let end =
            sentence_breaks(source, Span::new(last + 1, self.there.end)).next().unwrap_or(last + 1);
        let hull = Span::new(start, end);

        let sentence_of = |anchors: &[Anchor]| {
            source.sentence_starts().partition_point(|&at| at <= anchors[0].there)
        };
        let mut sentences: Vec<_> =
            telling().filter(|anchors| anchors.len() == 1).map(sentence_of).collect();
        sentences.sort_unstable();
        sentences.dedup();
        // What draws on most of a text is a summary of that text.
        let is_most = self.there == source.whole() && hull.len() * 3 > self.there.len() * 2;
        Some((if is_most { self.there } else { hull }, sentences.len() as f32))
    }

    pub(super) fn area(&self, run: (usize, usize)) -> Area {
        Area { here: self.here(run), there: self.there }
    }
}
