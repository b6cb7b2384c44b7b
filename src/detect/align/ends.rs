//! Where a passage starts and ends. A chain stops at its last matching word, which may be a stray
//! one, or well short of the reworded sentence's end; so each end is chosen in both texts together,
//! among the nearby sentence breaks and the ends of matching runs.

use super::anchors::Anchors;
use super::bag::{Bag, Overlap};
use super::links::{Bond, Link};
use super::meaning::Trail;
use super::network::{Decision, Judge, Proposal, share, squeeze};
use super::pair::{Area, Pair, Pause, sentence_breaks};
use crate::text::{Span, Text, TokenSpan};

/// How far an end may move from the chain's, outward or inward.
pub(super) const REACH: u32 = 60;

/// Sentence breaks tried inside and outside the chain's end.
const BREAKS_TRIED: (usize, usize) = (3, 3);

/// Words on each side of a cut whose links describe it.
const NEAR: i32 = 10;

/// What is known about the words in and around a core.
pub(super) struct Evidence<'a> {
    /// These reach [`REACH`] beyond it.
    pub links: &'a [Link],
    pub anchors: &'a Anchors,
    pub trail: Option<&'a Trail>,
}

/// `core` with both ends settled.
pub(super) fn settle(
    pair: &Pair,
    core: Area,
    &Evidence { links, anchors, trail }: &Evidence,
    bag: &mut Bag,
    judge: &dyn Judge,
) -> Area {
    let firm = || links.iter().filter(|link| link.is_in(core) && link.bond != Bond::MovedStopWord);
    let in_runs = firm().zip(firm().skip(1)).filter(|(a, b)| b.follows(a)).count();
    let length = core.here.len() as f32;
    let character = [firm().count() as f32 / length, in_runs as f32 / length, squeeze(length)];

    [Direction::Start, Direction::End].into_iter().fold(core, |area, direction| {
        let here = Edge::new(pair.suspicious, area.here, pair.bounds.here, direction);
        let there = Edge::new(pair.source, area.there, pair.bounds.there, direction);
        let end = End::new(here, there, links, anchors);
        let unmoved = bag.overlap(area);
        let propose = |cut| end.propose(cut, character, unmoved, bag, trail);
        judge
            .choose(
                Decision::PassageEnd,
                area,
                &end.cuts().into_iter().map(propose).collect::<Vec<_>>(),
            )
            .0
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Start,
    End,
}

/// One end of a span in one text. Depths count outward from it: word 0 is the first outside, and a
/// cut at depth `d` keeps the words below `d`.
struct Edge<'a> {
    text: &'a Text,
    span: TokenSpan,
    direction: Direction,
    innermost: i32,
    outermost: i32,
}

impl<'a> Edge<'a> {
    fn new(text: &'a Text, span: TokenSpan, bounds: TokenSpan, direction: Direction) -> Self {
        let room = match direction {
            Direction::Start => span.start - bounds.start,
            Direction::End => bounds.end - span.end,
        };
        let innermost = -(REACH.min(span.len() * 3 / 4) as i32);
        let outermost = REACH.min(room) as i32;
        Self { text, span, direction, innermost, outermost }
    }

    /// The position that a cut comes before.
    fn position(&self, cut: i32) -> u32 {
        match self.direction {
            Direction::Start => self.span.start.wrapping_add_signed(-cut),
            Direction::End => self.span.end.wrapping_add_signed(cut),
        }
    }

    fn cut_before(&self, position: u32) -> i32 {
        match self.direction {
            Direction::Start => self.span.start as i32 - position as i32,
            Direction::End => position as i32 - self.span.end as i32,
        }
    }

    fn depth(&self, word: u32) -> i32 {
        self.cut_before(word) - i32::from(self.direction == Direction::Start)
    }

    fn allows(&self, cut: i32) -> bool {
        (self.innermost..=self.outermost).contains(&cut)
    }

    fn span(&self, cut: i32) -> TokenSpan {
        match self.direction {
            Direction::Start => Span::new(self.position(cut), self.span.end),
            Direction::End => Span::new(self.span.start, self.position(cut)),
        }
    }

    fn sentence_cuts(&self) -> Vec<i32> {
        let (a, b) = (self.position(self.innermost), self.position(self.outermost));
        let breaks = sentence_breaks(self.text, Span::new(a.min(b), a.max(b)));
        let mut cuts: Vec<i32> = breaks.map(|position| self.cut_before(position)).collect();
        cuts.sort_unstable();
        let inside = cuts.partition_point(|&cut| cut < 0);
        cuts.truncate(inside + BREAKS_TRIED.1);
        cuts.split_off(inside.saturating_sub(BREAKS_TRIED.0))
    }
}

/// A link by its depths.
struct Tie {
    here: i32,
    there: i32,
    bond: Bond,
    weight: f32,
}

/// What the links say about one cut.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Kept links of each [`Bond`].
    kept: [f32; 4],
    kept_weight: f32,
    /// The weight of links cut off here only, there only, and in both texts.
    lost: [f32; 3],
    /// Linked words just inside and just outside the cut, here and there.
    near: [f32; 4],
    /// The outermost kept link, here and there.
    last: (i32, i32),
}

