//! How alike the two sides of an area are: the evidence for accepting it, its score and its kind.

use super::anchors::Anchors;
use super::bag::Overlap;
use super::links::{Bond, Link};
use super::meaning::Trail;
use super::network::{Proposal, share, squeeze};
use super::pair::{Area, Pair, Pause};
use crate::detect::{Kind, Passage};
use crate::text::{Span, Token};

/// The share of each side that must be the same words in the same order for a verbatim copy.
/// Below 1, since extraction and retyping change the odd word.
const VERBATIM_SHARE: f32 = 0.97;

/// Runs at least this long count towards [`VERBATIM_SHARE`].
const VERBATIM_RUN: usize = 6;

/// An unbroken run of this many words is reported without asking the network, if it has at least
/// this many content words.
const UNDENIABLE_RUN: (usize, usize) = (12, 4);

/// Stretches of the same words in the same order.
fn runs(links: &[Link]) -> impl Iterator<Item = &[Link]> {
    links.chunk_by(|a, b| b.follows(a) && !a.is_synonym() && !b.is_synonym())
}

/// The runs that are copies whatever a network says.
pub(super) fn undeniable(pair: &Pair, links: &[Link]) -> impl Iterator<Item = Area> {
    let tokens = pair.suspicious.tokens();
    let is_telling = move |link: &&Link| {
        link.bond == Bond::SameWord && !tokens[link.here as usize].word.is_number
    };
    let long = runs(links).filter(|run| run.len() >= UNDENIABLE_RUN.0);
    long.filter(move |run| run.iter().filter(is_telling).count() >= UNDENIABLE_RUN.1).map(|run| {
        let from = |start: u32| Span::new(start, start + run.len() as u32);
        Area { here: from(run[0].here), there: from(run[0].there) }
    })
}

#[derive(Default)]
pub(super) struct Likeness {
    /// Links of each [`Bond`].
    bonds: [f32; 4],
    content_words: [f32; 2],
    surprise: f32,
    rarity_linked: f32,
    rarity_all: f32,
    distinct_linked: f32,
    numbers_linked: f32,
    /// Words in runs of at least 2, 3 and 5.
    in_runs: [f32; 3],
    longest_run: f32,
    unchanged: f32,
    /// Steps between content links that keep the diagonal, stay near it, and go forward.
    steps: [f32; 3],
}

impl Likeness {
    pub(super) fn measure(pair: &Pair, area: Area, links: &[Link], anchors: &Anchors) -> Self {
        let (suspicious, source) = (pair.suspicious.tokens(), pair.source.tokens());
        let content =
            |tokens: &[Token]| tokens.iter().filter(|token| !token.word.is_stop).count() as f32;
        let mut likeness = Self {
            content_words: [content(pair.here(area.here)), content(pair.there(area.there))],
            rarity_all: (pair.here(area.here).iter())
                .map(|token| token.word.rarity.nats() * f32::from(!token.word.is_stop))
                .sum(),
            ..Self::default()
        };
        let mut links: Vec<Link> = links.iter().filter(|link| link.is_in(area)).copied().collect();
        links.iter().for_each(|link| likeness.bonds[link.bond as usize] += 1.0);
        links.retain(|link| link.bond != Bond::MovedStopWord);

        for run in runs(&links) {
            for (words, least) in likeness.in_runs.iter_mut().zip([2, 3, 5]) {
                *words += if run.len() >= least { run.len() as f32 } else { 0.0 };
            }
            likeness.longest_run = likeness.longest_run.max(run.len() as f32);
            if run.len() >= VERBATIM_RUN.min(area.here.len() as usize) {
                let is_unchanged = |link: &&Link| {
                    suspicious[link.here as usize].word.form
                        == source[link.there as usize].word.form
                };
                likeness.unchanged += run.iter().filter(is_unchanged).count() as f32;
            }
        }

        links.retain(|link| link.bond != Bond::StopWord);
        for step in links.windows(2) {
            let across = step[1].there as i32 - step[0].there as i32;
            let shift = (across - (step[1].here - step[0].here) as i32).abs();
            for (count, holds) in
                likeness.steps.iter_mut().zip([shift == 0, shift <= 3, across > 0])
            {
                *count += f32::from(holds);
            }
        }

        let mut stems = Vec::with_capacity(links.len());
        for link in links.iter().filter(|link| !link.is_synonym()) {
            let token = &suspicious[link.here as usize];
            stems.push(token.word.stem);
            likeness.surprise += anchors.surprise(link.here);
            likeness.rarity_linked += token.word.rarity.nats();
            likeness.numbers_linked += f32::from(token.word.is_number);
        }
        stems.sort_unstable();
        stems.dedup();
        likeness.distinct_linked = stems.len() as f32;
        likeness
    }

