//! Takes the chains of one pair through every stage, best first.

use rustc_hash::FxHashSet;

use super::anchors::Anchors;
use super::bag::Bag;
use super::chains::{self, Chain};
use super::ends::{self, Evidence};
use super::found::Found;
use super::likeness::{self, Likeness};
use super::links::{self, Link};
use super::meaning::{self, Trail};
use super::network::{Decision, Judge};
use super::pair::{Area, Pair};
use super::parameters::Parameters;
use super::summary::{self, Surroundings};
use super::{joining, triage};
use crate::detect::{Kind, Passage};
use crate::lexicon::Lexicon;
use crate::text::Span;

/// A passage of fewer words is about one sentence.
const SHORT_PASSAGE: u32 = 25;

/// Synonyms that an end must gain to be chosen again, and how often it can be.
const CARRYING_SYNONYMS: usize = 4;
const MOST_ROUNDS: usize = 12;

pub(super) struct Alignment<'a> {
    pair: &'a Pair<'a>,
    lexicon: &'a Lexicon,
    parameters: &'a Parameters,
    judge: &'a dyn Judge,
    anchors: &'a Anchors,
    chains: &'a [Chain],
    bag: Bag<'a>,
    found: Found,
    /// Chains of rejected cores, which would only grow into the same cores again.
    rejected: FxHashSet<Area>,
}

impl<'a> Alignment<'a> {
    pub(super) fn new(
        pair: &'a Pair<'a>,
        lexicon: &'a Lexicon,
        parameters: &'a Parameters,
        judge: &'a dyn Judge,
        anchors: &'a Anchors,
        chains: &'a [Chain],
    ) -> Self {
        let (bag, found, rejected) = (Bag::new(anchors), Found::default(), FxHashSet::default());
        Self { pair, lexicon, parameters, judge, anchors, chains, bag, found, rejected }
    }

    pub(super) fn passages(mut self, seeds: &[&Chain]) -> Vec<Passage> {
        for seed in seeds {
            // A passage may end short of the chain that it grew from, which then gets another turn.
            while self.add_passage(seed) {}
        }
        self.reunite();
        self.add_summaries(seeds);
        let mut passages = self.found.in_order();
        passages.dedup_by(|later, earlier| {
            joining::fused(earlier, later).map(|both| *earlier = both).is_some()
        });
        passages
    }

    /// Whether the largest unexplained part of `seed` led to a passage.
    fn add_passage(&mut self, seed: &Chain) -> bool {
        let Some((room, seed)) = self.found.unexplained(seed, self.pair.bounds.here) else {
            return false;
        };
        if seed.score < self.parameters.weakest_seed || self.rejected.contains(&seed.area) {
            return false;
        }
        let pair = Pair { bounds: Area { here: room, ..self.pair.bounds }, ..*self.pair };
        let (core, members) =
            joining::grow(seed, self.chains, &pair, &mut self.bag, self.parameters, self.judge);
        let passages = self.examine(&pair, core);
        if passages.is_empty() {
            self.rejected.extend(members);
        }
        passages.iter().for_each(|&passage| self.found.insert(passage));
        !passages.is_empty()
    }

    fn examine(&mut self, pair: &Pair, mut core: Chain) -> Vec<Passage> {
        if !self.is_promising(pair, &core, None) {
            return Vec::new();
        }
        let trail = self.trail(pair, &core);
        if let Some(trail) = &trail {
            if !self.is_promising(pair, &core, Some(trail)) {
                return Vec::new();
            }
            let (area, score) = trail.best();
            if score >= self.parameters.weakest_meaning {
                core.area = core.area.hull(area);
            }
        }
        let (anchors, trail) = (self.anchors, trail.as_ref());
        let (area, links) = self.settle(pair, &core, trail);
        let likeness = Likeness::measure(pair, area, &links, anchors);
        let reused = self.found.source_share_taken(area.there);
        let proposal =
            likeness.proposal(pair, area, [core.score, reused], self.bag.overlap(area), trail);
        let doubt = self.parameters.short_passage_odds * f32::from(area.here.len() < SHORT_PASSAGE);
        if self.judge.choose(Decision::Passage, area, &[proposal]).1 - doubt
            > self.parameters.passage_odds
        {
            return vec![likeness.passage(area)];
        }
        let exactly = |run: Area| {
            let inside = links.partition_point(|link| link.here < run.here.start)..;
            Likeness::measure(pair, run, &links[inside][..run.here.len() as usize], anchors)
                .passage(run)
        };
        likeness::undeniable(pair, &links).map(exactly).collect()
    }

