//! Joins matching segments into passages.
//!
//! Two matches belong together when they are within the gap in both texts, and so do their
//! neighbours in turn. Matches arrive in source order, so only the latest match of each suspicious
//! segment can gain a neighbour, and the rest need not be kept.

use super::segments::Segment;
use crate::text::{CharSpan, TokenSpan};

/// Matches that belong together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Merged {
    pub here: TokenSpan,
    pub there: TokenSpan,
    /// The mean score of the matches.
    pub score: f32,
}

/// A node of a union-find forest. Only a root's other fields are up to date.
#[derive(Clone, Copy)]
struct Group {
    parent: usize,
    here: TokenSpan,
    there: TokenSpan,
    total_score: f64,
    matches: f64,
}

#[derive(Clone, Copy)]
struct Latest {
    there: CharSpan,
    group: usize,
}

pub(super) struct Merger<'a> {
    here: &'a [Segment],
    gap: u32,
    min_words: u32,
    latest: Vec<Option<Latest>>,
    groups: Vec<Group>,
    finished: Vec<Merged>,
}

impl<'a> Merger<'a> {
    pub fn new(here: &'a [Segment], gap: u32, min_words: u32) -> Self {
        let latest = vec![None; here.len()];
        Self { here, gap, min_words, latest, groups: Vec::new(), finished: Vec::new() }
    }

    /// Records that the suspicious segment `number` matches `there`.
    pub fn add(&mut self, number: usize, there: &Segment, score: f32) {
        if self.groups.len() > 2 * self.here.len() {
            self.sweep();
        }
        let (segments, gap) = (self.here, self.gap);
        let mut group = self.groups.len();
        self.groups.push(Group {
            parent: group,
            here: segments[number].tokens,
            there: there.tokens,
            total_score: score.into(),
            matches: 1.0,
        });
        let is_near =
            |&other: &usize| segments[other].chars.distance(segments[number].chars) <= gap;
        let recent =
            |other: usize| self.latest[other].filter(|it| it.there.distance(there.chars) <= gap);
        // The neighbours on one side are neighbours of each other, so the nearest stands for all.
        let before = (0..number).rev().take_while(is_near).find_map(recent);
        let after = (number..segments.len()).take_while(is_near).find_map(recent);
        for neighbour in before.into_iter().chain(after) {
            group = self.unite(neighbour.group, group);
        }
        self.latest[number] = Some(Latest { there: there.chars, group });
    }

    pub fn finish(mut self) -> Vec<Merged> {
        self.latest.clear();
        self.sweep();
        self.finished
    }

    /// Moves the root `absorbed` into the tree of `other`, and returns that tree's root.
    fn unite(&mut self, other: usize, absorbed: usize) -> usize {
        let root = root(&mut self.groups, other);
        if root != absorbed {
            self.groups[absorbed].parent = root;
            let (absorbed, kept) = (self.groups[absorbed], &mut self.groups[root]);
            kept.here = kept.here.hull(absorbed.here);
            kept.there = kept.there.hull(absorbed.there);
            kept.total_score += absorbed.total_score;
            kept.matches += absorbed.matches;
        }
        root
    }

    /// Finishes the groups that can no longer grow, and renumbers the rest.
    fn sweep(&mut self) {
        let mut old = std::mem::take(&mut self.groups);
        let mut renumbered = vec![None; old.len()];
        for latest in self.latest.iter_mut().flatten() {
            let root = root(&mut old, latest.group);
            latest.group = *renumbered[root].get_or_insert_with(|| {
                self.groups.push(Group { parent: self.groups.len(), ..old[root] });
                self.groups.len() - 1
            });
        }
        for (number, Group { parent, here, there, total_score, matches }) in (0..).zip(old) {
            if parent == number && renumbered[number].is_none() && here.len() >= self.min_words {
                self.finished.push(Merged { here, there, score: (total_score / matches) as f32 });
            }
        }
    }
}

fn root(groups: &mut [Group], mut group: usize) -> usize {
    while groups[group].parent != group {
        groups[group].parent = groups[groups[group].parent].parent;
        group = groups[group].parent;
    }
    group
}