    pub(super) fn proposal(
        &self,
        pair: &Pair,
        area: Area,
        [chain_score, reused]: [f32; 2],
        overlap: Overlap,
        trail: Option<&Trail>,
    ) -> Proposal {
        let [same, synonyms, stop_words, moved] = self.bonds;
        let (here, there) = (area.here.len() as f32, area.there.len() as f32);
        let [content_here, content_there] = self.content_words;
        let whole_sentences = |text, start, end| {
            [start, end]
                .map(|at| f32::from(Pause::before(text, at) >= Pause::Sentence))
                .iter()
                .sum::<f32>()
        };
        // Amounts stop growing well below the lengths at which the answer is in doubt.
        let amounts = [
            here / 2.0,
            same * 2.0,
            self.distinct_linked * 2.0,
            synonyms * 4.0,
            self.surprise / 4.0,
            chain_score / 2.0,
            self.longest_run.min(20.0) * 2.0,
            self.steps[1] * 2.0,
        ];
        let shares = [
            share(same, content_here),
            share(same, content_there),
            share(synonyms, content_here) * 3.0,
            share(synonyms, content_here - same + 1.0) * 2.0,
            share(stop_words, here - content_here),
            share(stop_words + moved, here - content_here),
            share(stop_words + moved, there - content_there),
            share(self.rarity_linked, self.rarity_all),
            share(self.surprise, self.rarity_linked),
            share(self.surprise, same) / 4.0,
            share(self.distinct_linked, same),
            share(self.numbers_linked, same) * 2.0,
            share(content_here, here),
            share(there - here, there + here) * 2.0,
            share(there - here, there + here).abs() * 2.0,
            share(chain_score, here).min(4.0) / 2.0,
            whole_sentences(pair.suspicious, area.here.start, area.here.end) / 2.0,
            whole_sentences(pair.source, area.there.start, area.there.end) / 2.0,
        ];
        Proposal::new(
            area,
            &[
                &amounts.map(squeeze),
                &shares,
                &overlap.shares(),
                &[reused, f32::from(trail.is_some())],
                &trail.map_or([0.0; 4], |trail| trail.features(area, content_here)),
                &self.in_runs.map(|words| words / here),
                &self.steps.map(|steps| share(steps, same + synonyms)),
            ],
        )
    }

    /// The score is the papers' fuzzy match: the share of content words that the other side has,
    /// a synonym counting half, taken in the direction that gives less.
    pub(super) fn passage(&self, area: Area) -> Passage {
        let matched =
            self.bonds[Bond::SameWord as usize] + self.bonds[Bond::Synonym as usize] / 2.0;
        let longer = area.here.len().max(area.there.len()) as f32;
        let is_verbatim = self.unchanged >= VERBATIM_SHARE * longer;
        Passage {
            here: area.here,
            there: area.there,
            score: share(matched, self.content_words[0].max(self.content_words[1])),
            kind: if is_verbatim { Kind::Verbatim } else { Kind::Paraphrase },
        }
    }
}