    /// Chooses the ends. Synonyms are linked only near a core, so while they carry an end outward,
    /// the words are linked again from there.
    fn settle(&mut self, pair: &Pair, core: &Chain, trail: Option<&Trail>) -> (Area, Vec<Link>) {
        let (mut from, mut rounds) = (core.area, 0);
        loop {
            let links = links::find(pair, from, ends::REACH, &core.anchors, self.lexicon);
            let evidence = Evidence { links: &links, anchors: self.anchors, trail };
            let area = ends::settle(pair, from, &evidence, &mut self.bag, self.judge);
            let is_gained =
                |link: &&Link| link.is_synonym() && link.is_in(area) && !link.is_in(from);
            rounds += 1;
            if rounds == MOST_ROUNDS || links.iter().filter(is_gained).count() < CARRYING_SYNONYMS {
                return (area, links);
            }
            from = from.hull(area);
        }
    }

    fn is_promising(&mut self, pair: &Pair, core: &Chain, trail: Option<&Trail>) -> bool {
        let least =
            if trail.is_some() { self.parameters.linking_odds } else { self.parameters.trail_odds };
        core.score >= self.parameters.sure_core || {
            let proposal = triage::propose(core, pair, &mut self.bag, trail);
            self.judge.choose(Decision::Triage, core.area, &[proposal]).1 > least
        }
    }

    /// Follows a core by meaning, unless it is too long or too literal to gain from that.
    fn trail(&mut self, pair: &Pair, core: &Chain) -> Option<Trail> {
        let overlap = self.bag.overlap(core.area);
        let is_literal = overlap.shares()[0] >= 0.7 && overlap.shared >= 15.0;
        (!is_literal && overlap.words[0] < meaning::DEPTH as f32).then(|| {
            Trail::follow(core.middle(), pair, self.anchors, self.lexicon, self.parameters)
        })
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
            let [here, there] = self.bag.overlap(area).shares();
            let whole = Passage {
                here: area.here,
                there: area.there,
                score: here.min(there),
                kind: Kind::Paraphrase,
            };
            self.found.replace_with(whole);
            rest = &rest[count..];
        }
    }

    /// Each summary takes the place of the passages inside it.
    fn add_summaries(&mut self, seeds: &[&Chain]) {
        let bounds = self.pair.bounds.here;
        let mut tried = vec![false; bounds.len() as usize];
        let weakest = self.parameters.weakest_summary_seed;
        for seed in seeds.iter().take_while(|seed| seed.score >= weakest) {
            let middle = seed.middle().here;
            let holder = self.found.overlapping(Span::new(middle, middle + 1));
            if tried[(middle - bounds.start) as usize] || holder.iter().any(summary::rules_out) {
                continue;
            }
            let surroundings =
                Surroundings::of(seed.area, self.pair, self.anchors, self.parameters);
            let Some(run) = surroundings.best_run(middle) else { continue };
            let here = surroundings.area(run).here;
            tried[(here.start - bounds.start) as usize..][..here.len() as usize].fill(true);
            let run = surroundings.settle(run, self.judge);
            let here = surroundings.area(run).here;
            let (chains, passages) = (
                &self.chains[chains::starting_in(self.chains, here)],
                self.found.overlapping(here),
            );
            if let Some(summary) = surroundings.judge(run, chains, &passages, self.judge) {
                self.found.replace_with(summary);
            }
        }
    }
}
