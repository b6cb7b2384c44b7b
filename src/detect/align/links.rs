//! A word-for-word alignment around a chain: each word is linked to at most one other, the same
//! word if there is one near, or else a synonym.

use super::anchors::Anchor;
use super::pair::{Area, Pair};
use super::senses::{Probe, Senses};
use crate::lexicon::Lexicon;
use crate::text::{Span, Token, TokenSpan};

const NONE: u32 = u32::MAX;

/// How far from its expected place the same content word is looked for.
const SAME_WORD_REACH: u32 = 60;
/// The same for a synonym, which turns up by chance more often.
const SYNONYM_REACH: u32 = 15;
/// The same for a stop word that keeps its place among changed words.
const STOP_WORD_REACH: u32 = 2;
/// The same for a stop word that was moved.
const MOVED_STOP_WORD_REACH: u32 = 30;

/// How far outside a core synonyms and lone stop words are linked. Further out they are chance.
const WEAK_LINK_MARGIN: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bond {
    SameWord,
    Synonym,
    StopWord,
    /// Weak evidence: any two texts share many of these.
    MovedStopWord,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub here: u32,
    pub there: u32,
    pub(super) bond: Bond,
}

impl Link {
    pub(crate) fn is_synonym(&self) -> bool {
        self.bond == Bond::Synonym
    }

    pub(super) fn is_in(&self, area: Area) -> bool {
        area.here.contains(self.here) && area.there.contains(self.there)
    }

    /// Whether both its words come straight after those of `earlier`.
    pub(super) fn follows(&self, earlier: &Self) -> bool {
        (self.here, self.there) == (earlier.here + 1, earlier.there + 1)
    }
}

/// The links within `margin` of `core`, in order of position in the suspicious text.
pub(super) fn find(
    pair: &Pair,
    core: Area,
    margin: u32,
    guide: &[Anchor],
    lexicon: &Lexicon,
) -> Vec<Link> {
    let area = core.widened(margin, pair.bounds);
    let mut linker = Linker::new(pair.here(area.here), pair.there(area.there));
    let place = |anchor: &Anchor| (anchor.here - area.here.start, anchor.there - area.there.start);
    // Phrases go first, so that a lone word cannot take a phrase's partner.
    for least in [3, 2, 1] {
        for (here, there) in guide.iter().map(place) {
            if (0..least).all(|ahead| linker.can_link(here + ahead, there + ahead)) {
                linker.link_run(here, there);
            }
        }
    }
    linker.link_each(false, SAME_WORD_REACH, Linker::link_run);
    linker.near = Span::new(core.here.start - area.here.start, core.here.end - area.here.start)
        .widened(WEAK_LINK_MARGIN, linker.near);
    linker.link_synonyms(pair, area, lexicon);
    linker.link_each(true, STOP_WORD_REACH, Linker::link_run);
    linker.link_each(true, MOVED_STOP_WORD_REACH, |linker, here, there| {
        linker.link(here, there, Bond::MovedStopWord)
    });

    let link = |(here, &(there, bond)): (u32, &(u32, Bond))| {
        (there != NONE).then(|| Link { here, there: there + area.there.start, bond })
    };
    (area.here.start..).zip(&linker.partners).filter_map(link).collect()
}

/// Works in positions counted from the start of the area.
struct Linker<'a> {
    here: &'a [Token],
    partners: Vec<(u32, Bond)>,
    /// The stem of each source word, or `NONE` once it is linked.
    free_stems: Vec<u32>,
    /// The low byte of each, which can be searched many at a time.
    tags: Vec<u8>,
    /// The suspicious words that are still looked at.
    near: TokenSpan,
}

impl<'a> Linker<'a> {
    fn new(here: &'a [Token], there: &[Token]) -> Self {
        let free_stems: Vec<_> = there.iter().map(|token| token.word.stem.0).collect();
        let tags = free_stems.iter().map(|&stem| stem as u8).collect();
        Self {
            here,
            partners: vec![(NONE, Bond::SameWord); here.len()],
            free_stems,
            tags,
            near: Span::of(0..here.len()),
        }
    }

    fn is_free(&self, here: u32) -> bool {
        self.partners.get(here as usize).is_some_and(|partner| partner.0 == NONE)
    }

    fn can_link(&self, here: u32, there: u32) -> bool {
        self.is_free(here)
            && self.free_stems.get(there as usize) == Some(&self.here[here as usize].word.stem.0)
    }

