//! Writes a table for `data/rarity-*.txt` from folders of UTF-8 text in one language.
//!
//! ```sh
//! cargo run --release --example fit_rarity -- WORD FOLDER... > data/rarity-english.txt
//! ```
//!
//! `WORD` is any word of the language. Each folder weighs the same, whatever its size.

use std::collections::{BTreeMap, HashMap};
use std::{env, fs};

use anyhow::{Context, Result};
use cribcheck::text::{Language, Rarity, Text, normalise};

/// A stem counts at most this share of one document, so that no document's topic looks common.
const MOST_OF_ONE_DOCUMENT: f64 = 0.002;

/// A stem from fewer documents says more about the corpus than about the language. In a corpus of
/// under a million words, as Marathi's is, even two documents show that a stem is not rare.
fn fewest_documents(words: f64) -> u32 {
    if words < 1e6 { 2 } else { 4 }
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let language = Language::of(&arguments.next().context("usage: fit_rarity WORD FOLDER...")?);
    let folders: Vec<String> = arguments.collect();
    let mut shares: HashMap<String, (f64, u32)> = HashMap::new();
    let mut words = 0.0;
    for folder in &folders {
        let mut counts: HashMap<String, (f64, u32)> = HashMap::new();
        let mut total = 0.0;
        for entry in fs::read_dir(folder)? {
            let text = Text::new(fs::read_to_string(entry?.path())?);
            let mut seen = HashMap::new();
            for token in text.tokens().iter().filter(|token| token.word.language == language) {
                seen.entry(token.word.stem).or_insert((token, 0.0)).1 += 1.0;
                total += 1.0;
            }
            let most = (text.tokens().len() as f64 * MOST_OF_ONE_DOCUMENT).max(3.0);
            for (token, count) in seen.into_values() {
                let stem = language.stem(&normalise(text.spelling(token))).into_owned();
                let entry = counts.entry(stem).or_default();
                entry.0 += if token.word.is_stop { count } else { most.min(count) };
                entry.1 += 1;
            }
        }
        words += total;
        for (stem, (count, documents)) in counts {
            let entry = shares.entry(stem).or_default();
            entry.0 += count / total / folders.len() as f64;
            entry.1 += documents;
        }
    }

    let mut levels: BTreeMap<u8, Vec<String>> = BTreeMap::new();
    for (stem, (share, documents)) in shares {
        let level = (-share.ln() * f64::from(Rarity::STEPS)).round() as u8;
        if level < Rarity::UNLISTED.0 && documents >= fewest_documents(words) {
            levels.entry(level).or_default().push(stem);
        }
    }
    for (level, mut stems) in levels {
        stems.sort();
        for line in stems.chunks(12) {
            println!("{level} {}", line.join(" "));
        }
    }
    Ok(())
}
