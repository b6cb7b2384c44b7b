//! What each word of a suspicious text may have been in its source.

use rustc_hash::FxHashMap;

use crate::lexicon::Lexicon;
use crate::semantic::Model;
use crate::text::{Form, Rarity, Sound, Stem, Text, Token, Word, normalise};

/// The chance that a word that was carried over by sound has the same consonants.
const SOUND_TRUST: f32 = 0.7;

/// What each consonant adds to the rarity of a sound, in nats, and what a sound starts from.
const CONSONANT_NATS: f32 = 1.5;
const SOUND_NATS: f32 = 3.0;

/// Longer tokens are not words.
const LONGEST_WORD: usize = 120;

/// What a word of a source is found by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key {
    Stem(Stem),
    Sound(Sound),
}

/// Something that the source may have had where the suspicious text has a word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    pub key: Key,
    /// How rare that is in ordinary prose.
    pub rarity: Rarity,
    /// Roughly the chance that a true source has it.
    pub trust: f32,
}

/// The guesses for each content word of a text.
pub(crate) struct Probe(FxHashMap<Form, Vec<Guess>>);

impl Probe {
    pub(super) fn new(text: &Text, model: &Model, lexicon: &Lexicon) -> Self {
        let mut guesses = FxHashMap::default();
        let mut words = Vec::new();
        for token in text.tokens().iter().filter(|token| !token.word.is_stop) {
            let (spelling, word) = (text.spelling(token), token.word);
            guesses.entry(word.form).or_insert_with(|| {
                if !word.is_number && spelling.len() <= LONGEST_WORD {
                    words.push((normalise(spelling), word));
                }
                unchanged(spelling, &word)
            });
        }
        for ((_, word), glosses) in words.iter().zip(model.glosses(&words, lexicon)) {
            guesses.entry(word.form).or_default().extend(glosses.iter().map(|gloss| Guess {
                key: Key::Stem(gloss.stem),
                rarity: gloss.rarity,
                trust: gloss.trust,
            }));
        }
        Self(guesses)
    }

    /// The guesses for each distinct content word among `tokens`.
    pub fn guesses(&self, tokens: &[Token]) -> impl Iterator<Item = &[Guess]> + use<'_> {
        let mut words: Vec<_> = tokens.iter().map(|token| token.word).collect();
        words.sort_unstable_by_key(|word| (word.stem, word.form));
        words.dedup_by_key(|word| word.stem);
        words.into_iter().filter_map(|word| self.0.get(&word.form)).map(Vec::as_slice)
    }
}

/// The word itself, in its own script or the other.
fn unchanged(spelling: &str, word: &Word) -> Vec<Guess> {
    let by_sound = Sound::of(spelling, word).map(|sound| {
        let nats = SOUND_NATS + CONSONANT_NATS * sound.consonants() as f32;
        let rarity = Rarity((nats * Rarity::STEPS) as u8);
        Guess { key: Key::Sound(sound.across()), rarity, trust: SOUND_TRUST }
    });
    by_sound.chain([Guess { key: Key::Stem(word.stem), rarity: word.rarity, trust: 1.0 }]).collect()
}