    fn link(&mut self, here: u32, there: u32, bond: Bond) {
        self.partners[here as usize] = (there, bond);
        self.free_stems[there as usize] = NONE;
        self.tags[there as usize] = NONE as u8;
    }

    /// Links two equal words, and the equal words on both sides of them.
    fn link_run(&mut self, here: u32, there: u32) {
        if self.can_link(here, there) {
            self.extend(here, there, 1);
            self.extend(here.wrapping_sub(1), there.wrapping_sub(1), -1);
        }
    }

    fn extend(&mut self, mut here: u32, mut there: u32, step: i32) {
        while self.can_link(here, there) {
            let is_stop = self.here[here as usize].word.is_stop;
            self.link(here, there, if is_stop { Bond::StopWord } else { Bond::SameWord });
            (here, there) = (here.wrapping_add_signed(step), there.wrapping_add_signed(step));
        }
    }

    /// Each unlinked word of one class, with where the links before and after it would put it.
    fn unlinked(&self, is_stop: bool) -> Vec<(u32, [u32; 2])> {
        let mut words = Vec::with_capacity(self.near.len() as usize / 2);
        let (mut from, mut before) = (0, None);
        let links = (0..).zip(&self.partners).filter(|(_, partner)| partner.0 != NONE);
        let diagonals = links.map(|(here, partner)| (here, Some(partner.0 as i32 - here as i32)));
        for (until, after) in diagonals.chain([(self.here.len() as u32, None)]) {
            let diagonals = [before.or(after), after.or(before)].map(Option::unwrap_or_default);
            for here in from.max(self.near.start)..until.min(self.near.end) {
                if self.here[here as usize].word.is_stop == is_stop {
                    words.push((here, diagonals.map(|shift| here.saturating_add_signed(shift))));
                }
            }
            (from, before) = (until + 1, after);
        }
        words
    }

    /// The source position nearest to an expected one, among those that `find` offers.
    fn nearest<Found: Iterator<Item = usize>>(
        &self,
        expected: [u32; 2],
        reach: u32,
        find: impl Fn(std::ops::Range<usize>) -> Found,
    ) -> Option<u32> {
        let around = |centre: u32| {
            let end = ((centre + reach + 1) as usize).min(self.free_stems.len());
            let start = (centre.saturating_sub(reach) as usize).min(end);
            find(start..end).map(|there| ((there as u32).abs_diff(centre), there as u32)).min()
        };
        let second =
            (expected[0].abs_diff(expected[1]) > reach / 4).then(|| around(expected[1])).flatten();
        around(expected[0]).into_iter().chain(second).min().map(|(_, there)| there)
    }

    fn link_each(&mut self, is_stop: bool, reach: u32, link: impl Fn(&mut Self, u32, u32)) {
        for (here, expected) in self.unlinked(is_stop) {
            let stem = self.here[here as usize].word.stem.0;
            let equal = |range: std::ops::Range<usize>| {
                let tagged = memchr::memchr_iter(stem as u8, &self.tags[range.clone()]);
                tagged
                    .map(move |at| range.start + at)
                    .filter(|&there| self.free_stems[there] == stem)
            };
            if let Some(there) = self.nearest(expected, reach, equal)
                && self.is_free(here)
            {
                link(self, here, there);
            }
        }
    }

    fn link_synonyms(&mut self, pair: &Pair, area: Area, lexicon: &Lexicon) {
        let words = self.unlinked(false);
        let places = words
            .iter()
            .flat_map(|(_, expected)| expected)
            .map(|&there| Span::new(there, there + 1));
        let Some(places) = places.reduce(TokenSpan::hull) else { return };
        let places = places.widened(SYNONYM_REACH, Span::new(0, area.there.len()));
        let (mut theirs, mut probe) = (Senses::with_room(area.there.len() as usize), Probe::new());
        for (there, token) in (0..).zip(pair.there(area.there)) {
            let wanted = places.contains(there)
                && !token.word.is_stop
                && self.free_stems[there as usize] != NONE;
            theirs.push(pair.source, token, wanted, lexicon);
        }
        for (here, expected) in words {
            if !probe.aim(pair.suspicious, &self.here[here as usize], lexicon) {
                continue;
            }
            let synonyms = |range| {
                theirs.synonyms(&probe, range).filter(|&there| self.free_stems[there] != NONE)
            };
            if let Some(there) = self.nearest(expected, SYNONYM_REACH, synonyms) {
                self.link(here, there, Bond::Synonym);
            }
        }
    }
}
