//! Content words that both texts have, each weighed by how unlikely that is.

use rustc_hash::FxHashMap;

use super::pair::Pair;
use super::parameters::Parameters;
use crate::text::{Span, Token, TokenSpan};

const NONE: u32 = u32::MAX;

/// What a repeated word weighs at least, so that a text of nothing but repeats matches its copy.
const LEAST_SURPRISE: f32 = 2.5;

/// One word at one place in each text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub here: u32,
    pub there: u32,
    /// How many words before it in the suspicious text could have been anchors.
    pub rank: u32,
    pub weight: f32,
}

pub(super) struct Anchors {
    /// In order of position in the suspicious text.
    pub list: Vec<Anchor>,
    pub here: Stems,
    pub there: Stems,
    /// For each numbered stem, how unlikely the other text was to have it; 0 if it does not.
    pub surprises: Vec<f32>,
}

/// The content words of one text, each with a number for its stem.
pub(super) struct Stems {
    first: u32,
    /// For each token, how many content words come before it.
    ranks: Vec<u32>,
    numbers: Vec<u32>,
}

impl Stems {
    /// The numbers of a span's content words.
    pub(super) fn of(&self, span: TokenSpan) -> &[u32] {
        let rank = |position: u32| self.ranks[(position - self.first) as usize] as usize;
        &self.numbers[rank(span.start)..rank(span.end)]
    }
}

impl Anchors {
    /// Finds them in time linear in the two lengths: a stem too frequent for all its pairings to
    /// be listed needs the next content word to match too, and if that is still too frequent, its
    /// occurrences are paired off in order.
    pub(super) fn find(pair: &Pair, parameters: &Parameters) -> Self {
        let (suspicious, source) = (pair.suspicious.tokens(), pair.source.tokens());
        let (here, here_ranks) = content_words(suspicious, pair.bounds.here);
        let (there, there_ranks) = content_words(source, pair.bounds.there);
        let stems = Join::new(&here, &there);
        let is_crowded = |group: &Group| group.is_crowded(parameters.anchors_per_occurrence);

        let with_next = |words: &[Keyed], groups: &[u32]| -> Vec<Keyed> {
            let crowded = |at: &usize| stems.group(groups[*at]).is_some_and(is_crowded);
            let keyed = |at: usize| {
                let next = words.get(at + 1).map_or(0, |word| word.key);
                Keyed { key: words[at].key ^ next.rotate_left(13), ..words[at] }
            };
            (0..words.len()).filter(crowded).map(keyed).collect()
        };
        let crowded_there = with_next(&there, &stems.there_groups);
        let mut bigrams = Join::new(&with_next(&here, &stems.here_groups), &crowded_there);

        let both_lengths = (pair.bounds.here.len() + pair.bounds.there.len()) as f32;
        let mut surprises = vec![0.0; stems.groups.len()];
        let mut list = Vec::with_capacity(here.len());
        let (mut rank, mut crowded_seen) = (0, 0);
        for (word, &number) in here.iter().zip(&stems.here_groups) {
            let Some(group) = stems.group(number) else {
                rank += 1;
                continue;
            };
            let repeats = (group.here + group.there - 2) as f32 + 0.01;
            let surprise = ((both_lengths + parameters.smoothing_tokens) / repeats)
                .ln()
                .min(suspicious[word.position as usize].word.rarity.nats())
                .clamp(LEAST_SURPRISE, parameters.most_surprise);
            surprises[number as usize] = surprise;

            let mut add = |there: u32| {
                let context = stop_word_context(suspicious, word.position, source, there);
                let weight = surprise + parameters.stop_word_share * context;
                list.push(Anchor { here: word.position, there, rank, weight });
            };
            if !is_crowded(group) {
                stems.members(group).for_each(|at| add(there[at].position));
                rank += 1;
                continue;
            }
            let bigram = bigrams.here_groups[crowded_seen];
            crowded_seen += 1;
            match bigrams.group(bigram) {
                Some(group) if is_crowded(group) => {
                    add(crowded_there[bigrams.take_turn(bigram)].position)
                }
                Some(group) => {
                    bigrams.members(group).for_each(|at| add(crowded_there[at].position))
                }
                None => {}
            }
        }
        Self {
            list,
            here: Stems {
                first: pair.bounds.here.start,
                ranks: here_ranks,
                numbers: stems.here_groups,
            },
            there: Stems {
                first: pair.bounds.there.start,
                ranks: there_ranks,
                numbers: stems.there_groups,
            },
            surprises,
        }
    }

