//! A seeded generator of any amount of text, and of suspicious documents with planted passages.
//!
//! It walks through real prose, and every word or two jumps to another place where the word that
//! it stands on occurs. So words and stop-word patterns keep their real frequencies, while nearly
//! every shingle is new.

use std::path::Path;

use anyhow::Result;
use cribcheck::index::terms::{self, Clue};
use cribcheck::text::Text;
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::measure::texts_in;

/// Words that occur less often are names, mostly. Some are respelled, so the vocabulary grows.
const RARE_COUNT: usize = 4;

pub struct Generator {
    spellings: Vec<String>,
    /// The real prose, as positions in `spellings`.
    prose: Vec<u32>,
    /// For each spelling, where it occurs in `prose`.
    places: Vec<Vec<u32>>,
}

/// How a planted passage is copied.
#[derive(Clone, Copy)]
pub struct Copying {
    pub name: &'static str,
    words: usize,
    /// The share of words that are dropped, replaced or swapped with the next.
    edits: f32,
}

pub const COPYINGS: [Copying; 3] = [
    Copying { name: "20 words, verbatim", words: 20, edits: 0.0 },
    Copying { name: "60 words, 20% edited", words: 60, edits: 0.2 },
    Copying { name: "120 words, 45% edited", words: 120, edits: 0.45 },
];

impl Generator {
    pub fn learn(folder: &Path) -> Result<Self> {
        let mut numbers = FxHashMap::<String, u32>::default();
        let mut generator = Self { spellings: Vec::new(), prose: Vec::new(), places: Vec::new() };
        for text in texts_in(folder)? {
            for word in text?.split_whitespace() {
                let number = numbers.get(word).copied().unwrap_or_else(|| {
                    generator.spellings.push(word.to_owned());
                    generator.places.push(Vec::new());
                    *numbers.entry(word.to_owned()).or_insert(generator.places.len() as u32 - 1)
                });
                generator.places[number as usize].push(generator.prose.len() as u32);
                generator.prose.push(number);
            }
        }
        Ok(generator)
    }

    /// A document of about `mean_bytes`, always the same for one seed.
    pub fn document(&self, seed: u64, mean_bytes: usize) -> String {
        let mut random = Rng::with_seed(xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()));
        let length = random.usize(mean_bytes / 4..mean_bytes * 7 / 4);
        let mut text = String::with_capacity(length + 100);
        let mut at = random.usize(..self.prose.len());
        while text.len() < length {
            at = (at + 1) % self.prose.len();
            let word = self.prose[at] as usize;
            let places = &self.places[word];
            if places.len() < RARE_COUNT && random.u8(..4) == 0 {
                text.push(random.lowercase());
            }
            text.push_str(&self.spellings[word]);
            text.push(' ');
            // A rare word has few places to jump to, and would bring its real neighbours along.
            if places.len() < 200 {
                at = random.usize(..self.prose.len());
            } else if random.u8(..4) > 0 {
                at = places[random.usize(..places.len())] as usize;
            }
        }
        text
    }

    /// A new document that holds one passage of `source`.
    pub fn suspicious(&self, seed: u64, source: &str, copying: Copying) -> String {
        let mut random = Rng::with_seed(seed);
        let words: Vec<_> = source.split_whitespace().collect();
        let start = random.usize(..words.len() - copying.words);
        let mut passage = words[start..start + copying.words].to_vec();
        for at in (1..passage.len()).rev() {
            match (random.f32() < copying.edits).then(|| random.u8(..3)) {
                Some(0) => drop(passage.remove(at)),
                Some(1) => {
                    passage[at] =
                        &self.spellings[self.prose[random.usize(..self.prose.len())] as usize]
                }
                Some(_) => passage.swap(at - 1, at),
                None => {}
            }
        }
        let [before, after] = [0, 1].map(|half| self.document(u64::MAX - 2 * seed - half, 3_000));
        format!("{before}. {}. {after}", passage.join(" "))
    }
}

/// The share of shingles that are distinct, in the first 20 MB of some texts.
pub fn variety(texts: impl Iterator<Item = String>) -> f64 {
    let (mut distinct, mut all, mut bytes) = (FxHashSet::default(), 0, 0);
    for text in texts {
        bytes += text.len();
        for found in terms::occurrences(Text::new(text).tokens()) {
            if found.clue == Clue::Shingle {
                distinct.insert(found.term);
                all += 1;
            }
        }
        if bytes > 20_000_000 {
            break;
        }
    }
    distinct.len() as f64 / all as f64
}
