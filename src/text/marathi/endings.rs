//! Finds which of many endings a word has, without trying each.

use rustc_hash::FxHashMap;

use crate::text::devanagari::shorten_vowels;

/// No word has more endings of one table than this, one inside another.
const MOST_MATCHES: usize = 4;

/// A trie that is walked from a word's last letter, so most words leave it in a step or two.
pub(super) struct Endings<T> {
    /// From a node and the letter before it to the next node. The root is 0.
    steps: FxHashMap<(u16, char), u16>,
    values: Vec<Option<T>>,
}

impl<T: Copy> Endings<T> {
    /// Takes lists of endings between spaces, each list with its value, and shortens them.
    pub fn new<'a>(lists: impl IntoIterator<Item = (T, &'a str)>) -> Self {
        let (mut steps, mut values) = (FxHashMap::default(), vec![None]);
        for (value, list) in lists {
            for ending in shorten_vowels(list).split_ascii_whitespace() {
                let node = ending.chars().rev().fold(0, |node, letter| {
                    *steps.entry((node, letter)).or_insert_with(|| {
                        values.push(None);
                        values.len() as u16 - 1
                    })
                });
                values[usize::from(node)] = Some(value);
            }
        }
        Self { steps, values }
    }

    /// What precedes each ending that `word` has, the ending, and its value; longest ending first.
    pub fn of<'a>(
        &self,
        word: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str, T)> + use<'a, T> {
        let (mut matches, mut node) = ([None; MOST_MATCHES], 0);
        for (at, letter) in word.char_indices().rev() {
            let Some(&next) = self.steps.get(&(node, letter)) else { break };
            node = next;
            if let Some(value) = self.values[usize::from(node)] {
                matches.copy_within(..MOST_MATCHES - 1, 1);
                matches[0] = Some((at, value));
            }
        }
        matches
            .into_iter()
            .map_while(move |found| found.map(|(at, value)| (&word[..at], &word[at..], value)))
    }
}