    /// How unlikely the source was to have this word of the suspicious text; 0 if it does not, or
    /// for a stop word.
    pub(super) fn surprise(&self, here: u32) -> f32 {
        self.here
            .of(Span::new(here, here + 1))
            .first()
            .map_or(0.0, |&stem| self.surprises[stem as usize])
    }

    /// The anchors of a stretch of the suspicious text.
    pub(super) fn within(&self, here: TokenSpan) -> &[Anchor] {
        let start = self.list.partition_point(|anchor| anchor.here < here.start);
        &self.list[start..self.list.partition_point(|anchor| anchor.here < here.end)]
    }
}

/// The rarity of the stop words that match just before and after an anchor.
fn stop_word_context(suspicious: &[Token], here: u32, source: &[Token], there: u32) -> f32 {
    let matching = |offset: isize| {
        let a = suspicious.get((here as usize).checked_add_signed(offset)?)?.word;
        let b = source.get((there as usize).checked_add_signed(offset)?)?.word;
        (a.stem == b.stem && a.is_stop).then(|| a.rarity.nats())
    };
    let run =
        |step: isize| matching(step).map_or(0.0, |near| near + matching(2 * step).unwrap_or(0.0));
    run(-1) + run(1)
}

#[derive(Clone, Copy, Default)]
struct Keyed {
    key: u32,
    position: u32,
}

/// A span's content words, and how many come before each of its tokens.
fn content_words(tokens: &[Token], span: TokenSpan) -> (Vec<Keyed>, Vec<u32>) {
    // Written without a branch, which would be mispredicted at every other word.
    let mut words = vec![Keyed::default(); span.len() as usize];
    let (mut ranks, mut count) = (vec![0; span.len() as usize + 1], 0);
    for ((position, token), rank) in (span.start..).zip(&tokens[span.range()]).zip(&mut ranks[1..])
    {
        words[count] = Keyed { key: token.word.stem.0, position };
        count += usize::from(!token.word.is_stop);
        *rank = count as u32;
    }
    words.truncate(count);
    (words, ranks)
}

/// The words of both texts that have one key.
struct Group {
    here: u32,
    there: u32,
    first: u32,
    turn: u32,
}

impl Group {
    const EMPTY: Self = Self { here: 0, there: 0, first: NONE, turn: NONE };

    fn is_crowded(&self, anchors_per_occurrence: f32) -> bool {
        self.here as f32 * self.there as f32
            > anchors_per_occurrence * (self.here + self.there) as f32
    }
}

/// Two lists of words, grouped by key. Group 0 takes the keys that the source lacks.
struct Join {
    groups: Vec<Group>,
    here_groups: Vec<u32>,
    there_groups: Vec<u32>,
    /// For each source word, the next one in its group.
    next: Vec<u32>,
}

impl Join {
    fn new(here: &[Keyed], there: &[Keyed]) -> Self {
        let mut numbers = FxHashMap::with_capacity_and_hasher(there.len(), Default::default());
        let mut groups = Vec::with_capacity(there.len() + 1);
        groups.push(Group::EMPTY);
        let (mut next, mut there_groups) = (vec![NONE; there.len()], vec![NONE; there.len()]);
        for (at, word) in there.iter().enumerate().rev() {
            let number = *numbers.entry(word.key).or_insert_with(|| {
                groups.push(Group::EMPTY);
                groups.len() as u32 - 1
            });
            let group = &mut groups[number as usize];
            (next[at], there_groups[at]) = (group.first, number);
            (group.first, group.there) = (at as u32, group.there + 1);
        }
        let number_of = |word: &Keyed| {
            let number = numbers.get(&word.key).copied().unwrap_or(0);
            groups[number as usize].here += 1;
            number
        };
        let here_groups = here.iter().map(number_of).collect();
        Self { groups, here_groups, there_groups, next }
    }

    fn group(&self, number: u32) -> Option<&Group> {
        (number != 0).then(|| &self.groups[number as usize])
    }

    /// The indexes of a group's source words.
    fn members(&self, group: &Group) -> impl Iterator<Item = usize> {
        let following = |&at: &usize| (self.next[at] != NONE).then(|| self.next[at] as usize);
        std::iter::successors(Some(group.first as usize), following)
    }

    /// The group's source words one after another, starting again after the last.
    fn take_turn(&mut self, number: u32) -> usize {
        let group = &mut self.groups[number as usize];
        let at = if group.turn == NONE { group.first } else { group.turn };
        group.turn = self.next[at as usize];
        at as usize
    }
}
