//! How rare a stem is in ordinary prose.
//!
//! The tables are fixed, not counted from an index, so `compare` can use them and no answer
//! depends on what else an index holds. `examples/fit_rarity.rs` writes them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Language, Stem};

type Table = FxHashMap<Stem, Rarity>;

static ENGLISH: LazyLock<Table> =
    LazyLock::new(|| parse(include_str!("../../data/rarity-english.txt")));

static MARATHI: LazyLock<Table> =
    LazyLock::new(|| parse(include_str!("../../data/rarity-marathi.txt")));

/// The negative natural logarithm of a stem's share of running text, in quarters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rarity(pub u8);

impl Rarity {
    /// Steps in one natural-log unit.
    pub const STEPS: f32 = 4.0;

    /// The rarity of every stem that the tables leave out: about one word in 700,000.
    pub const UNLISTED: Self = Self(54);

    /// For a stop word outside English, which a table may lack or underrate: one word in 400.
    const STOP_WORD: Self = Self(24);

    /// For a Chinese character or a piece of Thai, which is commoner than a word: one in 1,000.
    const PIECE: Self = Self(28);

    pub(super) fn of(stem: Stem, language: Language, is_stop: bool) -> Self {
        let listed = |table: &Table| table.get(&stem).copied().unwrap_or(Self::UNLISTED);
        let rarity = match language {
            Language::English => return listed(&ENGLISH),
            Language::Marathi => listed(&MARATHI),
            Language::Unspaced => Self::PIECE,
            Language::Other => Self::UNLISTED,
        };
        if is_stop { rarity.min(Self::STOP_WORD) } else { rarity }
    }

    /// The rarity in natural-log units: about 3 for "the", and 13.5 at most.
    pub fn nats(self) -> f32 {
        f32::from(self.0) / Self::STEPS
    }
}

/// Each line holds a rarity, then the stems that have it.
fn parse(table: &str) -> Table {
    let mut rarities = Table::with_capacity_and_hasher(table.len() / 7, Default::default());
    for line in table.lines() {
        let mut fields = line.split_ascii_whitespace();
        if let Some(rarity) = fields.next().and_then(|field| field.parse().ok()) {
            rarities.extend(fields.map(|stem| (Stem::of(stem), Rarity(rarity))));
        }
    }
    rarities
}

#[cfg(test)]
mod tests {
    use crate::text::Word;

    #[test]
    fn orders_words_as_a_reader_would() {
        let rarities = ["the", "water", "glacier", "zxqv"].map(|word| Word::of(word).rarity);
        assert!(rarities.is_sorted_by(|a, b| a < b), "{rarities:?}");
    }
}
