//! The default method: fuzzy word alignment.
//!
//! Shared content words (`anchors`) are strung into `chains`. Around each chain every word is
//! linked to its twin or a synonym (`links`); from those links, small fitted networks choose the
//! passage's `ends` and accept or reject it by its `likeness`. Last, `summary` looks for runs of
//! sentences that draw on a whole stretch of the source.
//!
//! Only the program that fits the networks needs the public items here.

mod anchors;
mod bag;
mod chains;
mod ends;
mod found;
mod joining;
mod likeness;
mod links;
mod meaning;
mod network;
mod pair;
mod parameters;
mod summary;
mod triage;

pub use network::{Decision, FEATURES, HIDDEN, Judge, Model, Network, Proposal};
pub use pair::{Area, Pair};
pub use parameters::Parameters;

use rustc_hash::FxHashSet;

use self::anchors::Anchors;
use self::bag::Bag;
use self::chains::Chain;
use self::ends::Evidence;
use self::found::Found;
use self::likeness::Likeness;
use self::links::{Bond, Link};
use self::meaning::Trail;
use self::summary::Surroundings;
use super::{Kind, Passage};
use crate::lexicon::Lexicon;
use crate::text::{Span, Text, TokenSpan};

/// The default method, bound to a suspicious text.
pub(super) struct Aligner<'a> {
    suspicious: &'a Text,
    lexicon: &'a Lexicon,
}

impl<'a> Aligner<'a> {
    pub(super) fn new(suspicious: &'a Text, lexicon: &'a Lexicon) -> Self {
        Self { suspicious, lexicon }
    }

    pub(super) fn passages(&self, source: &Text, here: TokenSpan) -> Vec<Passage> {
        let bounds = Area { here, there: source.whole() };
        let pair = Pair { suspicious: self.suspicious, source, bounds };
        align(&pair, self.lexicon, &Parameters::default(), Model::shipped())
    }
}

/// The passages of a pair, in order. No two of them share a word of the suspicious text.
pub fn align(
    pair: &Pair,
    lexicon: &Lexicon,
    parameters: &Parameters,
    judge: &dyn Judge,
) -> Vec<Passage> {
    let anchors = Anchors::find(pair, parameters);
    let chains = chains::find(&anchors.list, pair.bounds.there, parameters);
    let mut seeds: Vec<&Chain> =
        chains.iter().filter(|chain| chain.score >= parameters.weakest_seed).collect();
    if seeds.is_empty() {
        return Vec::new();
    }
    seeds.sort_by(|a, b| b.score.total_cmp(&a.score));

    let (bag, found) = (Bag::new(&anchors), Found::default());
    let mut alignment = Alignment {
        pair,
        lexicon,
        parameters,
        judge,
        anchors: &anchors,
        chains: &chains,
        bag,
        found,
    };
    alignment.add_passages(&seeds);
    alignment.reunite();
    alignment.add_summaries(&seeds);
    alignment.found.in_order()
}

/// The linked words of a pair whose bounds are known to be one passage.
pub(super) fn word_links(pair: &Pair, lexicon: &Lexicon) -> Vec<Link> {
    let parameters = Parameters::default();
    let anchors = Anchors::find(pair, &parameters);
    let mut chains = chains::find(&anchors.list, pair.bounds.there, &parameters);
    chains.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut guide: Vec<_> = chains.into_iter().flat_map(|chain| chain.anchors).collect();
    // A summary's words come from anywhere, so lone words count too, after the chains.
    guide.extend(&anchors.list);
    let mut links = links::find(pair, pair.bounds, &guide, lexicon);
    links.retain(|link| link.bond != Bond::MovedStopWord);
    links
}

struct Alignment<'a> {
    pair: &'a Pair<'a>,
    lexicon: &'a Lexicon,
    parameters: &'a Parameters,
    judge: &'a dyn Judge,
    anchors: &'a Anchors,
    chains: &'a [Chain],
    bag: Bag<'a>,
    found: Found,
}