struct End<'a> {
    here: Edge<'a>,
    there: Edge<'a>,
    /// In order of depth in the suspicious text.
    ties: Vec<Tie>,
    unmoved: Tally,
}

impl<'a> End<'a> {
    fn new(here: Edge<'a>, there: Edge<'a>, links: &[Link], anchors: &Anchors) -> Self {
        let tie = |link: &Link| Tie {
            here: here.depth(link.here),
            there: there.depth(link.there),
            bond: link.bond,
            weight: match link.bond {
                Bond::SameWord => anchors.surprise(link.here) / 8.0,
                Bond::Synonym => 0.5,
                Bond::StopWord => 0.25,
                Bond::MovedStopWord => 0.05,
            },
        };
        let (deepest_here, deepest_there) = (-(here.span.len() as i32), -(there.span.len() as i32));
        let matters = |tie: &Tie| {
            (tie.here >= here.innermost - NEAR || tie.there >= there.innermost - NEAR)
                && tie.here >= deepest_here
                && tie.there >= deepest_there
        };
        let mut ties: Vec<Tie> = links.iter().map(tie).filter(matters).collect();
        if here.direction == Direction::Start {
            ties.reverse();
        }
        let mut end = Self { here, there, ties, unmoved: Tally::default() };
        end.unmoved = end.tally((0, 0));
        end
    }

    fn cuts(&self) -> Vec<(i32, i32)> {
        let (here_cuts, there_cuts) = (self.here.sentence_cuts(), self.there.sentence_cuts());
        let firm = || self.ties.iter().filter(|tie| tie.bond != Bond::MovedStopWord);
        let mut cuts = vec![(0, 0)];
        for &here in &here_cuts {
            cuts.extend(there_cuts.iter().map(|&there| (here, there)));
            // The other text may have no break at the matching place.
            let last = firm().rfind(|tie| tie.here < here);
            cuts.extend(last.map(|tie| (here, tie.there + here - tie.here)));
        }
        for &there in &there_cuts {
            let last = firm().filter(|tie| tie.there < there).max_by_key(|tie| tie.there);
            cuts.extend(last.map(|tie| (tie.here + there - tie.there, there)));
        }
        let follows = |a: &Tie, b: &Tie| (b.here, b.there) == (a.here + 1, a.there + 1);
        let runs = self.ties.chunk_by(follows).filter(|run| run.len() >= 3);
        cuts.extend(
            runs.rev().take(2).flat_map(<[Tie]>::last).map(|tie| (tie.here + 1, tie.there + 1)),
        );
        let (inside, outside) = self.ties.split_at(self.ties.partition_point(|tie| tie.here < 0));
        let is_word = |tie: &&Tie| tie.bond == Bond::SameWord;
        let last_words = inside
            .iter()
            .rev()
            .filter(is_word)
            .take(3)
            .chain(outside.iter().filter(is_word).take(2));
        cuts.extend(last_words.map(|tie| (tie.here + 1, tie.there + 1)));
        cuts.retain(|&(here, there)| self.here.allows(here) && self.there.allows(there));
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    }