impl Alignment<'_> {
    fn add_passages(&mut self, seeds: &[&Chain]) {
        // A chain that was tried as part of one core would only grow into the same core again.
        let mut tried = FxHashSet::default();
        for seed in seeds {
            let Some(room) = self.found.room_around(seed.middle().here, self.pair.bounds.here)
            else {
                continue;
            };
            let Some(seed) = seed.clipped(room).filter(|_| !tried.contains(&seed.area)) else {
                continue;
            };
            let pair = Pair { bounds: Area { here: room, ..self.pair.bounds }, ..*self.pair };
            let (core, members) =
                joining::grow(seed, self.chains, &pair, &mut self.bag, self.parameters, self.judge);
            tried.extend(members);
            if let Some(passage) = self.passage(&pair, core) {
                self.found.insert(passage);
            }
        }
    }

    /// Replaces the pieces of a long shuffled passage with the whole.
    fn reunite(&mut self) {
        let passages = self.found.in_order();
        let mut rest = &passages[..];
        while !rest.is_empty() {
            let Some((count, area)) = joining::whole_of(rest, &mut self.bag) else {
                rest = &rest[1..];
                continue;
            };
            let inside = self.chains[chains::starting_in(self.chains, area.here)].iter();
            let inside = inside.filter(|chain| area.hull(chain.area) == area);
            let guide: Vec<_> = inside.flat_map(|chain| chain.anchors.iter().copied()).collect();
            let links = links::find(self.pair, area, &guide, self.lexicon);
            let mut whole = Likeness::measure(self.pair, area, &links, self.anchors).passage(area);
            let [here, there] = self.bag.overlap(area).shares();
            whole.score = whole.score.max(here.min(there));
            self.found.replace_with(whole);
            rest = &rest[count..];
        }
    }

    fn is_promising(&mut self, pair: &Pair, core: &Chain, trail: Option<&Trail>) -> bool {
        core.score >= self.parameters.sure_core || {
            let proposal = triage::propose(core, pair, &mut self.bag, trail);
            let least = if trail.is_some() {
                self.parameters.linking_odds
            } else {
                self.parameters.trail_odds
            };
            self.judge.choose(Decision::Triage, core.area, &[proposal]).1 > least
        }
    }

    /// Follows a core by meaning, unless its own words settle the matter.
    fn trail(&mut self, pair: &Pair, core: &Chain) -> Option<Trail> {
        let overlap = self.bag.overlap(core.area);
        let is_settled = overlap.words[0] >= meaning::DEPTH as f32
            || overlap.shares()[0] >= 0.7 && overlap.shared >= 15.0;
        (!is_settled).then(|| {
            Trail::follow(core.middle(), pair, self.anchors, self.lexicon, self.parameters)
        })
    }

    fn passage(&mut self, pair: &Pair, mut core: Chain) -> Option<Passage> {
        if !self.is_promising(pair, &core, None) {
            return None;
        }
        let trail = self.trail(pair, &core);
        if let Some(trail) = &trail {
            if !self.is_promising(pair, &core, Some(trail)) {
                return None;
            }
            let (area, score) = trail.best();
            if score >= self.parameters.weakest_meaning {
                core.area = core.area.hull(area);
            }
        }
        let around = core.area.widened(ends::REACH, pair.bounds);
        let links = links::find(pair, around, &core.anchors, self.lexicon);
        let evidence = Evidence { links: &links, anchors: self.anchors, trail: trail.as_ref() };
        let area = ends::settle(pair, core.area, &evidence, &mut self.bag, self.judge);
        let likeness = Likeness::measure(pair, area, &links, self.anchors);
        let reused = self.found.source_share_taken(area.there);
        let proposal = likeness.proposal(
            pair,
            area,
            [core.score, reused],
            self.bag.overlap(area),
            trail.as_ref(),
        );
        let odds = self.judge.choose(Decision::Passage, area, &[proposal]).1;
        (likeness.is_undeniable || odds > self.parameters.passage_odds)
            .then(|| likeness.passage(area))
    }

    /// Each summary takes the place of the passages inside it.
    fn add_summaries(&mut self, seeds: &[&Chain]) {
        let mut tried = vec![0; self.pair.bounds.here.len() as usize];
        let offset = self.pair.bounds.here.start;
        for seed in
            seeds.iter().take_while(|seed| seed.score >= self.parameters.weakest_summary_seed)
        {
            let middle = seed.middle().here;
            let is_settled = |passage: &Passage| {
                passage.kind == Kind::Summary
                    || passage.here.len() > summary::LONGEST
                    || passage.score > 0.9 && passage.here.len() > 50
            };
            if tried[(middle - offset) as usize] > 0
                || self.found.overlapping(Span::new(middle, middle + 1)).iter().any(is_settled)
            {
                continue;
            }
            let surroundings =
                Surroundings::of(seed.area, self.pair, self.anchors, self.parameters);
            let Some(run) = surroundings.best_run(middle) else { continue };
            let here = surroundings.area(run).here;
            tried[(here.start - offset) as usize..(here.end - offset) as usize].fill(1);
            let run = surroundings.settle(run, self.judge);
            let passages = self.found.overlapping(surroundings.area(run).here);
            if let Some(summary) = surroundings.judge(run, self.chains, &passages, self.judge) {
                self.found.replace_with(summary);
            }
        }
    }
}