    fn tally(&self, (here, there): (i32, i32)) -> Tally {
        let mut tally =
            Tally { last: (self.here.innermost, self.there.innermost), ..Tally::default() };
        for tie in &self.ties {
            let (past_here, past_there) = (tie.here - here, tie.there - there);
            let strength = if tie.bond == Bond::MovedStopWord { 0.3 } else { 1.0 };
            if past_here < 0 && past_there < 0 {
                tally.kept[tie.bond as usize] += 1.0;
                tally.kept_weight += tie.weight;
                tally.near[0] += strength * f32::from(past_here >= -NEAR);
                tally.near[1] += strength * f32::from(past_there >= -NEAR);
                if tie.bond != Bond::MovedStopWord {
                    tally.last = (tie.here, tally.last.1.max(tie.there));
                }
            } else {
                let lost = usize::from(past_here >= 0) + 2 * usize::from(past_there >= 0) - 1;
                tally.lost[lost] += tie.weight;
                tally.near[2] += strength * f32::from((0..NEAR).contains(&past_here));
                tally.near[3] += strength * f32::from((0..NEAR).contains(&past_there));
            }
        }
        tally
    }

    fn propose(
        &self,
        (here, there): (i32, i32),
        character: [f32; 3],
        unmoved: Overlap,
        bag: &mut Bag,
        trail: Option<&Trail>,
    ) -> Proposal {
        let area = Area { here: self.here.span(here), there: self.there.span(there) };
        let tally = self.tally((here, there));
        let added = bag.overlap(area).minus(unmoved);
        let gained: [f32; 4] =
            std::array::from_fn(|bond| tally.kept[bond] - self.unmoved.kept[bond]);
        let content_gained = gained[Bond::SameWord as usize] + gained[Bond::Synonym as usize];
        let tails = [here - tally.last.0 - 1, there - tally.last.1 - 1].map(|tail| tail as f32);
        let lengths = [area.here.len() as f32, area.there.len() as f32];
        let imbalance = share(lengths[1] - lengths[0], lengths[0] + lengths[1]) * 4.0;
        let unmoved_area = Area { here: self.here.span, there: self.there.span };
        let by_meaning = trail.map_or([0.0; 2], |trail| {
            [1.0, (trail.score(area) - trail.score(unmoved_area)).clamp(-4.0, 4.0)]
        });
        let counts = [
            here as f32,
            there as f32,
            tails[0],
            tails[1],
            (tails[0] - tails[1]).abs(),
            (added.words[0] - content_gained) * 2.0,
            (added.words[1] - content_gained) * 2.0,
            (tally.kept_weight - self.unmoved.kept_weight) * 4.0,
            added.weight / 2.0,
            (added.words[0] - added.shared) * 2.0,
            (added.words[1] - added.shared) * 2.0,
        ];
        Proposal::new(
            area,
            &[
                &Pause::before(self.here.text, self.here.position(here)).features(),
                &Pause::before(self.there.text, self.there.position(there)).features(),
                &counts.map(squeeze),
                &gained.map(|links| squeeze(links * 2.0)),
                &tally.lost.map(|weight| squeeze(weight * 4.0)),
                &tally.near.map(|words| words / NEAR as f32),
                &character,
                &by_meaning,
                &unmoved.shares(),
                &[imbalance, imbalance.abs(), f32::from(self.here.direction == Direction::Start)],
            ],
        )
    }
}
